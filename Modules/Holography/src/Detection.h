#ifndef Detection_h
#define Detection_h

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
  bool
  Holds(double pointX, double pointY, double margin) const
  {
    const double along = ((pointX - x) * cosine + (pointY - y) * sine) / (major + margin);
    const double across = ((pointY - y) * cosine - (pointX - x) * sine) / (minor + margin);
    return along * along + across * across <= 1;
  }
};

/** A candidate judged on its own. */
struct Detection
{
  Detection() = default;
  Detection(const SearchPlan & plan, const Candidate & candidate);

  /** Its size and status, which only the chosen ones need. */
  HologramParticle
  Measure(const SearchPlan & plan) const;

  /** Whether its edge peaks in depth, and does so without moving, as a real one does and a fringe does not. */
  bool
  ComesIntoFocus() const;

  const Candidate * source = nullptr;
  int               plane = 0;
  double            depth = 0;
  double            blur = 0;
  double            overNoise = 0; ///< its slope
  double            peaking = 0;   ///< the curvature of its slope against depth, relative to a perfect edge's
  double            falling = 0;   ///< likewise the fall toward the shoulders
  Footprint         footprint{};

  /** From 0 to 1 as its shadow on the sensor deepens. The hologram is then no longer linear in the particle: its
   * surround darkens, and its edge moves with depth. */
  double shadowing = 0;
};

/** The standard deviation of the whole blur of an outline, from that of the window. */
double
OutlineBlur(double blur);

/** At the far end of the range, where the blur is widest. */
double
SmallestResolvedDiameter(const SearchPlan & plan);
} // namespace itk::om

#endif
