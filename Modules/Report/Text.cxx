#include "Text.h"

#include <array>
#include <charconv>
#include <cmath>

namespace itk::om
{
std::string
Escaped(std::string_view text)
{
  std::string escaped;
  for (const char letter : text)
  {
    const bool special = std::string_view("<>&\"'").contains(letter);
    const bool control = letter >= 0 && letter < ' ' && letter != '\n' && letter != '\t';
    escaped += special ? "&#" + std::to_string(letter) + ';' : control ? "?" : std::string(1, letter);
  }
  return escaped;
}

std::string
Rounded(double value)
{
  std::array<char, 32> text{};
  const bool           whole = std::abs(value) >= 1000 && std::abs(value) < 1e12;
  return std::isnan(value) ? "none"
                           : std::string(text.data(),
                                         std::to_chars(text.begin(),
                                                       text.end(),
                                                       value + 0.0,
                                                       whole ? std::chars_format::fixed : std::chars_format::general,
                                                       whole ? 0 : 4)
                                           .ptr);
}
} // namespace itk::om
