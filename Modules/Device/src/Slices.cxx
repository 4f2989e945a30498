#include "Slices.h"

#include "EngineState.h"
#include "omError.h"

#include <atomic>
#include <map>
#include <mutex>
#include <omp.h>

namespace itk::om
{
namespace
{
struct Pool
{
  std::mutex                                                   mutex;
  std::map<const Device *, std::vector<std::unique_ptr<Lane>>> idle;
};

/** Never destroyed, like the devices. */
Pool &
GetPool()
{
  static auto & pool = *new Pool;
  return pool;
}

size_t
PowerOfTwoUpTo(size_t limit)
{
  size_t power = 1;
  while (2 * power <= limit)
  {
    power *= 2;
  }
  return power;
}
} // namespace

Lane::Borrowed
Lane::Borrow(Device & device, int threads)
{
  const auto giveBack = [](Lane * borrowed)
  {
    std::unique_ptr<Lane> lane(borrowed);
    // After a failure its stream may still be at work, so it is destroyed, which waits.
    if (std::uncaught_exceptions() > 0)
    {
      return;
    }
    const auto trim =
      [most = std::min<size_t>(256 << 20, lane->GetStream().GetDevice().GetMemoryLimit() / 32)](Buffer & buffer)
    {
      if (buffer.bytes > most)
      {
        buffer = {};
      }
    };
    std::ranges::for_each(lane->m_Inputs, trim);
    std::ranges::for_each(lane->m_Scratch, trim);
    trim(lane->m_Output);
    const std::scoped_lock lock(GetPool().mutex);
    const Device *         owner = &lane->GetStream().GetDevice();
    GetPool().idle[owner].push_back(std::move(lane));
  };
  Borrowed lane(nullptr, giveBack);
  {
    const std::scoped_lock lock(GetPool().mutex);
    if (auto & idle = GetPool().idle[&device]; !idle.empty())
    {
      lane.reset(idle.back().release());
      idle.pop_back();
    }
  }
  if (!lane)
  {
    lane.reset(new Lane(device));
  }
  lane->GetStream().SetThreads(threads);
  return lane;
}

View
Lane::Read(int slot, const Pixels & pixels, size_t elementBytes, size_t first, size_t end)
{
  if (!pixels.host)
  {
    return { pixels.device, 0 };
  }
  const Pixels slice{ static_cast<char *>(pixels.host) + first * elementBytes, {} };
  return { m_Stream->Import(slice, (end - first) * elementBytes, m_Inputs.at(slot)), -static_cast<Int64>(first) };
}

void
Lane::Write(const Pixels &                            pixels,
            size_t                                    elementBytes,
            size_t                                    first,
            size_t                                    end,
            const std::function<void(const View &)> & write)
{
  if (!pixels.host)
  {
    write({ pixels.device, 0 });
    return;
  }
  const Pixels slice{ static_cast<char *>(pixels.host) + first * elementBytes, {} };
  m_Stream->Produce(slice,
                    (end - first) * elementBytes,
                    m_Output,
                    [&](const Buffer & buffer) { write({ buffer, -static_cast<Int64>(first) }); });
}

Buffer &
Lane::Scratch(int slot, size_t bytes)
{
  if (bytes > 0)
  {
    m_Stream->GetDevice().Reserve(m_Scratch.at(slot), bytes);
  }
  return m_Scratch.at(slot);
}

Slicer::Slicer(const Execution & execution, Progress progress)
  : m_Main(Lane::Borrow(*execution.device, execution.threads))
  , m_Progress(std::move(progress))
{
}

Pixels
Slicer::Resident(const Pixels & pixels, size_t bytes, Buffer & storage)
{
  if (!this->Crosses(pixels) || bytes > this->GetDevice().GetMemoryLimit() / 4)
  {
    return pixels;
  }
  return { nullptr, m_Main->GetStream().Import(pixels, bytes, storage) };
}

void
Slicer::Sweep(const Extent & extent, const std::function<void(Lane &, size_t, size_t)> & work)
{
  constexpr int mostLanes = 12; // enough to fill the bus
  Device &      device = this->GetDevice();
  Stream &      main = m_Main->GetStream();
  const int     wantedLanes = extent.crossingBytes > 0 ? std::min(main.GetThreads(), mostLanes) : 1;
  // On the device, a run is short enough for a display's watchdog; on the host, for progress and aborting.
  size_t runPixels = device.GetProperties().isCpu ? 1 << 26 : 1 << 30;
  if (extent.crossingBytes > 0)
  {
    const size_t share = extent.layers * extent.layerPixels * extent.crossingBytes / wantedLanes;
    const size_t runBytes =
      std::min(std::clamp<size_t>(share, 1 << 20, 8 << 20), device.GetMemoryLimit() / (8 * mostLanes));
    runPixels = std::max<size_t>(runBytes / extent.crossingBytes, 4096);
  }
  const size_t step = PowerOfTwoUpTo(runPixels / extent.layerPixels);
  const size_t runs = DivideUp(extent.layers, step);

  std::atomic<size_t> next = 0;
  const auto          take = [&](Lane & lane)
  {
    for (size_t run = next++; run < runs; run = next++)
    {
      work(lane, run * step, std::min((run + 1) * step, extent.layers));
      if (&lane == m_Main.get())
      {
        m_Progress(m_Done + (extent.progressEnd - m_Done) * float(run + 1) / float(runs));
      }
    }
  };
  if (const int lanes = static_cast<int>(std::min<size_t>(wantedLanes, runs)); lanes <= 1)
  {
    take(*m_Main);
  }
  else
  {
    main.Finish();
    const int                       threads = main.GetThreads();
    std::vector<std::exception_ptr> errors(threads);
// The team keeps its size: libgomp ends the threads that a smaller one leaves out, and starts them again later.
#pragma omp parallel num_threads(threads)
    try
    {
      if (omp_get_thread_num() == 0)
      {
        main.SetThreads(1);
        take(*m_Main);
      }
      else if (omp_get_thread_num() < lanes)
      {
        const Lane::Borrowed lane = Lane::Borrow(device, 1);
        take(*lane);
        lane->GetStream().Finish();
      }
    }
    catch (...)
    {
      errors[omp_get_thread_num()] = std::current_exception();
      next = runs;
    }
    main.SetThreads(threads);
    RethrowFirst(errors);
    m_Progress(extent.progressEnd); // the other lanes may have taken the last runs, or all
  }
  m_Done = extent.progressEnd;
}

void
VerifySides(const Size<3> & size)
{
  constexpr size_t most = 1 << 30;
  if (std::max({ size[0], size[1], size[2] }) > most || (size[2] > 1 && size[0] * size[1] > most))
  {
    Fail("The image has ", size, " pixels; a side, and a plane of a volume, may have 2^30 at most.");
  }
}
} // namespace itk::om
