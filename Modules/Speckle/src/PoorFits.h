#ifndef PoorFits_h
#define PoorFits_h

#include "Bench.h"

namespace itk::om
{
/** Finds subsets whose residual is more than the noise around them explains: those across a crack, or over a hole.
 * The correlation cannot tell, since it is 0.95 for a wrong match at a hole and 0.6 for a right one of particles.
 * Also finds those far fainter than the specimen, such as the background seen through a hole. */
class PoorFits
{
public:
  explicit PoorFits(const Bench & bench);

  /** Offers a result as typical of its surroundings. */
  void
  Note(const Int3 & at, const Measurement & measurement);

  /** Sets the status of those that it finds. */
  void
  Flag(const Sites & sites, Measurement * measurements) const;

private:
  struct Noise
  {
    float residual = -1;
    float perSlope = 0; ///< in square pixels
    float slope = 0;
  };

  /** The medians. */
  Noise
  TypicalAround(size_t cell) const;

  /** The upper quartile. */
  float
  StrongSlope() const;

  Int3
  CellOf(const Int3 & at) const;

  int                m_Side;
  int                m_Threads;
  Lattice            m_Cells;
  std::vector<Noise> m_Noted;
};
} // namespace itk::om

#endif
