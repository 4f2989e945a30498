#ifndef CudaFft_h
#define CudaFft_h

#include <array>
#include <cufft.h>

namespace itk::om
{
/** cuFFT on one stream. It is loaded on first use, and the last plan is kept. */
class CudaFft
{
public:
  CudaFft() = default;
  CudaFft(const CudaFft &) = delete;
  CudaFft &
  operator=(const CudaFft &) = delete;
  ~CudaFft();

  /** See Stream::Fft2D. */
  void
  Run(cudaStream_t stream, void * frames, int width, int height, int count);

private:
  void
  DestroyPlan();

  cufftHandle        m_Plan = 0;
  bool               m_HasPlan = false;
  std::array<int, 2> m_Size{};
};
} // namespace itk::om

#endif
