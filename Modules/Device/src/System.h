#ifndef System_h
#define System_h

// Every call to the operating system.
#include "omSystem.h"

#include <filesystem>
#include <string>

namespace itk::om
{
/** A shared library that stays loaded. */
class SharedLibrary
{
public:
  /** Throws an exception that begins with `purpose` if the library cannot be loaded. */
  SharedLibrary(const std::string & fileName, const std::string & purpose);

  template <typename TFunction>
  TFunction *
  Find(const char * name) const
  {
    return reinterpret_cast<TFunction *>(this->FindSymbol(name));
  }

private:
  void *
  FindSymbol(const char * name) const;

  void * m_Handle;
};

/** Declares a member that points to the library's function of the same name. */
#define OM_IMPORT(library, function) decltype(&::function) function = (library).Find<decltype(::function)>(#function)

/** Keeps OpenMP usable in the child of a fork. */
void
PrepareForFork();

/** How many forks lie between this process and the one that called PrepareForFork(). */
int
ForkDepth();

size_t
LastLevelCacheBytes();

/** A folder that only this user can write to, made if need be; empty if there can be none. */
std::filesystem::path
PrivateCacheFolder();
} // namespace itk::om

#endif
