#ifndef itkSpeckleEnums_h
#define itkSpeckleEnums_h

#include "OpticalMetrologyExport.h"

#include <cstdint>
#include <ostream>

namespace itk
{
/** \class SpeckleEnums
 * \brief The choices that speckle correlation and strain offer.
 * \ingroup OpticalMetrology
 */
class SpeckleEnums
{
public:
  /** How each point finds its whole-pixel match. */
  enum class Search : uint8_t
  {
    Auto,
    Exhaustive,
    Cross,
    Genetic
  };

  /** Ok, or why a point has no displacement. These are the values of the status image. */
  enum class Status : uint8_t
  {
    Ok,
    Masked,    ///< outside the mask, or too little of its subset is inside
    OutOfView, ///< it leaves the moving image, or its subset does not fit the fixed one
    NoTexture, ///< flat, or stripes
    NoMatch,   ///< no correlation that chance could not explain
    Ambiguous, ///< another place matches about as well
    PoorFit,   ///< the shape function misses the motion, as across a crack
    Uncertain  ///< too noisy, or textured on one side only
  };

  /** With F the deformation gradient and U = sqrt(F'F). All three are zero under a rigid rotation. */
  enum class Strain : uint8_t
  {
    GreenLagrange, ///< (UU - I) / 2
    Engineering,   ///< U - I
    Hencky         ///< ln U
  };
};

// These write the names that the programs and tables use.
extern OpticalMetrology_EXPORT std::ostream &
                               operator<<(std::ostream & out, SpeckleEnums::Search value);
extern OpticalMetrology_EXPORT std::ostream &
                               operator<<(std::ostream & out, SpeckleEnums::Status value);
extern OpticalMetrology_EXPORT std::ostream &
                               operator<<(std::ostream & out, SpeckleEnums::Strain value);
                               } // namespace itk

#endif
