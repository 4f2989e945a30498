#include "CommandLine.h"

#include "DeviceChoice.h"
#include "OutputFile.h"
#include "ProgressBar.h"
#include "SlicerXml.h"
#include "itkMultiThreaderBase.h"
#include "omConfiguration.h"

#include <CLI/CLI.hpp>
#include <omp.h>

namespace itk::om
{
namespace
{
template <typename... TCases>
struct Cases : TCases...
{
  using TCases::operator()...;
};
template <typename... TCases>
Cases(TCases...) -> Cases<TCases...>;

void
Add(CLI::App & parser, const Option & option)
{
  const std::string other = "--" + option.Identifier();
  const std::string names = option.IsPositional() || other == option.name ? option.name : option.name + ',' + other;
  const auto        addParsed = [&](const Parsed & value)
  {
    const auto parse = [&option, value](const std::string & text)
    {
      try
      {
        // Slicer passes every flag, and an unset one as empty.
        if (!text.empty() || option.presence == Option::Required)
        {
          value.parse(text);
        }
      }
      catch (const std::invalid_argument & error)
      {
        throw CLI::ValidationError(option.name, error.what());
      }
    };
    return parser.add_option_function<std::string>(names, parse, option.help)->type_name(value.placeholder);
  };
  // CLI11 would read 040 as octal.
  std::visit(
    Cases{ [&](bool * flag) { return parser.add_flag(names, *flag, option.help); },
           [&](double * number)
           { return addParsed({ "NUMBER", [number](const auto & text) { *number = ParseNumber(text); }, {} }); },
           [&](unsigned int * count)
           { return addParsed({ "N", [count](const auto & text) { *count = ParseCount(text); }, {} }); },
           [&](const File & file)
           {
             return std::visit([&](auto * target)
                               { return parser.add_option(names, *target, option.help)->type_name("FILE"); },
                               file.names);
           },
           addParsed },
    option.target)
    ->required(option.presence == Option::Required);
}

int
Run(int argc, char ** argv, Application application)
{
  Invocation   invocation;
  unsigned int threads = 0;
  application.options.push_back(
    { "--device",
      AsChoice(
        { "auto", NameOf(Backend::Host), NameOf(Backend::Cuda), NameOf(Backend::OpenCL) },
        [&](size_t index) { invocation.backend = index == 0 ? std::nullopt : std::optional(Backend(index - 1)); },
        [&] { return invocation.backend ? size_t(*invocation.backend) + 1 : 0; }),
      "Where to compute (default auto: the fastest for this job)",
      Option::Incidental });
  application.options.push_back({ "--threads", &threads, "CPU threads (default 0: all)", Option::Incidental });

  CLI::App parser(application.description, application.name);
  parser.set_version_flag("--version", OM_VERSION);
  parser
    .add_flag_callback(
      "--xml",
      [&]
      {
        WriteSlicerXml(application, std::cout);
        throw CLI::Success();
      },
      "Describe this program to 3D Slicer")
    ->trigger_on_parse();
  bool        xmlProgress = false;
  std::string returnFile;
  parser.add_flag(std::string("--") + xmlProgressFlag, xmlProgress)->group("");
  parser.add_option("--returnparameterfile", returnFile)->group("");
  for (const Option & option : application.options)
  {
    Add(parser, option);
  }
  argv = parser.ensure_utf8(argv);
  std::vector<std::string> reversed;
  for (int i = argc - 1; i > 0; --i)
  {
    // CLI11 would take a folder named [run 1] for a list.
    const std::string word = argv[i];
    reversed.push_back(word.size() > 1 && word.front() == '[' && word.back() == ']' ? "./" + word : word);
  }
  try
  {
    parser.parse(reversed);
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
  invocation.settings = "program = " + application.name + "\nversion = " OM_VERSION "\n";
  for (const Option & option : application.options)
  {
    if (std::string value = option.Show(); !value.empty() && option.presence != Option::Incidental)
    {
      std::ranges::replace(value, '\n', ' ');
      invocation.settings += option.Identifier() + " = " + value + '\n';
    }
  }
  auto returns = OutputIfNamed(returnFile);
  {
    const SlicerProgress progress(application.name, xmlProgress || returns);
    application.run(invocation);
  }
  if (returns)
  {
    std::ostream & text = returns->Text();
    for (const auto & [name, value] : invocation.results)
    {
      text << name << " = " << ShowNumber(value) << '\n';
    }
    returns->Commit();
  }
  if (!std::cout.flush())
  {
    throw std::runtime_error("Cannot write to standard output.");
  }
  return invocation.status;
}
} // namespace

std::string
Option::Identifier() const
{
  std::string identifier = CLI::detail::to_lower(name.substr(name.find_first_not_of('-')));
  std::ranges::replace(identifier, '-', '_');
  return identifier;
}

std::string
Option::Show() const
{
  const Cases showNames{ [](const std::string * one) { return *one; },
                         [](const std::vector<std::string> * many)
                         {
                           return many->size() > 3
                                    ? many->front() + " and " + std::to_string(many->size() - 1) + " more"
                                    : CLI::detail::join(*many, ", ");
                         } };
  return std::visit(Cases{ [](bool * flag) { return std::string(*flag ? "true" : "false"); },
                           [](double * number) { return ShowNumber(*number); },
                           [](unsigned int * count) { return std::to_string(*count); },
                           [&](const File & file) { return std::visit(showNames, file.names); },
                           [](const Parsed & value) { return value.show(); } },
                    target);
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
