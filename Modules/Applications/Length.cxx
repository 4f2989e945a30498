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

/** `exponents` has each unit's power of ten. */
double
ParseQuantity(const std::string & text, const std::map<std::string, int> & exponents, const std::string & complaint)
{
  const std::string trimmed = Trim(text);
  double            value = 0;
  const auto [rest, error] = std::from_chars(trimmed.data(), trimmed.data() + trimmed.size(), value);
  const auto unit = exponents.find(Trim(rest));
  if (error != std::errc() || !std::isfinite(value) || unit == exponents.end())
  {
    throw std::invalid_argument("\"" + text + "\" is not " + complaint);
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
} // namespace

double
ParseLength(const std::string & text)
{
  // The micro sign and the Greek letter mu look alike.
  return ParseQuantity(
    text,
    { { "nm", -6 }, { "um", -3 }, { "\u00b5m", -3 }, { "\u03bcm", -3 }, { "mm", 0 }, { "cm", 1 }, { "m", 3 } },
    "a length: write a number with a decimal point and a unit (nm, um, mm, cm or m), as in 632.8nm");
}

double
ParseDuration(const std::string & text)
{
  const double seconds =
    ParseQuantity(text,
                  { { "ns", -9 }, { "us", -6 }, { "\u00b5s", -6 }, { "\u03bcs", -6 }, { "ms", -3 }, { "s", 0 } },
                  "a time: write a number with a decimal point and a unit (ns, us, ms or s), as in 250us");
  return seconds > 0 ? seconds : throw std::invalid_argument("\"" + text + "\" must be positive");
}

std::array<double, 2>
ParseLengths(const std::string & text, char separator)
{
  const size_t split = text.find(separator);
  const double first = ParseLength(text.substr(0, split));
  return { first, split == std::string::npos ? first : ParseLength(text.substr(split + 1)) };
}
} // namespace itk::om
