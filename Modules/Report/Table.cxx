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
  // Rounding to a whole number of the last digit is several times faster, and a table has millions.
  static constexpr std::array<double, 23> powers{ 1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22 };
  if (const double size = std::abs(value); size >= 1e-8 && size < powers.at(digits) && digits <= 12)
  {
    int decimals = 0;
    while (size * powers[decimals] < powers[digits - 1])
    {
      ++decimals;
    }
    auto whole = static_cast<unsigned long long>(std::llrint(size * powers[decimals]));
    for (; decimals > 0 && whole % 10 == 0; --decimals)
    {
      whole /= 10;
    }
    char * first = text.end();
    for (int place = 0; place <= decimals || whole > 0; ++place, whole /= 10)
    {
      if (place == decimals && place > 0)
      {
        *--first = '.';
      }
      *--first = char('0' + whole % 10);
    }
    if (value < 0)
    {
      *--first = '-';
    }
    this->Add(std::string_view(first, text.end() - first));
    return;
  }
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
