#include "itkHologramEnums.h"

#include <array>

namespace itk
{
std::ostream &
operator<<(std::ostream & out, HologramEnums::Border value)
{
  return out << std::array{ "mean", "edge", "periodic" }.at(static_cast<size_t>(value));
}

std::ostream &
operator<<(std::ostream & out, HologramEnums::Method value)
{
  return out << std::array{ "wavelet", "angular-spectrum" }.at(static_cast<size_t>(value));
}

std::ostream &
operator<<(std::ostream & out, HologramEnums::Component value)
{
  return out << std::array{ "amplitude", "phase" }.at(static_cast<size_t>(value));
}

std::ostream &
operator<<(std::ostream & out, HologramEnums::Status value)
{
  return out << std::array{ "ok", "border", "depth_limit", "unresolved", "overlap", "blurred" }.at(
           static_cast<size_t>(value));
}
} // namespace itk
