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
  Run(cudaStream_t stream, void * frames, int width, int height, int rows, int count);

  /** Once the stream is idle. */
  void
  DestroyPlans();

private:
  /** Their length, the step along one, the step between them, and their number. */
  using Lines = std::array<int, 4>;

  cufftHandle
  Plan(cudaStream_t stream, Lines lines);

  std::map<Lines, cufftHandle> m_Plans;
};
} // namespace itk::om

#endif
