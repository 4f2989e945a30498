#include "Overlap.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <omp.h>
#include <thread>

namespace itk::om
{
namespace
{
/** A thread that does its tasks in order, with this many OpenMP threads. It finishes them before it ends. */
class Worker
{
public:
  explicit Worker(int threads)
    : m_Thread(
        [this, threads]
        {
          omp_set_num_threads(threads);
          while (auto task = this->Next())
          {
            task();
          }
        })
  {
  }

  ~Worker()
  {
    this->Push(nullptr);
    m_Thread.join();
  }

  template <typename TTask>
  auto
  Submit(TTask task)
  {
    std::packaged_task<decltype(task())()> packaged(std::move(task));
    auto                                   result = packaged.get_future();
    this->Push(std::move(packaged));
    return result;
  }

private:
  void
  Push(std::move_only_function<void()> task)
  {
    const std::scoped_lock lock(m_Mutex);
    m_Tasks.push_back(std::move(task));
    m_Wake.notify_one();
  }

  std::move_only_function<void()>
  Next()
  {
    std::unique_lock lock(m_Mutex);
    m_Wake.wait(lock, [this] { return !m_Tasks.empty(); });
    auto task = std::move(m_Tasks.front());
    m_Tasks.pop_front();
    return task;
  }

  std::mutex                                  m_Mutex;
  std::condition_variable                     m_Wake;
  std::deque<std::move_only_function<void()>> m_Tasks;
  std::thread                                 m_Thread;
};

/** The lane keeps OpenMP to itself, so reading and writing have threads of their own. */
void
RunOneLane(size_t first, size_t end, const Reading & read)
{
  const int                          threads = omp_get_max_threads();
  const size_t                       depth = std::clamp(threads / 3, 1, 5);
  std::deque<Worker>                 readers;
  Worker                             writer(end - first == 1 ? threads : std::max(threads / 4, 1));
  std::deque<std::future<Computing>> ahead;
  std::future<void>                  behind;
  for (size_t frame = first, next = first; frame < end; ++frame)
  {
    for (; next < std::min(end, frame + 1 + depth); ++next)
    {
      Worker & reader = readers.size() < depth ? readers.emplace_back(1) : readers[(next - first) % depth];
      ahead.push_back(reader.Submit([&read, next] { return read(next); }));
    }
    Writing write = ahead.front().get()(0);
    ahead.pop_front();
    if (behind.valid())
    {
      behind.get();
    }
    behind = writer.Submit(std::move(write));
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
