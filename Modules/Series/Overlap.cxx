#include "Overlap.h"

#include <atomic>
#include <deque>
#include <future>
#include <omp.h>

namespace itk::om
{
namespace
{
/** The lane keeps OpenMP to itself, so reading and writing have threads of their own. */
void
RunOneLane(size_t first, size_t end, const Reading & read)
{
  const int                          threads = omp_get_max_threads();
  std::deque<std::future<Computing>> ahead;
  std::future<void>                  behind;
  for (size_t frame = first, next = first; frame < end; ++frame)
  {
    for (; next < std::min<size_t>(end, frame + 2 + std::min(threads / 3, 4)); ++next)
    {
      ahead.push_back(std::async(std::launch::async,
                                 [&read, next]
                                 {
                                   omp_set_num_threads(1);
                                   return read(next);
                                 }));
    }
    Writing write = ahead.front().get()(0);
    ahead.pop_front();
    if (behind.valid())
    {
      behind.get();
    }
    behind = std::async(std::launch::async,
                        [write = std::move(write), threads]
                        {
                          omp_set_num_threads((threads + 1) / 2);
                          write();
                        });
  }
  if (behind.valid())
  {
    behind.get();
  }
}

/** While one lane computes, the others read or write. */
void
RunLanes(size_t first, size_t end, int lanes, const Reading & read)
{
  std::exception_ptr error;
  std::atomic<bool>  failed = false;
#pragma omp parallel for ordered schedule(dynamic) num_threads(lanes)
  for (auto frame = std::ptrdiff_t(first); frame < std::ptrdiff_t(end); ++frame)
  {
    Writing write;
    try
    {
      write = failed ? nullptr : read(frame)(omp_get_thread_num());
    }
    catch (...)
    {
      write = [own = std::current_exception()] { std::rethrow_exception(own); };
    }
#pragma omp ordered
    if (!failed)
    {
      try
      {
        write();
      }
      catch (...)
      {
        error = std::current_exception();
        failed = true;
      }
    }
  }
  if (error)
  {
    std::rethrow_exception(error);
  }
}
} // namespace

void
RunOverlapped(size_t first, size_t end, size_t lanes, const Reading & read)
{
  lanes > 1 ? RunLanes(first, end, int(lanes), read) : RunOneLane(first, end, read);
}
} // namespace itk::om
