#ifndef CommandLine_h
#define CommandLine_h

#include "UsageError.h"
#include "omDevice.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <variant>

namespace itk::om
{
/** A value that the program parses itself. `parse` throws std::invalid_argument. `show` gives text that parses to the
 * present value, or none if that is unset. */
struct Parsed
{
  std::string                              placeholder;
  std::function<void(const std::string &)> parse;
  std::function<std::string()>             show;
  std::vector<std::string>                 choices{};
};

/** The name of a file, or of several. Its kind tells Slicer what to pass. */
struct File
{
  enum Kind
  {
    InputImage,
    InputMask,
    InputTable,
    OutputImage,
    OutputTable,
    OutputMarkups,
    OutputTransform,
    OutputField,
    OutputPage
  };

  std::variant<std::string *, std::vector<std::string> *> names;
  Kind                                                    kind;
};

/** One row of a program's table of options. A name without dashes is positional. */
struct Option
{
  enum Presence
  {
    Optional,
    Required,
    Incidental ///< optional, and without effect on the results
  };

  std::string                                                  name;
  std::variant<bool *, double *, unsigned int *, Parsed, File> target;
  std::string                                                  help;
  Presence                                                     presence = Optional;

  bool
  IsPositional() const
  {
    return name.front() != '-';
  }

  /** Without dashes, as Slicer needs it. */
  std::string
  Identifier() const;

  /** The present value; empty if it is unset. */
  std::string
  Show() const;
};

// These throw std::invalid_argument.
double
ParseNumber(const std::string & text);

unsigned int
ParseCount(const std::string & text);

/** Whole numbers with an x between them. */
std::vector<unsigned int>
ParseCounts(const std::string & text);

/** The shortest text that parses to the number. */
std::string
ShowNumber(double value);

std::string
ShowCounts(const std::vector<unsigned int> & counts);

Parsed
AsText(std::string & text, const std::string & placeholder);

Parsed
AsDuration(double & seconds);

/** THICKNESS:INDEX, with commas between several. */
Parsed
AsLayers(std::vector<std::array<double, 2>> & layers);

/** 0 is unset, as for the two below. */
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
AsChoice(const std::vector<std::string> &    names,
         const std::function<void(size_t)> & choose,
         const std::function<size_t()> &     chosen);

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
  return AsChoice(
    names,
    [&target, values](size_t index) { target = values[index]; },
    [&target, values] { return std::ranges::find(values, target) - values.begin(); });
}

/** One run of a program. --threads is already applied. */
struct Invocation
{
  std::optional<Backend>        backend;  ///< empty for auto
  std::string                   settings; ///< lines `name = value`, with the version
  std::map<std::string, double> results;
  int                           status = 0;
};

struct Application
{
  struct Result
  {
    std::string name;
    std::string help;
  };

  std::string                       name;
  std::string                       description;
  std::vector<Option>               options;
  std::vector<Result>               results; ///< the numbers that Slicer gets back
  std::function<void(Invocation &)> run;
};

/** Parses the arguments, runs the program, reports its error and returns the exit status. */
int
Main(int argc, char ** argv, const Application & application) noexcept;
} // namespace itk::om

#endif
