#ifndef omDevice_h
#define omDevice_h

#include "OpticalMetrologyExport.h"
#include "omPixelType.h"

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace itk::om
{
enum class Backend
{
  Host,
  Cuda,
  OpenCL
};

class Device;
class Stream;

/** Shared ownership of memory on one device. */
struct Buffer
{
  std::shared_ptr<void> memory; ///< an address on the host and on CUDA, a cl_mem on OpenCL
  size_t                bytes = 0;
  Device *              device = nullptr;

  template <typename T>
  T *
  As() const
  {
    return static_cast<T *>(memory.get());
  }
};

struct DeviceProperties
{
  Backend     backend = Backend::Host;
  std::string name;
  bool        isCpu = true;
  bool        hasDouble = true;
  size_t      memoryBytes = 0;      ///< 0 for the host
  size_t      cacheBytes = 0;       ///< the last-level cache
  size_t      localMemoryBytes = 0; ///< the most that one work group can have
  int         maximumGroupSize = 1;
  int         units = 1; ///< multiprocessors
};

/** The host's cores, a CUDA device or an OpenCL device. Devices live as long as the process and are thread-safe. */
class OpticalMetrology_EXPORT Device
{
public:
  /** The device with the index `choice`, or the first whose name contains it; by default the first GPU, or else the
   * first device. Throws an exception that names what is missing. */
  static Device &
  Get(Backend backend, const std::string & choice = {});

  /** Whether Get(backend) succeeds. */
  static bool
  IsAvailable(Backend backend);

  Device(const Device &) = delete;
  Device &
  operator=(const Device &) = delete;
  virtual ~Device();

  const DeviceProperties &
  GetProperties() const
  {
    return m_Properties;
  }

  bool
  IsHost() const
  {
    return m_Properties.backend == Backend::Host;
  }

  /** Filters plan for a device of this size, and no one allocation may exceed it. 0, the default, is the real size. */
  void
  SetMemoryLimit(size_t bytes)
  {
    m_MemoryLimit = bytes;
  }

  size_t
  GetMemoryLimit() const;

  /** The bytes that have crossed the bus in this process. */
  struct Traffic
  {
    std::atomic<size_t> uploaded{ 0 };
    std::atomic<size_t> downloaded{ 0 };
  };

  Traffic &
  GetTraffic()
  {
    return m_Traffic;
  }

  /** Throws if the device cannot handle such pixels. */
  void
  VerifyReads(PixelType type) const;

  /** Makes `buffer` hold at least `bytes` on this device. If it has to grow, its contents are lost. */
  void
  Reserve(Buffer & buffer, size_t bytes);

  /** Blocking copies. Both ends may be any memory of their kind. */
  void
  Upload(const Buffer & to, const void * from, size_t bytes);
  void
  Download(void * to, const Buffer & from, size_t bytes);

  /** Lets the device reach this host memory directly while the result lives. Null where it cannot. */
  virtual std::shared_ptr<void>
  Pin(void * memory, size_t bytes);

  /** Waits for the work that other libraries have queued on a CUDA device. */
  virtual void
  Synchronize()
  {
  }

  virtual std::unique_ptr<Stream>
  CreateStream() = 0;

protected:
  explicit Device(DeviceProperties properties);

  virtual std::shared_ptr<void>
  Allocate(size_t bytes) = 0;

private:
  DeviceProperties    m_Properties;
  std::atomic<size_t> m_MemoryLimit{ 0 };
  Traffic             m_Traffic;
};

/** Pixels that an engine reads or writes: in host memory, or else in a buffer on the engine's device. */
struct Pixels
{
  void * host = nullptr;
  Buffer device;

  explicit
  operator bool() const
  {
    return host || device.memory;
  }
};

struct TypedPixels
{
  Pixels    pixels;
  PixelType type = PixelType::Float;
};

/** Called with the fraction done. It stops the work by throwing. */
using Progress = std::function<void(float)>;

/** Where a filter runs, and how many host threads it may use. */
struct Execution
{
  Device *              device = nullptr;
  int                   threads = 1;
  std::vector<Device *> helpers{}; ///< further devices, for an engine that can share its work
};

/** While one lives, the filter that runs on this thread has these devices. The first is its own. */
class OpticalMetrology_EXPORT DeviceTeam
{
public:
  /** `choices` are those of Device::Get(), with commas between them. One may occur twice. */
  DeviceTeam(Backend backend, const std::string & choices);
  DeviceTeam(const DeviceTeam &) = delete;
  DeviceTeam &
  operator=(const DeviceTeam &) = delete;
  ~DeviceTeam();

  const std::vector<Device *> &
  GetDevices() const
  {
    return m_Devices;
  }

  /** The others of the team that `leader` heads on this thread. */
  static std::vector<Device *>
  HelpersOf(const Device & leader);

  /** The indices of all GPUs, or else of the first device. */
  static std::vector<std::string>
  ListAll(Backend backend);

private:
  std::vector<Device *> m_Devices;
  const DeviceTeam *    m_Outer;
};
} // namespace itk::om

#endif
