#ifndef Length_h
#define Length_h

#include <array>
#include <string>

namespace itk::om
{
// The programs work in millimetres, as ITK's files do. These throw std::invalid_argument.

/** A number and its unit, as in "632.8nm" or "0.6328 µm", in any locale. */
double
ParseLength(const std::string & text);

/** Two lengths around `separator`, or one that stands for both. */
std::array<double, 2>
ParseLengths(const std::string & text, char separator);
/** In seconds, and positive. */
double
ParseDuration(const std::string & text);
} // namespace itk::om

#endif
