#ifndef ParticleSelection_h
#define ParticleSelection_h

#include "SearchPlan.h"

namespace itk::om
{
/** An ellipse in the kernels' units. */
struct Footprint
{
  double x;
  double y;
  double major; ///< half axes
  double minor;
  double cosine; ///< of the major axis's angle
  double sine;

  /** Whether the point lies within the ellipse grown by `margin`. */
  bool Holds(double pointX, double pointY, double margin) const
  {
    const double along = ((pointX - x) * cosine + (pointY - y) * sine) / (major + margin);
    const double across = ((pointY - y) * cosine - (pointX - x) * sine) / (minor + margin);
    return along * along + across * across <= 1;
  }
};

struct Detection
{
  HologramParticle particle;
  Footprint footprint;
  int plane;
};

/** Drops noise, repeats and the ghosts of other particles, and gives each of the rest its size and status. The result
 * does not depend on the candidates' order. */
std::vector<Detection> SelectParticles(const SearchPlan & plan, const std::vector<Candidate> & candidates);

/** `noise` holds the sums that MeasureCells left for each plane. */
double SmallestDetectableDiameter(const SearchPlan & plan, const std::vector<unsigned> & noise);
} // namespace itk::om

#endif
