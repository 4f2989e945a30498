#include "itkEdgeEnums.h"

#include <array>

namespace itk
{
std::ostream &
operator<<(std::ostream & out, EdgeEnums::Operator value)
{
  return out << std::array{ "scharr", "prewitt" }.at(static_cast<size_t>(value));
}

std::ostream &
operator<<(std::ostream & out, EdgeEnums::Response value)
{
  return out << std::array{ "magnitude", "sum", "maximum", "component" }.at(static_cast<size_t>(value));
}

std::ostream &
operator<<(std::ostream & out, EdgeEnums::Border value)
{
  return out << std::array{ "replicate", "mirror", "zero" }.at(static_cast<size_t>(value));
}

std::ostream &
operator<<(std::ostream & out, EdgeEnums::Thresholding value)
{
  return out << std::array{ "off", "fixed", "auto" }.at(static_cast<size_t>(value));
}

std::ostream &
operator<<(std::ostream & out, EdgeEnums::Below value)
{
  return out << std::array{ "zero", "gradient" }.at(static_cast<size_t>(value));
}
} // namespace itk
