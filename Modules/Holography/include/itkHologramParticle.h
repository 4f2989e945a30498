#ifndef itkHologramParticle_h
#define itkHologramParticle_h

#include "itkContinuousIndex.h"
#include "itkHologramEnums.h"

#include <array>

namespace itk
{
/** \struct HologramParticle
 * \brief One particle. Lengths are in the unit of the hologram's spacing; what could not be measured is NaN.
 * \ingroup OpticalMetrology
 */
struct HologramParticle
{
  /** The centroid as a point of the stack: x and y in the hologram's physical space, then the depth. */
  Point<double, 3> Position{};

  /** The centroid in pixels. */
  ContinuousIndex<double, 2> Index{};

  /** Of the circle with the same area. */
  double Diameter{};

  /** The full axes of the ellipse with the same second moments. */
  double MajorAxis{};
  double MinorAxis{};

  /** The major axis's angle in radians, from the image's first axis toward its second. */
  double Orientation{};

  /** How much darker than its surround it is: near 1 if it is opaque and resolved. */
  double Contrast{};

  /** The steepness of its edge, relative to a perfectly focused edge of the same contrast. */
  double FocusScore{};

  HologramEnums::Status Status{ HologramEnums::Status::Ok };
};

/** The width and height of the field at the nearest depth, the same at the farthest, and the distance between them. */
using HologramSampleVolume = std::array<double, 5>;

/** \struct TrackPoint
 * \brief A particle in one frame of its track.
 * \ingroup OpticalMetrology
 */
struct TrackPoint
{
  SizeValueType     Track{};
  unsigned int      Frame{};
  Point<double, 3>  Position{};
  double            Diameter{};
  Vector<double, 3> Velocity{}; ///< since the track's last point
};
} // namespace itk

#endif
