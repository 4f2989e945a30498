#ifndef Table_h
#define Table_h

#include <functional>
#include <ostream>
#include <string>
#include <string_view>

namespace itk::om
{
/** Rows of CSV, in any locale. */
class Rows
{
public:
  /** With this many significant digits. NaN is "nan". */
  void
  Add(double value, int digits);

  /** Text with no comma, quote or line break. */
  void
  Add(std::string_view word);

  /** Any text. It stays text in a spreadsheet: one that would begin a formula gets an apostrophe before it. */
  void
  AddText(std::string_view text);

  void
  EndRow();

  const std::string &
  Text() const
  {
    return m_Text;
  }

private:
  std::string m_Text;
};

/** Writes the rows that addRow(index, rows) makes, in order. It is called from several threads. */
void
WriteRows(std::ostream & out, size_t count, const std::function<void(size_t, Rows &)> & addRow);
} // namespace itk::om

#endif
