#include "ProgramCache.h"

#include "System.h"
#include "itksys/MD5.h"

#include <fstream>
#include <memory>
#include <random>
#include <sstream>

namespace itk::om
{
namespace
{
namespace fs = std::filesystem;

constexpr size_t digestLength = 32;

std::string
Digest(const std::string & text)
{
  const std::unique_ptr<itksysMD5, void (*)(itksysMD5 *)> hash(itksysMD5_New(), itksysMD5_Delete);
  std::string                                             digest(digestLength, '0');
  itksysMD5_Initialize(hash.get());
  itksysMD5_Append(hash.get(), reinterpret_cast<const unsigned char *>(text.data()), static_cast<int>(text.size()));
  itksysMD5_FinalizeHex(hash.get(), digest.data());
  return digest;
}
} // namespace

// A file is named by its key's digest, and holds the binary's digest and then the binary.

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
  const std::string stored = contents.str();
  const std::string binary = stored.substr(std::min(digestLength, stored.size()));
  return stored.compare(0, digestLength, Digest(binary)) == 0 ? binary : std::string();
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
  std::ofstream(draft, std::ios::binary) << Digest(binary) << binary;
  std::error_code ignored;
  fs::rename(draft, folder / Digest(key), ignored);
  fs::remove(draft, ignored);
}
} // namespace itk::om
