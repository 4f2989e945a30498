// Stands in for libstdc++ in the wheel. A process can hold only one, since the two would disagree on the numbering of
// locale facets, and NumPy has already loaded the system's. This library passes on to that one, and adds what we
// and a packaged ITK use beyond GCC 12's.
#include <cxxabi.h>
#include <exception>
#include <ios>
#include <string>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void
__cxa_call_terminate(void * exception) noexcept
{
  if (exception)
  {
    abi::__cxa_begin_catch(exception);
  }
  std::terminate();
}
// NOLINTEND(bugprone-reserved-identifier)

// std::ios_base_library_init(), which only marks a library that initialises the standard streams by itself.
extern "C" void
InitializeStreams() asm("_ZSt21ios_base_library_initv");

extern "C" void
InitializeStreams()
{
}

template void
std::string::_M_replace_cold(char *, size_t, const char *, size_t, size_t);

namespace
{
const std::ios_base::Init streams; // NOLINT(bugprone-throwing-static-initialization): as in <iostream>
}
