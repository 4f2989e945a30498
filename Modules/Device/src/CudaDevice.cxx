#include "Backends.h"
#include "CudaContext.h"
#include "StagedStream.h"
#include "omError.h"

#include <cuda_runtime_api.h>
#include <map>
#include <mutex>
#include <string_view>

namespace itk::om
{
namespace
{
template <typename... TAction>
void
Check(cudaError_t error, const TAction &... action)
{
  if (error != cudaSuccess)
  {
    cudaGetLastError(); // so that a later call does not report it again
    Fail("CUDA could not ", action..., ": ", cudaGetErrorString(error), ".");
  }
}

template <typename THandle>
using Owned = std::shared_ptr<std::remove_pointer_t<THandle>>;

template <typename THandle>
Owned<THandle>
Own(THandle handle, cudaError_t (*release)(THandle), CUcontext context)
{
  return { handle,
           [release, context](THandle owned)
           {
             const CudaContext current(context);
             release(owned);
           } };
}

class CudaDevice final : public Device
{
public:
  CudaDevice(int index, const cudaDeviceProp & gpu)
    : Device({ Backend::Cuda,
               gpu.name,
               false,
               true,
               gpu.totalGlobalMem,
               size_t(gpu.l2CacheSize),
               gpu.sharedMemPerBlockOptin,
               gpu.maxThreadsPerBlock,
               gpu.multiProcessorCount })
    , m_Index(index)
  {
  }

  std::unique_ptr<Stream>
  CreateStream() override;

  void
  Synchronize() override
  {
    const CudaContext current(this->Context());
    Check(cudaDeviceSynchronize(), "wait for ", this->GetProperties().name);
  }

  std::shared_ptr<void>
  Pin(void * memory, size_t bytes) override
  {
    // Smaller blocks gain nothing, and pinned memory cannot be paged out.
    constexpr size_t           leastBytes = 1 << 18;
    constexpr size_t           mostBytesInAll = size_t{ 2 } << 30;
    static std::atomic<size_t> pinned = 0;
    if (bytes < leastBytes || pinned + bytes > mostBytesInAll)
    {
      return nullptr;
    }
    const CudaContext current(this->Context());
    if (cudaHostRegister(memory, bytes, cudaHostRegisterPortable) != cudaSuccess)
    {
      cudaGetLastError();
      return nullptr;
    }
    pinned += bytes;
    return { memory,
             [bytes, context = this->Context()](void * block)
             {
               const CudaContext own(context);
               cudaHostUnregister(block);
               pinned -= bytes;
             } };
  }

  cudaKernel_t
  Find(const KernelName & name, size_t localBytes)
  {
    const std::scoped_lock lock(m_Mutex);
    cudaKernel_t &         kernel = m_Kernels[{ name.program, name.variant, name.function }];
    if (!kernel)
    {
      cudaKernel_t found = nullptr;
      Check(
        cudaLibraryGetKernel(&found, this->Load(*name.program, name.variant), name.function), "load ", name.function);
      if (localBytes > 0)
      {
        Check(
          cudaKernelSetAttributeForDevice(found, cudaFuncAttributeMaxDynamicSharedMemorySize, int(localBytes), m_Index),
          "give shared memory to ",
          name.function);
      }
      kernel = found;
    }
    return kernel;
  }

protected:
  std::shared_ptr<void>
  Allocate(size_t bytes) override
  {
    const CudaContext current(this->Context());
    void *            memory = nullptr;
    Check(cudaMalloc(&memory, bytes), "allocate ", bytes >> 20, " MiB on ", this->GetProperties().name);
    return Own(memory, cudaFree, this->Context());
  }

private:
  CUcontext
  Context()
  {
    const std::scoped_lock lock(m_Mutex);
    return m_Context = m_Context ? m_Context : CudaContext::Open(m_Index);
  }

  cudaLibrary_t
  Load(const Program & program, int variant)
  {
    cudaLibrary_t & library = m_Libraries[{ &program, variant }];
    for (const CudaBinary * binary = program.cudaBinaries; !library && binary->fatBinary; ++binary)
    {
      if (binary->variant == variant)
      {
        Check(cudaLibraryLoadData(&library, binary->fatBinary, nullptr, nullptr, 0, nullptr, nullptr, 0),
              "load ",
              program.name);
      }
    }
    return library;
  }

  int                                                                        m_Index;
  CUcontext                                                                  m_Context = nullptr;
  std::mutex                                                                 m_Mutex;
  std::map<std::pair<const Program *, int>, cudaLibrary_t>                   m_Libraries;
  std::map<std::tuple<const Program *, int, std::string_view>, cudaKernel_t> m_Kernels;
};

class CudaStream final : public StagedStream
{
public:
  /** The context must be current. */
  CudaStream(CudaDevice & device, CUcontext context)
    : StagedStream(device)
    , m_Cuda(device)
    , m_Context(context)
  {
    cudaStream_t stream = nullptr;
    Check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    m_Stream = Own(stream, cudaStreamDestroy, context);
  }

  ~CudaStream() override
  {
    const CudaContext current(m_Context);
    cudaStreamSynchronize(m_Stream.get());
  }

  void
  Zero(const Buffer & buffer, size_t bytes) override
  {
    const CudaContext current(m_Context);
    Check(cudaMemsetAsync(buffer.memory.get(), 0, bytes, m_Stream.get()), "clear memory");
  }

  void
  WaitFor(Stream & other) override
  {
    const CudaContext current(m_Context);
    Check(cudaEventRecord(m_Marker.get(), static_cast<CudaStream &>(other).m_Stream.get()), "record an event");
    Check(cudaStreamWaitEvent(m_Stream.get(), m_Marker.get()), "wait for a stream");
  }

  void
  Finish() override
  {
    const CudaContext current(m_Context);
    Check(cudaStreamSynchronize(m_Stream.get()), "finish its work");
  }

protected:
  void
  Enqueue(const KernelName & kernel, const Grid & grid, std::initializer_list<Argument> arguments) override
  {
    const CudaContext current(m_Context);
    m_Addresses.clear();
    for (const Argument & argument : arguments)
    {
      m_Addresses.push_back(
        const_cast<void *>(argument.bytes > 0 ? argument.value : static_cast<const void *>(&argument.value)));
    }
    Check(cudaLaunchKernel(m_Cuda.Find(kernel, grid.largeLocalBytes),
                           dim3(grid.groupsX, grid.groupsY),
                           dim3(grid.groupSize),
                           m_Addresses.data(),
                           grid.largeLocalBytes,
                           m_Stream.get()),
          "run ",
          kernel.function);
  }

  std::shared_ptr<void>
  AllocatePinned(size_t bytes) override
  {
    const CudaContext current(m_Context);
    void *            memory = nullptr;
    Check(cudaMallocHost(&memory, bytes), "pin ", bytes >> 20, " MiB of host memory");
    return Own(memory, cudaFreeHost, m_Context);
  }

  void
  Cross(int stage, Direction direction, void * pinned, const Buffer & buffer, size_t offset, size_t bytes) override
  {
    const CudaContext current(m_Context);
    void *            there = buffer.As<char>() + offset;
    Check(direction == Direction::ToDevice
            ? cudaMemcpyAsync(there, pinned, bytes, cudaMemcpyHostToDevice, m_Stream.get())
            : cudaMemcpyAsync(pinned, there, bytes, cudaMemcpyDeviceToHost, m_Stream.get()),
          "copy memory");
    Check(cudaEventRecord(m_Crossed[stage].get(), m_Stream.get()), "record an event");
  }

  bool
  IsPinned(const void * memory, size_t bytes) override
  {
    const CudaContext current(m_Context);
    const auto        isPinned = [](const void * byte)
    {
      cudaPointerAttributes attributes{};
      return cudaPointerGetAttributes(&attributes, byte) == cudaSuccess && attributes.type == cudaMemoryTypeHost;
    };
    return bytes >= (1 << 16) && isPinned(memory) && isPinned(static_cast<const char *>(memory) + bytes - 1);
  }

  void
  WaitForStage(int stage) override
  {
    const CudaContext current(m_Context);
    Check(cudaEventSynchronize(m_Crossed[stage].get()), "copy memory");
  }

private:
  Owned<cudaEvent_t>
  CreateEvent() const
  {
    cudaEvent_t event = nullptr;
    Check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
    return Own(event, cudaEventDestroy, m_Context);
  }

  CudaDevice &                      m_Cuda;
  CUcontext                         m_Context;
  Owned<cudaStream_t>               m_Stream;
  Owned<cudaEvent_t>                m_Marker = CreateEvent();
  std::array<Owned<cudaEvent_t>, 2> m_Crossed{ CreateEvent(), CreateEvent() };
  std::vector<void *>               m_Addresses;
};

std::unique_ptr<Stream>
CudaDevice::CreateStream()
{
  const CudaContext current(this->Context());
  return std::make_unique<CudaStream>(*this, this->Context());
}
} // namespace

Devices
FindCudaDevices()
{
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
  {
    Fail("CUDA is not available: no NVIDIA driver is installed.");
  }
  int count = 0;
  Check(cudaGetDeviceCount(&count), "find a device");
  Devices devices;
  for (int index = 0; index < count; ++index)
  {
    cudaDeviceProp gpu{};
    Check(cudaGetDeviceProperties(&gpu, index), "describe device ", index);
    devices.push_back(std::make_unique<CudaDevice>(index, gpu));
  }
  return devices;
}
} // namespace itk::om
