#ifndef Text_h
#define Text_h

// Words and numbers as users read them.
#include "omError.h"

#include <string>
#include <string_view>

namespace itk::om
{
constexpr double micrometresPerMillimetre = 1000;
constexpr double cubicMillimetresPerCubicCentimetre = 1000;

/** As text in HTML or XML. */
std::string
Escaped(std::string_view text);

/** To four digits, in any locale. */
std::string
Rounded(double value);
} // namespace itk::om

#endif
