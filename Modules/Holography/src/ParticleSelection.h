#ifndef ParticleSelection_h
#define ParticleSelection_h

#include "Detection.h"

namespace itk::om
{
struct Selection
{
  std::vector<Detection> detections; ///< by row; they point into the candidates
  double                 threshold;  ///< on the slope over the noise, where the typical particle is
};

/** Drops repeats, the ghosts of other particles, and noise. The result does not depend on the candidates' order. */
Selection
SelectParticles(const SearchPlan & plan, const std::vector<Candidate> & candidates, int threads);

/** `tiles` is the noise in the last plane. */
double
SmallestDetectableDiameter(const SearchPlan & plan, double threshold, std::vector<float> tiles);
} // namespace itk::om

#endif
