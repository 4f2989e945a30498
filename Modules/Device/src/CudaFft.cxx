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

CudaFft::~CudaFft()
{
  this->DestroyPlan();
}

void
CudaFft::DestroyPlan()
{
  if (m_HasPlan)
  {
    Cufft().cufftDestroy(m_Plan);
  }
  m_HasPlan = false;
}

void
CudaFft::Run(cudaStream_t stream, void * frames, int width, int height, int count)
{
  if (const std::array size{ width, height }; !m_HasPlan || size != m_Size)
  {
    cudaStreamSynchronize(stream); // the old plan's work area may be in use
    this->DestroyPlan();
    Check(Cufft().cufftPlan2d(&m_Plan, height, width, CUFFT_C2C), "plan a transform");
    m_HasPlan = true;
    m_Size = size;
    Check(Cufft().cufftSetStream(m_Plan, stream), "use a stream");
  }
  for (int frame = 0; frame < count; ++frame)
  {
    auto * data = static_cast<cufftComplex *>(frames) + size_t(frame) * width * height;
    Check(Cufft().cufftExecC2C(m_Plan, data, data, CUFFT_INVERSE), "run a transform");
  }
}
} // namespace itk::om
