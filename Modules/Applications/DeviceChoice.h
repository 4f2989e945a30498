#ifndef DeviceChoice_h
#define DeviceChoice_h

#include "omDevice.h"

#include <omp.h>
#include <optional>
#include <sstream>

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

/** The devices that --devices names, or else all GPUs; none for the CPU. Throws if one is missing. */
inline std::vector<std::string>
ChooseDevices(Backend backend, const std::string & named)
{
  if (backend == Backend::Host || named.empty())
  {
    return backend == Backend::Host ? std::vector<std::string>() : DeviceTeam::ListAll(backend);
  }
  std::vector<std::string> devices;
  std::istringstream       parts(named);
  for (std::string part; std::getline(parts, part, ',');)
  {
    Device::Get(backend, devices.emplace_back(part));
  }
  return devices;
}

inline std::string
NameOf(Backend backend)
{
  return std::array{ "cpu", "cuda", "opencl" }.at(static_cast<size_t>(backend));
}

/** On all these devices. */
template <typename TCudaFilter, typename TOpenCLFilter, typename TFilter = typename TCudaFilter::CPUFilterType>
typename TFilter::Pointer
NewFilter(Backend backend, const std::vector<std::string> & devices)
{
  const auto place = [&](const auto & filter)
  {
    for (const std::string & device : devices)
    {
      filter->SetDevice(&device == devices.data() ? device : filter->GetDevice() + (',' + device));
    }
    return typename TFilter::Pointer(filter);
  };
  return backend == Backend::Cuda     ? place(TCudaFilter::New())
         : backend == Backend::OpenCL ? place(TOpenCLFilter::New())
                                      : TFilter::New();
}
} // namespace itk::om

#endif
