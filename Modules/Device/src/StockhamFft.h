#ifndef StockhamFft_h
#define StockhamFft_h

#include "Stream.h"

#include <array>

namespace itk::om
{
/** Stream::Fft2D for OpenCL, which has no FFT of its own. */
class StockhamFft
{
public:
  /** Returns the buffer that holds the result: `frames`, or one of its own. */
  Buffer
  Run(Stream & stream, const Buffer & frames, int width, int height, int rows, int count);

private:
  struct Axis
  {
    int              size = 0;
    int              padded = 0; ///< more than the size where that has a prime factor too large for a radix
    std::vector<int> radices;
    Buffer           chirp;
    Buffer           chirpSpectrum;
  };

  static void
  Plan(Stream & stream, int size, Axis & axis);

  std::array<Axis, 2>   m_Axes; ///< y, then x
  std::array<Buffer, 2> m_Scratch;
};
} // namespace itk::om

#endif
