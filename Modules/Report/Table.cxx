#include "Table.h"

#include <array>
#include <charconv>
#include <cmath>
#include <iomanip>

namespace itk::om
{
void
Rows::Add(double value, int digits)
{
  std::array<char, 32> text{};
  // Adding 0 takes the sign from -0.
  const char * end = std::to_chars(text.begin(), text.end(), value + 0.0, std::chars_format::general, digits).ptr;
  this->Add(std::isnan(value) ? "nan" : std::string_view(text.data(), end - text.data()));
}

void
Rows::Add(std::string_view word)
{
  m_Text.append(word).push_back(',');
}

void
Rows::AddText(std::string_view text)
{
  std::ostringstream cell;
  const std::string  safe = (text.find_first_of("=+-@\t\r") == 0 ? "'" : "") + std::string(text);
  cell << std::quoted(safe, '"', '"');
  this->Add(safe.find_first_of(",\"\r\n") == std::string::npos ? safe : cell.str());
}

void
Rows::EndRow()
{
  m_Text.back() = '\n';
}

void
WriteRows(std::ostream & out, size_t count, const std::function<void(size_t, Rows &)> & addRow)
{
  constexpr std::ptrdiff_t atOnce = 1024;
#pragma omp parallel for ordered schedule(dynamic)
  for (std::ptrdiff_t first = 0; first < std::ptrdiff_t(count); first += atOnce)
  {
    Rows rows;
    for (size_t index = first; index < std::min<size_t>(first + atOnce, count); ++index)
    {
      addRow(index, rows);
      rows.EndRow();
    }
#pragma omp ordered
    out << rows.Text();
  }
}
} // namespace itk::om
