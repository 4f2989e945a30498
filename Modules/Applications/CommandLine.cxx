#include "CommandLine.h"

#include "Length.h"
#include "itkMultiThreaderBase.h"
#include "omConfiguration.h"

#include <CLI/CLI.hpp>
#include <charconv>
#include <omp.h>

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

CLI::Option *
Add(CLI::App & parser, const Option & option, const Parsed & value)
{
  const auto parse = [name = option.name, value](const std::string & text)
  {
    try
    {
      value.parse(text);
    }
    catch (const std::invalid_argument & error)
    {
      throw CLI::ValidationError(name, error.what());
    }
  };
  return parser.add_option_function<std::string>(option.name, parse, option.help)->type_name(value.placeholder);
}

template <typename T>
CLI::Option *
Add(CLI::App & parser, const Option & option, T * value)
{
  if constexpr (std::is_same_v<T, bool>)
  {
    return parser.add_flag(option.name, *value, option.help);
  }
  else if constexpr (std::is_arithmetic_v<T>) // CLI11 would read 040 as octal
  {
    return Add(
      parser,
      option,
      Parsed{ std::is_integral_v<T> ? "N" : "NUMBER", [value](const std::string & text) { *value = Parse<T>(text); } });
  }
  else
  {
    return parser.add_option(option.name, *value, option.help)->type_name("FILE");
  }
}

int
Run(int argc, char ** argv, const Application & application)
{
  std::optional<Backend> backend;
  unsigned int           threads = 0;
  std::vector<Option>    options = application.options;
  options.push_back({ "--device",
                      AsChoice({ "auto", "cpu", "cuda", "opencl" },
                               [&](size_t index)
                               {
                                 backend = std::array<std::optional<Backend>, 4>{
                                   std::nullopt, Backend::Host, Backend::Cuda, Backend::OpenCL
                                 }[index];
                               }),
                      "Where to compute (default auto: the fastest for this job)" });
  options.push_back({ "--threads", &threads, "CPU threads (default: all)" });

  CLI::App parser(application.description, application.name);
  parser.set_version_flag("--version", OM_VERSION);
  for (const Option & option : options)
  {
    std::visit([&](const auto & target) { Add(parser, option, target)->required(option.presence == Option::Required); },
               option.target);
  }
  try
  {
    parser.parse(argc, parser.ensure_utf8(argv));
  }
  catch (const CLI::ParseError & error)
  {
    return parser.exit(error) == 0 ? 0 : 2;
  }

  if (threads > 0)
  {
    MultiThreaderBase::SetGlobalDefaultNumberOfThreads(threads);
    omp_set_num_threads(static_cast<int>(MultiThreaderBase::GetGlobalDefaultNumberOfThreads()));
  }
  application.run(backend);
  return 0;
}
} // namespace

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
  return { "LENGTH", [&length](const std::string & text) { length = ParseLength(text); } };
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
           } };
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
           } };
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
           } };
}

Parsed
AsChoice(const std::vector<std::string> & names, const std::function<void(size_t)> & choose)
{
  const std::string all = CLI::detail::join(names, "|");
  return { all,
           [=](const std::string & text)
           {
             const auto found = std::find(names.begin(), names.end(), text);
             if (found == names.end())
             {
               throw std::invalid_argument("\"" + text + "\" is not one of " + all);
             }
             choose(found - names.begin());
           } };
}

int
Main(int argc, char ** argv, const Application & application) noexcept
{
  const auto report = [&](const char * message, int status)
  {
    std::cerr << application.name << ": " << message << '\n';
    return status;
  };
  try
  {
    return Run(argc, argv, application);
  }
  catch (const UsageError & error)
  {
    return report(error.what(), 2);
  }
  catch (const ExceptionObject & error)
  {
    return report(error.GetDescription(), 1);
  }
  catch (const std::bad_alloc &)
  {
    return report("Out of memory.", 1);
  }
  catch (const std::exception & error)
  {
    return report(error.what(), 1);
  }
}
} // namespace itk::om
