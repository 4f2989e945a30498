#ifndef DeviceChoice_h
#define DeviceChoice_h

#include "omDevice.h"

#include <omp.h>
#include <optional>

namespace itk::om
{
/** The user's choice, or else a GPU if the job would take the CPU longer than a GPU takes to start. */
inline Backend
ChooseBackend(std::optional<Backend> choice, double secondsOnCpu)
{
  constexpr double cudaStart = 0.5;
  constexpr double openCLStart = 3; // it may have to compile its kernels
  if (choice)
  {
    return *choice;
  }
  if (secondsOnCpu > cudaStart && Device::IsAvailable(Backend::Cuda))
  {
    return Backend::Cuda;
  }
  if (secondsOnCpu > openCLStart && Device::IsAvailable(Backend::OpenCL) &&
      !Device::Get(Backend::OpenCL).GetProperties().isCpu)
  {
    return Backend::OpenCL;
  }
  return Backend::Host;
}

/** For a filter at memory speed, which a GPU cannot speed up by as much as its start takes. */
inline Execution
ChooseExecution(std::optional<Backend> choice)
{
  return { &Device::Get(choice.value_or(Backend::Host)), omp_get_max_threads() };
}

template <typename TCudaFilter, typename TOpenCLFilter, typename TFilter = typename TCudaFilter::CPUFilterType>
typename TFilter::Pointer
NewFilter(Backend backend)
{
  if (backend == Backend::Cuda)
  {
    return TCudaFilter::New();
  }
  if (backend == Backend::OpenCL)
  {
    return TOpenCLFilter::New();
  }
  return TFilter::New();
}
} // namespace itk::om

#endif
