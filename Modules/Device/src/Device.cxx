#include "Backends.h"
#include "Slices.h"
#include "System.h"
#include "itkDeviceImage.h"
#include "omError.h"

#include <map>
#include <omp.h>

namespace itk::om
{
namespace
{
Devices
FindDevices(Backend backend)
{
  if (backend == Backend::Host)
  {
    return FindHostDevices();
  }
  if (backend == Backend::OpenCL)
  {
    return FindOpenCLDevices();
  }
#ifdef OM_USE_CUDA
  return FindCudaDevices();
#else
  Fail("CUDA is not available: OpticalMetrology was built without it.");
#endif
}

const Devices &
DevicesOf(Backend backend)
{
  struct Found
  {
    Devices devices;
    int     forkDepth = 0;
  };
  // Never destroyed: filters may outlive static destructors, and drivers unload in no fixed order.
  static auto &     known = *new std::map<Backend, Found>;
  static std::mutex mutex;

  const std::scoped_lock lock(mutex);
  PrepareForFork();
  Found & found = known[backend];
  if (found.devices.empty())
  {
    found = { FindDevices(backend), ForkDepth() };
  }
  if (backend != Backend::Host && found.forkDepth != ForkDepth())
  {
    Fail("The GPU was in use before this process was forked, and cannot be used in the child.");
  }
  return found.devices;
}

thread_local const KeepOnDevice * innermostKeep = nullptr;
thread_local const DeviceTeam *   innermostTeam = nullptr;
} // namespace

Device::Device(DeviceProperties properties)
  : m_Properties(std::move(properties))
{
}

Device::~Device() = default;

Device &
Device::Get(Backend backend, const std::string & choice)
{
  const Devices & devices = DevicesOf(backend);
  const bool      byIndex = choice.size() <= 2 && choice.find_first_not_of("0123456789") == std::string::npos;
  std::string     names;
  for (size_t index = 0; index < devices.size(); ++index)
  {
    const DeviceProperties & properties = devices[index]->GetProperties();
    const bool               chosen = byIndex ? choice == std::to_string(index) : properties.name.contains(choice);
    if (choice.empty() ? !properties.isCpu : chosen)
    {
      return *devices[index];
    }
    if (!choice.empty())
    {
      names += (index > 0 ? ", " : "") + std::to_string(index) + " (" + properties.name + ")";
    }
  }
  if (!choice.empty())
  {
    Fail("There is no device \"", choice, "\". The devices are ", names, ".");
  }
  return *devices.front();
}

bool
Device::IsAvailable(Backend backend)
{
  try
  {
    return !DevicesOf(backend).empty();
  }
  catch (const ExceptionObject &)
  {
    return false;
  }
}

size_t
Device::GetMemoryLimit() const
{
  const size_t limit = m_MemoryLimit;
  return limit > 0 ? limit : this->IsHost() ? std::numeric_limits<size_t>::max() : m_Properties.memoryBytes;
}

void
Device::VerifyReads(PixelType type) const
{
  if (type == PixelType::Double && !m_Properties.hasDouble)
  {
    Fail(m_Properties.name, " cannot handle pixels of type double.");
  }
}

void
Device::Reserve(Buffer & buffer, size_t bytes)
{
  if (buffer.device != this || buffer.bytes < bytes)
  {
    if (bytes > this->GetMemoryLimit() && !this->IsHost())
    {
      Fail("Out of memory on ",
           m_Properties.name,
           ": ",
           bytes,
           " bytes are needed at once, and it has ",
           this->GetMemoryLimit(),
           ".");
    }
    buffer = {}; // first, so that the old and the new memory are never held together
    buffer = { this->Allocate(std::max<size_t>(bytes, 1)), bytes, this };
  }
}

std::shared_ptr<void>
Device::Pin(void *, size_t)
{
  return nullptr;
}

void
Device::Upload(const Buffer & to, const void * from, size_t bytes)
{
  const Lane::Borrowed lane = Lane::Borrow(*this, omp_get_max_threads());
  lane->GetStream().Upload(to, from, bytes);
  lane->GetStream().Finish();
}

void
Device::Download(void * to, const Buffer & from, size_t bytes)
{
  Lane::Borrow(*this, omp_get_max_threads())->GetStream().Download(to, from, bytes);
}

DeviceTeam::DeviceTeam(Backend backend, const std::string & choices)
  : m_Outer(innermostTeam)
{
  for (size_t first = 0, end = 0; end != std::string::npos; first = end + 1)
  {
    end = choices.find(',', first);
    m_Devices.push_back(&Device::Get(backend, choices.substr(first, end - first)));
  }
  innermostTeam = this;
}

DeviceTeam::~DeviceTeam()
{
  innermostTeam = m_Outer;
}

std::vector<Device *>
DeviceTeam::HelpersOf(const Device & leader)
{
  if (!innermostTeam || innermostTeam->m_Devices.front() != &leader)
  {
    return {};
  }
  return { innermostTeam->m_Devices.begin() + 1, innermostTeam->m_Devices.end() };
}

std::vector<std::string>
DeviceTeam::ListAll(Backend backend)
{
  std::vector<std::string> indices;
  const Devices &          devices = DevicesOf(backend);
  for (size_t index = 0; index < devices.size(); ++index)
  {
    if (!devices[index]->GetProperties().isCpu)
    {
      indices.push_back(std::to_string(index));
    }
  }
  return indices.empty() ? std::vector<std::string>{ "0" } : indices;
}

KeepOnDevice::KeepOnDevice(std::vector<const DataObject *> images)
  : m_Images(std::move(images))
  , m_Outer(innermostKeep)
{
  innermostKeep = this;
}

KeepOnDevice::~KeepOnDevice()
{
  innermostKeep = m_Outer;
}

bool
KeepOnDevice::Applies(const DataObject * image)
{
  return innermostKeep && std::ranges::contains(innermostKeep->m_Images, image);
}
} // namespace itk::om
