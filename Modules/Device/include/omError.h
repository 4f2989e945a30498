#ifndef omError_h
#define omError_h

#include "itkMacro.h"

#include <locale>
#include <sstream>

namespace itk::om
{
/** The parts one after another, in any locale. */
template <typename... TParts>
std::string
ToText(const TParts &... parts)
{
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

/** Throws an itk::ExceptionObject whose description is the parts, streamed one after another. */
template <typename... TParts>
[[noreturn]] void
Fail(const TParts &... parts)
{
  throw ExceptionObject("OpticalMetrology", 0, ToText(parts...), "");
}
} // namespace itk::om

#endif
