#ifndef LineFft_h
#define LineFft_h

#include <complex>
#include <memory>
#include <vector>

namespace itk::om
{
/** The host's DFT, X[k] = sum x[n] exp(+2 pi i n k / N), of any size, on as many lines at once as a vector has lanes.
 *
 * An element is Lanes() real parts followed by Lanes() imaginary parts, aligned to a vector. Each lane is a line of
 * its own, so no step shuffles, and the plan is fixed, so results never vary between runs. */
class LineFft
{
public:
  struct Stage
  {
    int                              radix;
    int                              length;   ///< of the blocks that this stage splits
    std::vector<std::complex<float>> twiddles; ///< radix - 1 for each butterfly of a block
  };

  explicit LineFft(int size);

  static int
  Lanes();

  /** Whether the size has no prime factor above 13. Other sizes take about five times as long. */
  static bool
  IsSmooth(int size);

  /** The cheapest size from `minimum` on. */
  static int
  FastSize(int minimum);

  int
  Size() const
  {
    return static_cast<int>(m_Positions.size());
  }

  /** The elements of scratch memory that Run() needs. */
  int
  ScratchSize() const
  {
    return m_Padded ? 2 * m_Padded->Size() : 0;
  }

  /** In place; leaves X[k] in element Positions()[k]. */
  void
  Run(float * elements, float * scratch) const;

  const int *
  Positions() const
  {
    return m_Positions.data();
  }

  /** The factors before and between the two transforms of a size that is not smooth. */
  const std::vector<std::complex<float>> &
  Chirp() const
  {
    return m_Chirp;
  }
  const std::vector<std::complex<float>> &
  ChirpSpectrum() const
  {
    return m_ChirpSpectrum;
  }

  /** Transforms consecutive ordinary lines in place, in natural order. */
  void
  RunOnLines(std::complex<float> * lines, int count) const;

private:
  void
  PlanBluestein(int size);

  std::vector<Stage> m_Stages;
  std::vector<int>   m_Positions;

  // A size with a large prime factor is a convolution with a chirp, at a fast size.
  std::unique_ptr<LineFft>         m_Padded;
  std::vector<std::complex<float>> m_Chirp;
  std::vector<std::complex<float>> m_ChirpSpectrum;
  std::vector<int>                 m_Mirrored;
};
} // namespace itk::om

#endif
