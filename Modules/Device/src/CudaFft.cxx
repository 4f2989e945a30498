#include "CudaFft.h"

#include "System.h"
#include "omError.h"

#include <algorithm>
#include <cuda_runtime_api.h>

namespace itk::om
{
namespace
{
struct Api
{
  SharedLibrary library{ "libcufft.so." + std::to_string(CUFFT_VER_MAJOR), "This image size needs cuFFT" };
  OM_IMPORT(library, cufftPlan2d);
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
  for (const auto & [size, plans] : m_Plans)
  {
    std::for_each(plans.begin(), plans.end(), Cufft().cufftDestroy);
  }
  m_Plans.clear();
}

const std::vector<cufftHandle> &
CudaFft::Plan(cudaStream_t stream, int width, int height, int rows)
{
  // A stack has a few padded sizes. A plan may hold a work area of about its frame's size.
  constexpr size_t mostSizes = 5;
  // Columns and rows apart are slower for some sizes, which pays only if many rows are left out.
  const bool       apart = 5 * rows <= 3 * height;
  const std::array size{ width, height, apart ? rows : height };
  if (const auto known = m_Plans.find(size); known != m_Plans.end())
  {
    return known->second;
  }
  if (m_Plans.size() >= mostSizes)
  {
    cudaStreamSynchronize(stream);
    this->DestroyPlans();
  }
  std::vector<cufftHandle> & plans = m_Plans[size];
  cufftHandle                plan = 0;
  const auto                 keep = [&](cufftResult result)
  {
    if (result == CUFFT_SUCCESS)
    {
      plans.push_back(plan);
      result = Cufft().cufftSetStream(plan, stream);
    }
    if (result != CUFFT_SUCCESS)
    {
      cudaStreamSynchronize(stream);
      this->DestroyPlans();
    }
    Check(result, "plan a transform");
  };
  if (apart)
  {
    keep(Cufft().cufftPlanMany(&plan, 1, &height, &height, width, 1, &height, width, 1, CUFFT_C2C, width));
    keep(Cufft().cufftPlanMany(&plan, 1, &width, &width, 1, width, &width, 1, width, CUFFT_C2C, rows));
  }
  else
  {
    keep(Cufft().cufftPlan2d(&plan, height, width, CUFFT_C2C));
  }
  return plans;
}

void
CudaFft::Run(cudaStream_t stream, void * frames, int width, int height, int rows, int count)
{
  const std::vector<cufftHandle> & plans = this->Plan(stream, width, height, rows);
  // A plan is for one frame, so that its bits do not depend on the batch.
  for (int frame = 0; frame < count; ++frame)
  {
    auto * data = static_cast<cufftComplex *>(frames) + size_t(frame) * width * height;
    for (const cufftHandle plan : plans)
    {
      Check(Cufft().cufftExecC2C(plan, data, data, CUFFT_INVERSE), "run a transform");
    }
  }
}
} // namespace itk::om
