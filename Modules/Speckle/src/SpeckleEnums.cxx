#include "itkSpeckleEnums.h"

#include <array>

namespace itk
{
std::ostream &
operator<<(std::ostream & out, SpeckleEnums::Search value)
{
  return out << std::array{ "auto", "exhaustive", "cross", "genetic" }.at(static_cast<size_t>(value));
}

std::ostream &
operator<<(std::ostream & out, SpeckleEnums::Status value)
{
  return out << std::array{ "ok",       "masked",    "out_of_view", "no_texture",
                            "no_match", "ambiguous", "poor_fit",    "uncertain" }
                  .at(static_cast<size_t>(value));
}

std::ostream &
operator<<(std::ostream & out, SpeckleEnums::Strain value)
{
  return out << std::array{ "green", "engineering", "hencky" }.at(static_cast<size_t>(value));
}
} // namespace itk
