#include "CudaFft.h"

#include "System.h"
#include "omError.h"

#include <cuda_runtime_api.h>

namespace itk::om
{
namespace
{
struct Api
{
  SharedLibrary library{ "libcufft.so." + std::to_string(CUFFT_VER_MAJOR), "This image size needs cuFFT" };
  OM_IMPORT(library, cufftPlan2d);
  OM_IMPORT(library, cufftSetStream);
  OM_IMPORT(library, cufftExecC2C);
  OM_IMPORT(library, cufftDestroy);
};

const Api &
Cufft()
{
  static const Api api;
  return api;
}

void
Check(cufftResult result, const char * action)
{
  if (result != CUFFT_SUCCESS)
  {
    Fail(
      "cuFFT could not ", action, ": error ", result, result == CUFFT_ALLOC_FAILED ? ", out of device memory." : ".");
  }
}
} // namespace

void
CudaFft::DestroyPlans()
{
  for (const auto & [size, plan] : m_Plans)
  {
    Cufft().cufftDestroy(plan);
  }
  m_Plans.clear();
}

void
CudaFft::Run(cudaStream_t stream, void * frames, int width, int height, int count)
{
  // A stack has a few padded sizes. Each plan holds a work area of about its frame's size.
  constexpr size_t mostPlans = 4;
  const std::array size{ width, height };
  if (m_Plans.count(size) == 0)
  {
    if (m_Plans.size() == mostPlans)
    {
      cudaStreamSynchronize(stream);
      this->DestroyPlans();
    }
    cufftHandle plan = 0;
    Check(Cufft().cufftPlan2d(&plan, height, width, CUFFT_C2C), "plan a transform");
    m_Plans[size] = plan;
    Check(Cufft().cufftSetStream(plan, stream), "use a stream");
  }
  for (int frame = 0; frame < count; ++frame)
  {
    auto * data = static_cast<cufftComplex *>(frames) + size_t(frame) * width * height;
    Check(Cufft().cufftExecC2C(m_Plans[size], data, data, CUFFT_INVERSE), "run a transform");
  }
}
} // namespace itk::om
