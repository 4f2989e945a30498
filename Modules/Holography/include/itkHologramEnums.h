#ifndef itkHologramEnums_h
#define itkHologramEnums_h

#include "OpticalMetrologyExport.h"

#include <cstdint>
#include <ostream>

namespace itk
{
/** \class HologramEnums
 * \brief The choices that the hologram filters offer.
 * \ingroup OpticalMetrology
 */
class HologramEnums
{
public:
  /** What the hologram is taken to be outside its frame. */
  enum class Border : uint8_t
  {
    Mean,
    Edge,
    Periodic
  };

  enum class Method : uint8_t
  {
    Wavelet,
    AngularSpectrum
  };

  /** Which real image an angular-spectrum reconstruction makes of the field. */
  enum class Component : uint8_t
  {
    Amplitude,
    Phase
  };

  /** Ok, or the reason not to trust a particle's values. */
  enum class Status : uint8_t
  {
    Ok,
    Border,     ///< cut by the frame
    DepthLimit, ///< sharpest at or beyond an end of the depth range
    Unresolved, ///< smaller than the blur
    Overlap,    ///< its outline runs into another object
    Blurred     ///< no plane has it in focus
  };
};

// These write the names that the programs and tables use.
extern OpticalMetrology_EXPORT std::ostream &
                               operator<<(std::ostream & out, HologramEnums::Border value);
extern OpticalMetrology_EXPORT std::ostream &
                               operator<<(std::ostream & out, HologramEnums::Method value);
extern OpticalMetrology_EXPORT std::ostream &
                               operator<<(std::ostream & out, HologramEnums::Component value);
extern OpticalMetrology_EXPORT std::ostream &
                               operator<<(std::ostream & out, HologramEnums::Status value);
                               } // namespace itk

#endif
