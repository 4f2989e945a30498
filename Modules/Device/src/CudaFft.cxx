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
  OM_IMPORT(library, cufftPlanMany);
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

cufftHandle
CudaFft::Plan(cudaStream_t stream, Lines lines)
{
  if (m_Plans.count(lines) == 0)
  {
    auto & [length, stride, distance, count] = lines;
    cufftHandle plan = 0;
    Check(
      Cufft().cufftPlanMany(&plan, 1, &length, &length, stride, distance, &length, stride, distance, CUFFT_C2C, count),
      "plan a transform");
    m_Plans[lines] = plan;
    Check(Cufft().cufftSetStream(plan, stream), "use a stream");
  }
  return m_Plans[lines];
}

void
CudaFft::Run(cudaStream_t stream, void * frames, int width, int height, int rows, int count)
{
  // A stack has a few padded sizes. A plan may hold a work area of about its frame's size.
  constexpr size_t           mostPlans = 10;
  const std::array<Lines, 2> steps{ { { height, width, 1, width }, { width, 1, width, rows } } };
  if (m_Plans.size() + 2 > mostPlans + m_Plans.count(steps[0]) + m_Plans.count(steps[1]))
  {
    cudaStreamSynchronize(stream);
    this->DestroyPlans();
  }
  // A plan is for one frame, so that its bits do not depend on the batch.
  for (int frame = 0; frame < count; ++frame)
  {
    auto * data = static_cast<cufftComplex *>(frames) + size_t(frame) * width * height;
    for (const Lines & lines : steps)
    {
      Check(Cufft().cufftExecC2C(this->Plan(stream, lines), data, data, CUFFT_INVERSE), "run a transform");
    }
  }
}
} // namespace itk::om
