#ifndef CudaFft_h
#define CudaFft_h

#include <array>
#include <cufft.h>
#include <map>

namespace itk::om
{
/** cuFFT, opened on first use, for one stream. Both calls need that stream's context to be current. */
class CudaFft
{
public:
  /** See Stream::Fft2D. */
  void
  Run(cudaStream_t stream, void * frames, int width, int height, int count);

  /** Once the stream is idle. */
  void
  DestroyPlans();

private:
  std::map<std::array<int, 2>, cufftHandle> m_Plans;
};
} // namespace itk::om

#endif
