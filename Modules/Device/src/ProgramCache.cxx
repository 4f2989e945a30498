#include "ProgramCache.h"

#include "System.h"
#include "omSeal.h"

#include <fstream>
#include <random>
#include <sstream>

namespace itk::om
{
namespace fs = std::filesystem;

// A file is named by its key's digest, and holds the sealed binary.

std::string
LoadCachedProgram(const std::string & key)
{
  const fs::path folder = PrivateCacheFolder();
  if (folder.empty())
  {
    return {};
  }
  std::ostringstream contents;
  contents << std::ifstream(folder / Digest(key), std::ios::binary).rdbuf();
  return std::string(Unseal(contents.str()).value_or(""));
}

void
StoreCachedProgram(const std::string & key, const std::string & binary)
{
  const fs::path folder = PrivateCacheFolder();
  if (folder.empty())
  {
    return;
  }
  // Renaming is atomic, so another process sees a whole file or none.
  const fs::path draft = folder / (".draft-" + std::to_string(std::random_device()()));
  std::ofstream(draft, std::ios::binary) << Seal(binary);
  std::error_code ignored;
  fs::rename(draft, folder / Digest(key), ignored);
  fs::remove(draft, ignored);
}
} // namespace itk::om
