#ifndef omLightPath_h
#define omLightPath_h

#include "omHologramOptics.h"

namespace itk::om
{
/** What lies between the light and the sensor, in the paraxial approximation. A hologram is then that of a plane wave
 * in the particles' medium alone, of particles that are magnified about the sensor's centre and lie at an apparent
 * depth. */
class OpticalMetrology_EXPORT LightPath
{
public:
  /** A thickness and a refractive index. */
  using Layer = std::array<double, 2>;

  LightPath() = default;

  /** `layers` lie between the sensor and the medium. `source` is the distance of a point source from the sensor, or 0
   * for a plane wave. Throws if a value is absurd. */
  LightPath(const std::vector<Layer> & layers, double refractiveIndex, double source);

  /** Depths count from the last layer into the medium. */
  double
  ApparentDepth(double depth) const;

  double
  TrueDepth(double apparent) const;

  double
  Magnification(double depth) const;

  /** Throws if the range reaches the source. */
  DepthRange
  Apparent(DepthRange range) const;

private:
  double m_Layers = 0;    ///< the thickness of the medium that would diffract as they do
  double m_Curvature = 0; ///< of the wave at the sensor
};
} // namespace itk::om

#endif
