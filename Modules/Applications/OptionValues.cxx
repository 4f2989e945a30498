// The parsers of the values that options take.
#include "CommandLine.h"

#include "Length.h"

#include <charconv>

namespace itk::om
{
namespace
{
template <typename T>
T
Parse(const std::string & text)
{
  T value = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || *rest != '\0')
  {
    throw std::invalid_argument("\"" + text + "\" is not a " +
                                (std::is_integral_v<T> ? "whole number" : "number with a decimal point"));
  }
  return value;
}

std::string
ShowLengths(const std::array<double, 2> & lengths, char separator)
{
  const std::string first = ShowNumber(lengths[0]) + "mm";
  return lengths == std::array<double, 2>{} ? ""
         : lengths[0] == lengths[1]         ? first
                                            : first + separator + ShowNumber(lengths[1]) + "mm";
}
} // namespace

unsigned int
ParseCount(const std::string & text)
{
  return Parse<unsigned int>(text);
}

std::string
ShowNumber(double value)
{
  std::array<char, 32> text{};
  return { text.data(), std::to_chars(text.begin(), text.end(), value).ptr };
}

std::string
ShowCounts(const std::vector<unsigned int> & counts)
{
  std::string text;
  for (const unsigned int count : counts)
  {
    text += (text.empty() ? "" : "x") + std::to_string(count);
  }
  return text;
}

Parsed
AsText(std::string & text, const std::string & placeholder)
{
  return { placeholder, [&text](const std::string & given) { text = given; }, [&text] { return text; } };
}

Parsed
AsDuration(double & seconds)
{
  return { "TIME",
           [&seconds](const std::string & text) { seconds = ParseDuration(text); },
           [&seconds] { return seconds > 0 ? ShowNumber(seconds) + "s" : ""; } };
}

Parsed
AsLayers(std::vector<std::array<double, 2>> & layers)
{
  return { "LENGTH:INDEX,...",
           [&layers](const std::string & text)
           {
             std::istringstream parts(text);
             for (std::string part; std::getline(parts, part, ',');)
             {
               const size_t colon = part.find(':');
               if (colon == std::string::npos)
               {
                 throw std::invalid_argument("\"" + part +
                                             "\" is not a thickness and a refractive index, as in 5mm:1.52");
               }
               layers.push_back({ ParseLength(part.substr(0, colon)), ParseNumber(part.substr(colon + 1)) });
             }
           },
           [&layers]
           {
             std::string text;
             for (const auto & [thickness, index] : layers)
             {
               text += (text.empty() ? "" : ",") + ShowNumber(thickness) + "mm:" + ShowNumber(index);
             }
             return text;
           } };
}

double
ParseNumber(const std::string & text)
{
  return Parse<double>(text);
}

std::vector<unsigned int>
ParseCounts(const std::string & text)
{
  std::vector<unsigned int> counts;
  std::istringstream        parts(text + 'x');
  for (std::string part; std::getline(parts, part, 'x');)
  {
    counts.push_back(Parse<unsigned int>(part));
  }
  return counts;
}

Parsed
AsLength(double & length)
{
  return { "LENGTH",
           [&length](const std::string & text) { length = ParseLength(text); },
           [&length] { return ShowLengths({ length, length }, ':'); } };
}

Parsed
AsRange(std::array<double, 2> & range)
{
  return { "LENGTH:LENGTH",
           [&range](const std::string & text)
           {
             range = ParseLengths(text, ':');
             if (range[1] < range[0])
             {
               throw std::invalid_argument("the range \"" + text + "\" must ascend");
             }
           },
           [&range] { return ShowLengths(range, ':'); } };
}

Parsed
AsPixelSize(std::array<double, 2> & pitch)
{
  return { "LENGTH[xLENGTH]",
           [&pitch](const std::string & text)
           {
             pitch = ParseLengths(text, 'x');
             if (std::min(pitch[0], pitch[1]) <= 0)
             {
               throw std::invalid_argument("\"" + text + "\" must be positive");
             }
           },
           [&pitch] { return ShowLengths(pitch, 'x'); } };
}

Parsed
AsSize(std::array<unsigned int, 2> & size)
{
  return { "N[xN]",
           [&size](const std::string & text)
           {
             const std::vector<unsigned int> counts = ParseCounts(text);
             if (counts.size() > 2)
             {
               throw std::invalid_argument("\"" + text + "\" has more than two numbers");
             }
             size = { counts.front(), counts.back() };
           },
           [&size] { return ShowCounts({ size[0], size[1] }); } };
}

Parsed
AsChoice(const std::vector<std::string> &    names,
         const std::function<void(size_t)> & choose,
         const std::function<size_t()> &     chosen)
{
  std::string all;
  for (const std::string & name : names)
  {
    all += (all.empty() ? "" : "|") + name;
  }
  return { all,
           [=](const std::string & text)
           {
             const auto found = std::ranges::find(names, text);
             if (found == names.end())
             {
               throw std::invalid_argument("\"" + text + "\" is not one of " + all);
             }
             choose(found - names.begin());
           },
           [=] { return names.at(chosen()); },
           names };
}

} // namespace itk::om
