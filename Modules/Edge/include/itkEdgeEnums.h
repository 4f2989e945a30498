#ifndef itkEdgeEnums_h
#define itkEdgeEnums_h

#include "OpticalMetrologyExport.h"

#include <cstdint>
#include <ostream>

namespace itk
{
/** \class EdgeEnums
 * \brief The choices that the edge filters offer.
 * \ingroup OpticalMetrology
 */
class EdgeEnums
{
public:
  enum class Operator : uint8_t
  {
    Scharr,
    Prewitt
  };

  /** How the responses along the directions become one value. */
  enum class Response : uint8_t
  {
    Magnitude, ///< the root of the sum of squares
    Sum,       ///< of the absolute values
    Maximum,   ///< of the absolute values
    Component  ///< one of them, with its sign
  };

  enum class Border : uint8_t
  {
    Replicate,
    Mirror, ///< about the outermost pixel, which is not repeated
    Zero
  };

  enum class Thresholding : uint8_t
  {
    Off,
    Fixed,
    Automatic
  };

  /** What a pixel at or below the threshold becomes. */
  enum class Below : uint8_t
  {
    Zero,
    Gradient
  };
};

// These write the names that the programs use.
extern OpticalMetrology_EXPORT std::ostream &
                               operator<<(std::ostream & out, EdgeEnums::Operator value);
extern OpticalMetrology_EXPORT std::ostream &
                               operator<<(std::ostream & out, EdgeEnums::Response value);
extern OpticalMetrology_EXPORT std::ostream &
                               operator<<(std::ostream & out, EdgeEnums::Border value);
extern OpticalMetrology_EXPORT std::ostream &
                               operator<<(std::ostream & out, EdgeEnums::Thresholding value);
extern OpticalMetrology_EXPORT std::ostream &
                               operator<<(std::ostream & out, EdgeEnums::Below value);
                               } // namespace itk

#endif
