#include "SlicerXml.h"

#include "Text.h"
#include "omConfiguration.h"

namespace itk::om
{
namespace
{
std::string
Element(const std::string & tag, const std::string & text)
{
  return '<' + tag + '>' + Escaped(text) + "</" + tag + '>';
}

/** `opening` is the tag with its attributes. */
void
WriteParameter(std::ostream &      out,
               const std::string & opening,
               const std::string & name,
               const std::string & help,
               const std::string & rest)
{
  std::string label = name;
  std::ranges::replace(label, '_', ' ');
  label[0] = std::toupper(label[0], std::locale::classic());
  out << "    <" << opening << '>' << Element("name", name) << Element("label", label) << Element("description", help)
      << rest << "</" << opening.substr(0, opening.find(' ')) << ">\n";
}

std::string
OpeningOf(const Option & option)
{
  if (const auto * file = std::get_if<File>(&option.target))
  {
    return std::array{ "image",
                       R"(image type="label")",
                       R"(table fileExtensions=".csv")",
                       "image",
                       R"(table fileExtensions=".csv")",
                       R"(pointfile fileExtensions=".fcsv" coordinateSystem="lps")",
                       R"(transform type="nonlinear" fileExtensions=".nrrd")",
                       R"(image type="vector")",
                       R"(file fileExtensions=".html")" }
      .at(file->kind);
  }
  if (const auto * parsed = std::get_if<Parsed>(&option.target))
  {
    return parsed->choices.empty() ? "string" : "string-enumeration";
  }
  return std::array{ "boolean", "double", "integer" }.at(option.target.index());
}
} // namespace

void
WriteSlicerXml(const Application & application, std::ostream & out)
{
  out << "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<executable>\n  " << Element("category", "Optical Metrology")
      << Element("title", application.name) << Element("description", application.description)
      << Element("version", OM_VERSION) << Element("license", "Apache-2.0")
      << Element("contributor", "ITKOpticalMetrology") << '\n';
  int positions = 0;
  for (const bool files : { true, false })
  {
    out << "  <parameters>" << Element("label", files ? "Inputs and outputs" : "Settings")
        << Element("description", files ? "What is read and written" : "How it is computed") << '\n';
    for (const Option & option : application.options)
    {
      const auto * file = std::get_if<File>(&option.target);
      if (files != (file != nullptr))
      {
        continue;
      }
      std::string rest = option.IsPositional() ? Element("index", std::to_string(positions++))
                                               : Element("longflag", option.Identifier());
      rest += file                    ? Element("channel", file->kind < File::OutputImage ? "input" : "output")
              : option.Show().empty() ? ""
                                      : Element("default", option.Show());
      if (const auto * parsed = std::get_if<Parsed>(&option.target))
      {
        for (const std::string & choice : parsed->choices)
        {
          rest += Element("element", choice);
        }
      }
      WriteParameter(out, OpeningOf(option), option.Identifier(), option.help, rest);
    }
    if (!files)
    {
      WriteParameter(out,
                     R"(boolean hidden="true")",
                     xmlProgressFlag,
                     "Report progress",
                     Element("longflag", xmlProgressFlag) + Element("default", "true"));
    }
    out << "  </parameters>\n";
  }
  if (!application.results.empty())
  {
    out << "  <parameters>" << Element("label", "Results") << Element("description", "Of the last run") << '\n';
    for (const auto & [name, help] : application.results)
    {
      WriteParameter(out, "double", name, help, Element("channel", "output") + Element("default", "0"));
    }
    out << "  </parameters>\n";
  }
  out << "</executable>\n";
}
} // namespace itk::om
