#ifndef ProgramCache_h
#define ProgramCache_h

#include <string>

namespace itk::om
{
// Compiled OpenCL programs on disk, in a folder private to the user. The cache only saves time: whatever goes wrong
// with it, loading finds nothing and storing does nothing. `key` holds all that the binary depends on.

std::string
LoadCachedProgram(const std::string & key);

void
StoreCachedProgram(const std::string & key, const std::string & binary);
} // namespace itk::om

#endif
