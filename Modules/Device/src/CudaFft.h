#ifndef CudaFft_h
#define CudaFft_h

#include <array>
#include <cufft.h>
#include <map>
#include <vector>

namespace itk::om
{
/** cuFFT, opened on first use, for one stream. Both calls need that stream's context to be current. */
class CudaFft
{
public:
  /** See Stream::Fft2D. */
  void
  Run(cudaStream_t stream, void * frames, int width, int height, int rows, int count);

  /** Once the stream is idle. */
  void
  DestroyPlans();

private:
  /** The plans to run in turn. */
  const std::vector<cufftHandle> &
  Plan(cudaStream_t stream, int width, int height, int rows);

  std::map<std::array<int, 3>, std::vector<cufftHandle>> m_Plans;
};
} // namespace itk::om

#endif
