#include "Backends.h"
#include "CudaFft.h"
#include "Stream.h"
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
using Owned = std::unique_ptr<std::remove_pointer_t<THandle>, cudaError_t (*)(THandle)>;

Owned<cudaEvent_t>
CreateEvent()
{
  cudaEvent_t event = nullptr;
  Check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
  return { event, cudaEventDestroy };
}

/** Selects a device for one call, and gives the calling thread its own choice back. */
class Select
{
public:
  explicit Select(int index)
  {
    Check(cudaGetDevice(&m_Before), "find the current device");
    m_Changed = index != m_Before;
    if (m_Changed)
    {
      Check(cudaSetDevice(index), "select device ", index);
    }
  }
  Select(const Select &) = delete;
  Select &
  operator=(const Select &) = delete;
  ~Select()
  {
    if (m_Changed)
    {
      cudaSetDevice(m_Before);
    }
  }

private:
  int  m_Before = 0;
  bool m_Changed = false;
};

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
               gpu.maxThreadsPerBlock })
    , m_Index(index)
  {
  }

  std::unique_ptr<Stream>
  CreateStream() override;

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
    const Select select(m_Index);
    void *       memory = nullptr;
    Check(cudaMalloc(&memory, bytes), "allocate ", bytes >> 20, " MiB on ", this->GetProperties().name);
    return { memory, cudaFree };
  }

private:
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
  std::mutex                                                                 m_Mutex;
  std::map<std::pair<const Program *, int>, cudaLibrary_t>                   m_Libraries;
  std::map<std::tuple<const Program *, int, std::string_view>, cudaKernel_t> m_Kernels;
};

class CudaStream final : public Stream
{
public:
  CudaStream(CudaDevice & device, int index)
    : Stream(device)
    , m_Cuda(device)
    , m_Index(index)
  {
    cudaStream_t stream = nullptr;
    Check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    m_Stream.reset(stream);
  }

  ~CudaStream() override
  {
    cudaStreamSynchronize(m_Stream.get());
  }

  // The driver copies pageable memory on one thread, at a fifth of the bus's rate. These copies go through two pinned
  // slices instead: the host's threads fill or drain one while the other crosses the bus.
  void
  Upload(const Buffer & to, const void * from, size_t bytes) override
  {
    const Select select(m_Index);
    const size_t step = this->PrepareSlices(bytes);
    for (size_t start = 0; start < bytes; start += step)
    {
      const size_t count = std::min(step, bytes - start);
      Slice &      slice = m_Slices[start / step % 2];
      Check(cudaEventSynchronize(slice.crossed.get()), "upload");
      CopyInParallel(slice.memory.get(), static_cast<const char *>(from) + start, count, this->GetThreads());
      this->Cross(slice, to.As<char>() + start, slice.memory.get(), count);
    }
  }

  void
  Download(void * to, const Buffer & from, size_t bytes) override
  {
    const Select select(m_Index);
    const size_t step = this->PrepareSlices(bytes);
    for (size_t start = 0; start < bytes + step; start += step)
    {
      if (start < bytes)
      {
        Slice & slice = m_Slices[start / step % 2];
        this->Cross(slice, slice.memory.get(), from.As<char>() + start, std::min(step, bytes - start));
      }
      if (start > 0)
      {
        const size_t  before = start - step;
        const Slice & slice = m_Slices[before / step % 2];
        Check(cudaEventSynchronize(slice.crossed.get()), "download");
        CopyInParallel(
          static_cast<char *>(to) + before, slice.memory.get(), std::min(step, bytes - before), this->GetThreads());
      }
    }
  }

  void
  Zero(const Buffer & buffer, size_t bytes) override
  {
    const Select select(m_Index);
    Check(cudaMemsetAsync(buffer.memory.get(), 0, bytes, m_Stream.get()), "clear memory");
  }

  void
  WaitFor(Stream & other) override
  {
    const Select select(m_Index);
    Check(cudaEventRecord(m_Marker.get(), static_cast<CudaStream &>(other).m_Stream.get()), "record an event");
    Check(cudaStreamWaitEvent(m_Stream.get(), m_Marker.get()), "wait for a stream");
  }

  void
  Finish() override
  {
    Check(cudaStreamSynchronize(m_Stream.get()), "finish its work");
  }

  void
  Fft2D(const Buffer & frames, int width, int height, int count) override
  {
    const Select select(m_Index);
    m_Fft.Run(m_Stream.get(), frames.memory.get(), width, height, count);
  }

protected:
  void
  Enqueue(const KernelName & kernel, const Grid & grid, std::initializer_list<Argument> arguments) override
  {
    const Select select(m_Index);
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

private:
  struct Slice
  {
    Owned<void *>      memory{ nullptr, cudaFreeHost };
    size_t             bytes = 0;
    Owned<cudaEvent_t> crossed = CreateEvent();
  };

  /** Returns the size of the steps in which to move `bytes`. */
  size_t
  PrepareSlices(size_t bytes)
  {
    const size_t step = std::clamp<size_t>(DivideUp<size_t>(bytes, 4), 1 << 20, 16 << 20);
    for (Slice & slice : m_Slices)
    {
      if (slice.bytes < step)
      {
        this->Finish();
        void * memory = nullptr;
        Check(cudaMallocHost(&memory, step), "pin ", step >> 20, " MiB of host memory");
        slice.memory.reset(memory);
        slice.bytes = step;
      }
    }
    return step;
  }

  void
  Cross(Slice & slice, void * to, const void * from, size_t bytes)
  {
    Check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, m_Stream.get()), "copy memory");
    Check(cudaEventRecord(slice.crossed.get(), m_Stream.get()), "record an event");
  }

  CudaDevice &         m_Cuda;
  int                  m_Index;
  Owned<cudaStream_t>  m_Stream{ nullptr, cudaStreamDestroy };
  Owned<cudaEvent_t>   m_Marker = CreateEvent();
  std::array<Slice, 2> m_Slices;
  std::vector<void *>  m_Addresses;
  CudaFft              m_Fft;
};

std::unique_ptr<Stream>
CudaDevice::CreateStream()
{
  const Select select(m_Index);
  return std::make_unique<CudaStream>(*this, m_Index);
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
