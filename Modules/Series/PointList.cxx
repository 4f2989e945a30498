#include "PointList.h"

#include "omError.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <optional>

namespace itk::om
{
namespace
{
using Cells = std::vector<std::string>;

/** The rows, without quotes, blanks around the cells, or empty cells at the end. */
std::vector<Cells>
Split(std::string_view text, char separator)
{
  std::vector<Cells> rows(1, Cells(1));
  bool               quoted = false;
  for (size_t at = 0; at < text.size(); ++at)
  {
    const char letter = text[at];
    if (quoted && text.substr(at, 2) == "\"\"")
    {
      rows.back().back() += text[at++];
    }
    // Within a cell, as in 2" hole, a quote is text.
    else if (letter == '"' && (quoted || rows.back().back().find_first_not_of(' ') == std::string::npos))
    {
      quoted = !quoted;
    }
    else if (quoted || (letter != separator && letter != '\n' && letter != '\r'))
    {
      rows.back().back() += letter;
    }
    else if (letter == separator)
    {
      rows.back().emplace_back();
    }
    else if (text.substr(at, 2) != "\r\n")
    {
      rows.emplace_back(1);
    }
  }
  for (Cells & row : rows)
  {
    for (std::string & cell : row)
    {
      cell.erase(cell.find_last_not_of(' ') + 1).erase(0, cell.find_first_not_of(' '));
    }
    while (!row.empty() && row.back().empty())
    {
      row.pop_back();
    }
  }
  return rows;
}

/** With a decimal point or comma. */
std::optional<double>
NumberIn(std::string cell)
{
  std::ranges::replace(cell, ',', '.');
  double     value = 0;
  const auto result = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  return result.ec == std::errc() && *result.ptr == '\0' && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/** 1,234 or 1.234 */
bool
MayGroupThousands(const std::string & cell)
{
  const size_t mark = cell.find_first_of(",.");
  return mark >= 1 && mark <= 3 && cell.size() == mark + 4 && cell[0] != '0';
}
} // namespace

std::vector<std::array<double, 3>>
ReadPointList(const std::string & path, unsigned int dimension)
{
  std::ifstream      file(path, std::ios::binary);
  std::ostringstream contents;
  if (!(contents << file.rdbuf()))
  {
    Fail("Cannot read the points in ", path, ": it is missing or empty.");
  }
  std::string text = contents.str();
  if (text.contains('\0'))
  {
    Fail("Cannot read the points in ", path, ": it is a workbook, or UTF-16. Save it as CSV in UTF-8.");
  }
  text.erase(0, text.starts_with("\xef\xbb\xbf") ? 3 : 0);
  const std::string_view firstLine =
    std::string_view(text).substr(0, text.find_first_of("\r\n", text.find_first_not_of("\r\n")));
  const size_t marked = firstLine.find_first_of(";\t");
  const char   separator = marked == std::string::npos ? ',' : firstLine[marked];
  const auto   rows = Split(text, separator);

  std::vector<std::array<double, 3>> points;
  std::array<size_t, 3>              columns{ 0, 1, 2 };
  size_t                             width = 0;
  std::string                        doubtful; // a number that is another if its mark groups thousands
  std::string                        marks;    // that are certainly decimal
  for (size_t line = 0; line < rows.size(); ++line)
  {
    const Cells & row = rows[line];
    const auto    refuse = [&](const auto &... parts)
    { Fail("Cannot read the points in ", path, ", line ", line + 1, ": ", parts...); };
    if (row.empty())
    {
      continue;
    }
    if (width == 0 && !NumberIn(row.front()))
    {
      width = row.size();
      for (unsigned int axis = 0; axis < dimension; ++axis)
      {
        const auto named = [axis](const std::string & cell)
        { return cell.size() == 1 && (cell[0] | 0x20) == "xyz"[axis]; };
        if (std::ranges::count_if(row, named) != 1)
        {
          refuse("exactly one column must have the name ", "xyz"[axis], ".");
        }
        columns[axis] = std::ranges::find_if(row, named) - row.begin();
      }
      continue;
    }
    width = width == 0 ? dimension : width;
    if (row.size() > width)
    {
      refuse("it has ",
             row.size(),
             " cells instead of ",
             width,
             ". Name the columns, and with decimal commas put semicolons between them.");
    }
    auto & point = points.emplace_back();
    for (unsigned int axis = 0; axis < dimension; ++axis)
    {
      const std::string cell = columns[axis] < row.size() ? row[columns[axis]] : "";
      const auto        value = NumberIn(cell);
      if (!value)
      {
        refuse("xyz"[axis], " is \"", cell, "\", which is not a plain number.");
      }
      point[axis] = value.value_or(0);
      if (const size_t mark = cell.find_first_of(",."); mark != std::string::npos)
      {
        const bool certain = !MayGroupThousands(cell) || (separator == ',' && cell[mark] == '.');
        marks += certain && !marks.contains(cell[mark]) ? cell.substr(mark, 1) : "";
        doubtful += !certain && !doubtful.contains(cell[mark]) ? " " + cell : "";
      }
    }
  }
  if (points.empty())
  {
    Fail("Cannot read the points in ", path, ": it has none.");
  }
  for (const char mark : { ',', '.' })
  {
    if (doubtful.contains(mark) && !marks.contains(mark))
    {
      Fail("Cannot read the points in ", path, ": in", doubtful, " the mark may be decimal, or group thousands.");
    }
  }
  return points;
}
} // namespace itk::om
