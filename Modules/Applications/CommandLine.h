#ifndef CommandLine_h
#define CommandLine_h

#include "omDevice.h"

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <variant>

namespace itk::om
{
/** A value that the program parses itself. `parse` throws std::invalid_argument. */
struct Parsed
{
  std::string                              placeholder;
  std::function<void(const std::string &)> parse;
};

/** One row of a program's table of options. A name without dashes is positional. */
struct Option
{
  enum Presence
  {
    Optional,
    Required
  };

  std::string                                                                                       name;
  std::variant<bool *, std::string *, std::vector<std::string> *, double *, unsigned int *, Parsed> target;
  std::string                                                                                       help;
  Presence                                                                                          presence = Optional;
};

// These throw std::invalid_argument.
double
ParseNumber(const std::string & text);

/** Whole numbers with an x between them. */
std::vector<unsigned int>
ParseCounts(const std::string & text);

Parsed
AsLength(double & length);

/** FIRST:LAST, or one length for both. */
Parsed
AsRange(std::array<double, 2> & range);

/** WIDTHxHEIGHT, or one length for both. */
Parsed
AsPixelSize(std::array<double, 2> & pitch);

/** WIDTHxHEIGHT, or one whole number for both. */
Parsed
AsSize(std::array<unsigned int, 2> & size);

Parsed
AsChoice(const std::vector<std::string> & names, const std::function<void(size_t)> & choose);

/** One of `values`, by the name that it streams as. */
template <typename TEnum>
Parsed
AsChoice(TEnum & target, const std::vector<TEnum> & values)
{
  std::vector<std::string> names;
  names.reserve(values.size());
  for (const TEnum value : values)
  {
    std::ostringstream name;
    name << value;
    names.push_back(name.str());
  }
  return AsChoice(names, [&target, values](size_t index) { target = values[index]; });
}

/** A combination of options that makes no sense. */
struct UsageError : std::runtime_error
{
  using std::runtime_error::runtime_error;
};

struct Application
{
  std::string         name;
  std::string         description;
  std::vector<Option> options;

  /** Receives the choice of --device, which is empty for auto. --threads is already applied. */
  std::function<void(std::optional<Backend>)> run;
};

/** Parses the arguments, runs the program, reports its error and returns the exit status. */
int
Main(int argc, char ** argv, const Application & application) noexcept;
} // namespace itk::om

#endif
