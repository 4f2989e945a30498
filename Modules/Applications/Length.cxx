#include "Length.h"

#include <charconv>
#include <cmath>
#include <map>
#include <stdexcept>

namespace itk::om
{
namespace
{
std::string
Trim(const std::string & text)
{
  const size_t first = text.find_first_not_of(' ');
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(' ') + 1 - first);
}
} // namespace

double
ParseLength(const std::string & text)
{
  // The micro sign and the Greek letter mu look alike.
  static const std::map<std::string, int> exponents{ { "nm", -6 }, { "um", -3 }, { "\u00b5m", -3 }, { "\u03bcm", -3 },
                                                     { "mm", 0 },  { "cm", 1 },  { "m", 3 } };
  const std::string                       trimmed = Trim(text);
  double                                  value = 0;
  const auto [rest, error] = std::from_chars(trimmed.data(), trimmed.data() + trimmed.size(), value);
  const auto unit = exponents.find(Trim(rest));
  if (error != std::errc() || !std::isfinite(value) || unit == exponents.end())
  {
    throw std::invalid_argument(
      "\"" + text +
      "\" is not a length: write a number with a decimal point and a unit (nm, um, mm, cm or m), as in 632.8nm");
  }
  // Rounded to 15 digits, so that one length gives one double in every unit.
  std::array<char, 32> digits{};
  const char *         end = std::to_chars(digits.data(),
                                   digits.data() + digits.size(),
                                   value * std::pow(10.0, unit->second),
                                   std::chars_format::scientific,
                                   14)
                       .ptr;
  std::from_chars(digits.data(), end, value);
  return value;
}

std::array<double, 2>
ParseLengths(const std::string & text, char separator)
{
  const size_t split = text.find(separator);
  const double first = ParseLength(text.substr(0, split));
  return { first, split == std::string::npos ? first : ParseLength(text.substr(split + 1)) };
}
} // namespace itk::om
