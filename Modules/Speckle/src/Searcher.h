#ifndef Searcher_h
#define Searcher_h

#include "Bench.h"

namespace itk::om
{
/** Whole-pixel searches for subsets of a reference. */
class Searcher
{
public:
  explicit Searcher(Bench & bench)
    : m_Bench(bench)
  {
  }

  /** The best peak, and the best one apart from it. A peak that is missing has a correlation of -2. */
  struct Found
  {
    Pattern             pattern;
    std::array<Peak, 2> peaks;
  };

  /** The centres within `radius` of `at`, or all if that is 0, at which a subset fits the image; and one more on each
   * side, so that a peak beyond them shows. */
  Window
  WindowAround(const Int3 & at, int side, int radius) const;

  std::vector<Found>
  Run(SpeckleEnums::Search        method,
      const Reference &           reference,
      const Buffer &              frame,
      const std::vector<Window> & windows,
      int                         side);

  /** For each position, the short shift under which the reference there most resembles itself, with that correlation.
   * The shift is zero where the resemblance is weak. */
  std::vector<Peak>
  FindRepeats(const Reference & reference, const std::vector<Int3> & positions);

  /** The correlations that were computed against other frames, since this was last set to 0. */
  size_t evaluations = 0;

private:
  struct Batch
  {
    const Buffer & frame;
    const Window * windows;
    Found *        found;
    int            count;
    int            side;
  };

  template <typename TKernel, typename... TMore>
  void
  Compare(const char * name, TKernel host, int groups, const Batch & batch, const TMore &... more);

  void
  SearchExhaustively(const Batch & batch);

  /** Each window has the same number of climbers. */
  void
  Climb(const Batch & batch, const std::vector<Probe> & climbers, int longestStep);

  std::vector<Probe>
  PlaceClimbers(const Batch & batch) const;

  /** Returns the fittest of each window, as a climber. */
  std::vector<Probe>
  Evolve(const Batch & batch);

  Bench &               m_Bench;
  Buffer                m_Windows;
  Buffer                m_Flags;
  Buffer                m_Templates;
  Buffer                m_Patterns;
  Buffer                m_Results;
  std::array<Buffer, 2> m_Probes;
};
} // namespace itk::om

#endif
