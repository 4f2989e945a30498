#include "Backends.h"
#include "Stream.h"
#include "System.h"
#include "omError.h"

#include <cstring>

namespace itk::om
{
namespace
{
class HostStream final : public Stream
{
public:
  using Stream::Stream;

  void
  CopyIn(const Buffer & to, const void * from, size_t bytes) override
  {
    CopyInParallel(to.memory.get(), from, bytes, this->GetThreads());
  }

  void
  CopyOut(void * to, const Buffer & from, size_t bytes) override
  {
    CopyInParallel(to, from.memory.get(), bytes, this->GetThreads());
  }

  void
  Zero(const Buffer & buffer, size_t bytes) override
  {
    constexpr size_t piece = 256 << 10;
    const auto       pieces = static_cast<std::ptrdiff_t>(DivideUp(bytes, piece));
#pragma omp parallel for num_threads(this->GetThreads()) if (pieces > 2)
    for (std::ptrdiff_t i = 0; i < pieces; ++i)
    {
      std::memset(buffer.As<char>() + i * piece, 0, std::min(piece, bytes - i * piece));
    }
  }

  void
  WaitFor(Stream &) override
  {
  }

  void
  Finish() override
  {
  }
};

class HostDevice final : public Device
{
public:
  HostDevice()
    : Device({ Backend::Host, "CPU", true, true, 0, LastLevelCacheBytes(), 0, 1 })
  {
  }

  std::unique_ptr<Stream>
  CreateStream() override
  {
    return std::make_unique<HostStream>(*this);
  }

protected:
  std::shared_ptr<void>
  Allocate(size_t bytes) override
  {
    static constexpr std::align_val_t alignment{ 128 };
    void *                            memory = operator new(bytes, alignment, std::nothrow);
    if (!memory)
    {
      Fail("Out of host memory: cannot allocate ", bytes >> 20, " MiB.");
    }
    PreferHugePages(memory, bytes);
    return { memory, [](void * block) { operator delete(block, alignment); } };
  }
};
} // namespace

Devices
FindHostDevices()
{
  Devices devices;
  devices.push_back(std::make_unique<HostDevice>());
  return devices;
}
} // namespace itk::om
