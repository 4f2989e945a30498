#include "Page.h"

#include <sstream>

namespace itk::om
{
Page::Page(std::ostream & out, const std::string & title)
  : m_Out(out)
{
  m_Out << R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 1160px; margin: 1.5em auto; padding: 0 1em }
h1 { font-size: 1.5em; overflow-wrap: anywhere } h2 { font-size: 1.15em; margin-top: 1.5em; border-bottom: 1px solid #ccd3dc }
table { border-collapse: collapse; display: inline-table; vertical-align: top; margin: 0 2.5em 1em 0 }
th, td { text-align: left; padding: .15em 1.2em .15em 0; overflow-wrap: anywhere } th { border-bottom: 1px solid #ccd3dc }
figure { display: inline-block; vertical-align: top; width: 560px; max-width: 100%; margin: 0 1em 1em 0 }
figcaption { color: #4a5565 } svg { width: 100%; font-size: 13px }
</style>
<title>)"
        << Escaped(title) << "</title></head><body>\n<h1>" << Escaped(title) << "</h1>\n";
}

void
Page::AddHeading(const std::string & text)
{
  m_Out << "<h2>" << Escaped(text) << "</h2>\n";
}

void
Page::AddParagraph(const std::string & text)
{
  m_Out << "<p>" << Escaped(text) << "</p>\n";
}

void
Page::AddTable(const std::vector<std::vector<std::string>> & rows)
{
  m_Out << "<table>";
  for (const auto & row : rows)
  {
    const char * tag = &row == rows.data() ? "th>" : "td>";
    m_Out << "<tr>";
    for (const std::string & cell : row)
    {
      m_Out << '<' << tag << Escaped(cell) << "</" << tag;
    }
    m_Out << "</tr>\n";
  }
  m_Out << "</table>\n";
}

void
Page::AddFigure(const std::string & svg, const std::string & caption)
{
  m_Out << "<figure>" << svg << "<figcaption>" << Escaped(caption) << "</figcaption></figure>";
}

void
Page::Finish(const std::string & settings)
{
  std::vector<std::vector<std::string>> rows{ { "Setting", "Value" } };
  std::istringstream                    lines(settings);
  for (std::string line; std::getline(lines, line);)
  {
    const size_t split = std::min(line.find(" = "), line.size());
    rows.push_back({ line.substr(0, split), line.substr(std::min(split + 3, line.size())) });
  }
  this->AddHeading("Settings");
  this->AddTable(rows);
  m_Out << "</body></html>\n";
}
} // namespace itk::om
