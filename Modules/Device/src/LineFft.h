#ifndef LineFft_h
#define LineFft_h

#include <complex>
#include <memory>
#include <vector>

namespace itk::om
{
/** Bluestein's algorithm makes a DFT a convolution, which is done by two transforms of a larger and faster size. */
struct Chirps
{
  std::vector<std::complex<float>> factors;  ///< before and after the two
  std::vector<std::complex<float>> spectrum; ///< between them
};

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

  /** Transforms consecutive ordinary lines in place, in natural order. */
  void
  RunOnLines(std::complex<float> * lines, int count) const;

private:
  void
  PlanBluestein(int size);

  std::vector<Stage> m_Stages;
  std::vector<int>   m_Positions;

  // For a size with a large prime factor.
  std::unique_ptr<LineFft> m_Padded;
  Chirps                   m_Chirps;
  std::vector<int>         m_Mirrored;
};

/** For the first `outputs` results of a DFT of `size`. The padded size is at least their sum less 1. */
Chirps
MakeChirps(int size, int outputs, const LineFft & padded);
} // namespace itk::om

#endif
