#include "System.h"

#include "omError.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <memory>
#include <omp.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#  include <malloc.h>
#endif

namespace itk::om
{
namespace
{
int forkDepth = 0;
}

SharedLibrary::SharedLibrary(const std::string & fileName, const std::string & purpose)
  : m_Handle(dlopen(fileName.c_str(), RTLD_NOW | RTLD_LOCAL))
{
  if (!m_Handle)
  {
    Fail(purpose, ": ", dlerror());
  }
}

void *
SharedLibrary::FindSymbol(const char * name) const
{
  void * symbol = dlsym(m_Handle, name);
  if (!symbol)
  {
    Fail("A library is too old: ", dlerror());
  }
  return symbol;
}

void
PrepareForFork()
{
  // libgomp's child would wait for threads that it does not have.
  [[maybe_unused]] static const int once =
    pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, [] { ++forkDepth; });
}

int
ForkDepth()
{
  return forkDepth;
}

bool
ErrorsGoToTerminal()
{
  return isatty(STDERR_FILENO) != 0;
}

size_t
LastLevelCacheBytes()
{
  long bytes = 0;
#ifdef _SC_LEVEL3_CACHE_SIZE
  bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);
#endif
  return bytes > 0 ? bytes : 8 << 20;
}

std::filesystem::path
PrivateCacheFolder()
{
  const auto variable = [](const char * name)
  { return std::filesystem::path(std::getenv(name) ? std::getenv(name) : ""); };
  const auto base = variable("XDG_CACHE_HOME").is_absolute() ? variable("XDG_CACHE_HOME") : variable("HOME") / ".cache";
  if (!base.is_absolute())
  {
    return {};
  }
  const auto folder = base / "itk-opticalmetrology";
  mkdir(base.c_str(), S_IRWXU);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  const bool isPrivate = lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
                         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
  return isPrivate ? folder : std::filesystem::path();
}

void
PreferHugePages([[maybe_unused]] void * memory, [[maybe_unused]] size_t bytes)
{
#ifdef MADV_HUGEPAGE
  constexpr size_t hugePage = 2 << 20;
  if (std::align(hugePage, hugePage, memory, bytes))
  {
    madvise(memory, bytes / hugePage * hugePage, MADV_HUGEPAGE);
  }
#endif
}

void
PrepareHeapForFrames([[maybe_unused]] bool recycle)
{
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, recycle ? 32 << 20 : 256 << 10);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
#endif
}

std::shared_ptr<void>
LockFolder(const std::string & path)
{
  const std::shared_ptr<int> folder(new int(open(path.c_str(), O_RDONLY | O_CLOEXEC)),
                                    [](const int * descriptor)
                                    {
                                      close(*descriptor);
                                      delete descriptor;
                                    });
  // A file system without locks has no other holder either.
  return flock(*folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK ? nullptr : folder;
}
} // namespace itk::om
