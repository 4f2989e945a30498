#ifndef Stream_h
#define Stream_h

#include "Program.h"
#include "kernels/Prelude.h"
#include "omDevice.h"

#include <initializer_list>
#include <type_traits>

namespace itk::om
{
template <typename T>
constexpr T
DivideUp(T count, T step)
{
  return (count + step - 1) / step;
}

/** At most `wanted`, within OpenMP's own limit; one inside a parallel region. */
int
UsableThreads(int wanted);

struct KernelName
{
  const Program * program;
  const char *    function;
  int             variant;
};

/** A kernel with its signature. `host` is the same source compiled as C++, or null for a GPU schedule. */
template <typename... TParameters>
struct Kernel
{
  KernelName name;
  void (*host)(TParameters...);
};

template <typename... TParameters>
Kernel(KernelName, void (*)(TParameters...)) -> Kernel<TParameters...>;

#define OM_KERNEL_OF(program, function)                                                                                \
  Kernel                                                                                                               \
  {                                                                                                                    \
    KernelName{ &(program), #function, 0 }, &(function)                                                                \
  }

struct Grid
{
  int    groupsX;
  int    groupsY; ///< at most 65535
  int    groupSize;
  size_t largeLocalBytes = 0;
};

/** An ordered queue of work on one device, for one thread at a time. The host's stream does the work at once. */
class Stream
{
public:
  explicit Stream(Device & device)
    : m_Device(device)
  {
  }
  Stream(const Stream &) = delete;
  Stream &
  operator=(const Stream &) = delete;
  virtual ~Stream() = default;

  Device &
  GetDevice() const
  {
    return m_Device;
  }

  int
  GetThreads() const
  {
    return m_Threads;
  }

  /** The host threads for kernels and copies. */
  void
  SetThreads(int threads)
  {
    m_Threads = UsableThreads(threads);
  }

  /** `from` may be changed as soon as this returns. */
  void
  Upload(const Buffer & to, const void * from, size_t bytes)
  {
    m_Device.GetTraffic().uploaded += bytes;
    this->CopyIn(to, from, bytes);
  }

  /** Waits for the data. */
  void
  Download(void * to, const Buffer & from, size_t bytes)
  {
    m_Device.GetTraffic().downloaded += bytes;
    this->CopyOut(to, from, bytes);
  }

  virtual void
  Zero(const Buffer & buffer, size_t bytes) = 0;

  /** Later work waits for what `other`, a stream of the same device, has queued so far. */
  virtual void
  WaitFor(Stream & other) = 0;

  virtual void
  Finish() = 0;

  /** The pixels as a buffer on this device. Host pixels are uploaded into `storage` where that is needed. */
  Buffer
  Import(const Pixels & pixels, size_t bytes, Buffer & storage);

  template <typename T>
  void
  Store(Buffer & buffer, const std::vector<T> & values)
  {
    m_Device.Reserve(buffer, values.size() * sizeof(T));
    this->Upload(buffer, values.data(), values.size() * sizeof(T));
  }

  template <typename T>
  std::vector<T>
  Fetch(const Buffer & buffer, size_t count)
  {
    std::vector<T> values(count);
    this->Download(values.data(), buffer, count * sizeof(T));
    return values;
  }

  /** Lets write(buffer) make the pixels, in `storage` if they then have to be downloaded, and waits for them. */
  template <typename TWrite>
  void
  Produce(const Pixels & pixels, size_t bytes, Buffer & storage, const TWrite & write)
  {
    if (!pixels.host || m_Device.IsHost())
    {
      write(this->Import(pixels, bytes, storage));
      this->Finish();
      return;
    }
    m_Device.Reserve(storage, bytes);
    write(storage);
    this->Download(pixels.host, storage, bytes);
  }

  /** Each pointer parameter takes a Buffer, which may be empty. */
  template <typename... TParameters>
  void
  Launch(const Kernel<TParameters...> & kernel,
         const Grid &                   grid,
         const std::conditional_t<std::is_pointer_v<TParameters>, Buffer, TParameters> &... arguments)
  {
    if (!m_Device.IsHost())
    {
      this->Enqueue(kernel.name, grid, { Describe(arguments)... });
      return;
    }
    const int groups = grid.groupsX * grid.groupsY;
    const int chunk = 1 + groups / (64 * m_Threads);
#pragma omp parallel for num_threads(m_Threads) schedule(dynamic, chunk) if (groups > 1)
    for (int group = 0; group < groups; ++group)
    {
      hostGroup[0] = group % grid.groupsX;
      hostGroup[1] = group / grid.groupsX;
      kernel.host(Unwrap<TParameters>(arguments)...);
    }
  }

protected:
  struct Argument
  {
    const void * value; ///< a buffer's handle, or the address of any other argument
    size_t       bytes; ///< 0 for a buffer
  };

  virtual void
  CopyIn(const Buffer & to, const void * from, size_t bytes) = 0;

  virtual void
  CopyOut(void * to, const Buffer & from, size_t bytes) = 0;

  virtual void
  Enqueue(const KernelName & kernel, const Grid & grid, std::initializer_list<Argument> arguments);

private:
  template <typename T>
  static Argument
  Describe(const T & argument)
  {
    if constexpr (std::is_same_v<T, Buffer>)
    {
      return { argument.memory.get(), 0 };
    }
    else
    {
      return { &argument, sizeof(T) };
    }
  }

  template <typename TParameter, typename T>
  static TParameter
  Unwrap(const T & argument)
  {
    if constexpr (std::is_pointer_v<TParameter>)
    {
      return static_cast<TParameter>(argument.memory.get());
    }
    else
    {
      return argument;
    }
  }

  Device & m_Device;
  int      m_Threads = 1;
};

/** memcpy on several threads. */
void
CopyInParallel(void * to, const void * from, size_t bytes, int threads, bool bypassCache = false);
} // namespace itk::om

#endif
