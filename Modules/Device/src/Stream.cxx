#include "Stream.h"

#include "omError.h"

#include <cstring>
#include <hwy/cache_control.h>
#include <hwy/highway.h>
#include <omp.h>

namespace itk::om
{
namespace
{
void
CopyAroundCache(char * to, const char * from, size_t bytes)
{
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<uint8_t> tag;
  constexpr size_t               line = 64;
  size_t                         done = std::min(bytes, (line - reinterpret_cast<uintptr_t>(to) % line) % line);
  std::memcpy(to, from, done);
  for (const size_t end = bytes - (bytes - done) % line; done < end; done += hn::Lanes(tag))
  {
    hn::Stream(
      hn::LoadU(tag, reinterpret_cast<const uint8_t *>(from + done)), tag, reinterpret_cast<uint8_t *>(to + done));
  }
  hwy::FlushStream();
  std::memcpy(to + done, from + done, bytes - done);
}
} // namespace

int
UsableThreads(int wanted)
{
  return omp_in_parallel() ? 1 : std::clamp(wanted, 1, omp_get_max_threads());
}

Buffer
Stream::Import(const Pixels & pixels, size_t bytes, Buffer & storage)
{
  if (!pixels.host)
  {
    return pixels.device;
  }
  if (m_Device.IsHost())
  {
    return { { std::shared_ptr<void>(), pixels.host }, bytes, &m_Device };
  }
  m_Device.Reserve(storage, bytes);
  this->Upload(storage, pixels.host, bytes);
  return storage;
}

void
Stream::Enqueue(const KernelName & kernel, const Grid &, std::initializer_list<Argument>)
{
  Fail(kernel.function, " cannot be queued on the host.");
}

void
CopyInParallel(void * to, const void * from, size_t bytes, int threads, bool bypassCache)
{
  constexpr size_t piece = 128 << 10;
  const auto       pieces = static_cast<std::ptrdiff_t>(DivideUp(bytes, piece));
#pragma omp parallel for num_threads(threads) if (pieces > 2)
  for (std::ptrdiff_t i = 0; i < pieces; ++i)
  {
    const size_t start = i * piece;
    char *       target = static_cast<char *>(to) + start;
    const char * source = static_cast<const char *>(from) + start;
    const size_t count = std::min(piece, bytes - start);
    if (bypassCache)
    {
      CopyAroundCache(target, source, count);
    }
    else
    {
      std::memcpy(target, source, count);
    }
  }
}
} // namespace itk::om
