#include "omSeal.h"

#include "itksys/MD5.h"

#include <memory>

namespace itk::om
{
namespace
{
constexpr size_t digestLength = 32;
}

std::string
Digest(std::string_view bytes)
{
  const std::unique_ptr<itksysMD5, void (*)(itksysMD5 *)> hash(itksysMD5_New(), itksysMD5_Delete);
  itksysMD5_Initialize(hash.get());
  while (!bytes.empty())
  {
    const std::string_view part = bytes.substr(0, 1 << 24);
    itksysMD5_Append(hash.get(), reinterpret_cast<const unsigned char *>(part.data()), static_cast<int>(part.size()));
    bytes.remove_prefix(part.size());
  }
  std::string digest(digestLength, '0');
  itksysMD5_FinalizeHex(hash.get(), digest.data());
  return digest;
}

std::string
Seal(std::string_view bytes)
{
  return Digest(bytes).append(bytes);
}

std::optional<std::string_view>
Unseal(std::string_view sealed)
{
  const std::string_view bytes = sealed.substr(std::min(digestLength, sealed.size()));
  return sealed.substr(0, digestLength) == Digest(bytes) ? std::optional(bytes) : std::nullopt;
}
} // namespace itk::om
