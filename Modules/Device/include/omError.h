#ifndef omError_h
#define omError_h

#include "itkMacro.h"

#include <locale>
#include <sstream>

namespace itk::om
{
/** Throws an itk::ExceptionObject whose description is the parts, streamed one after another. */
template <typename... TParts>
[[noreturn]] void
Fail(const TParts &... parts)
{
  std::ostringstream message;
  message.imbue(std::locale::classic());
  (message << ... << parts);
  throw ExceptionObject("OpticalMetrology", 0, message.str(), "");
}
} // namespace itk::om

#endif
