#ifndef SearchPlan_h
#define SearchPlan_h

#include "kernels/Window.h"
#include "omParticleEngine.h"

namespace itk::om
{
/** The planes of a particle search. Guard planes on either side of the range tell a particle at its end from one
 * beyond it. */
struct SearchPlan
{
  explicit SearchPlan(const ParticleEngine::Job & request);

  /** At a fractional plane. */
  double
  DepthAt(double plane) const;

  /** The slope of an edge in `plane` relative to that at its focus, which lies close to the plane `near`. */
  double
  Defocus(int near, double focus, int plane) const;

  ParticleEngine::Job    job;
  double                 unit; ///< of the kernels' lengths
  std::vector<double>    depths;
  int                    firstInRange = 0;
  int                    endInRange = 0;
  std::vector<PlaneInfo> infos;
  std::vector<double>    depthsOfFocus; ///< for each plane
  Window                 window{};
};
} // namespace itk::om

#endif
