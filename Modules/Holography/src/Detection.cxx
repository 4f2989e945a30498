#include "Detection.h"

#include "BlurredDisc.h"
#include "itkMath.h"

#include <limits>

namespace itk::om
{
namespace
{
using Status = HologramEnums::Status;

using Math::pi;
constexpr double halfWidthAtHalfMaximum = 1.177; // of a Gaussian, in standard deviations

Footprint
FootprintOf(const Candidate & candidate, const Window & window)
{
  const double xx = double{ candidate.xx } * window.pixelX * window.pixelX;
  const double xy = double{ candidate.xy } * window.pixelX * window.pixelY;
  const double yy = double{ candidate.yy } * window.pixelY * window.pixelY;
  const double split = std::sqrt((xx - yy) * (xx - yy) + 4 * xy * xy);
  const double cosineOfTwice = split > 0 ? std::clamp((xx - yy) / split, -1.0, 1.0) : 1;
  return { double{ candidate.x } * window.pixelX,
           double{ candidate.y } * window.pixelY,
           std::sqrt(2 * std::max(xx + yy + split, 1e-6)),
           std::sqrt(2 * std::max(xx + yy - split, 1e-6)),
           std::sqrt((1 + cosineOfTwice) / 2),
           std::copysign(std::sqrt((1 - cosineOfTwice) / 2), xy) };
}

/** The share of a particle's windowed fringes that falls on the sensor. */
double
ShareOnSensor(const SearchPlan & plan, const Detection & detection)
{
  const Optics & optics = plan.job.optics;
  const double   width = std::sqrt(2) * plan.infos[detection.plane].fringeWidth;
  const auto     along = [&](double position, double length)
  { return (std::erf(position / width) + std::erf((length - position) / width)) / 2; };
  return along(detection.footprint.x, optics.size[0] * optics.pitch[0] / plan.unit) *
         along(detection.footprint.y, optics.size[1] * optics.pitch[1] / plan.unit);
}

Status
StatusOf(const SearchPlan & plan, const Detection & detection, bool resolved)
{
  const Candidate & candidate = *detection.source;
  const double      noiseInValues = candidate.noise * detection.blur;
  const double      nearest = plan.DepthAt(plan.firstInRange + 0.25);
  const double      farthest = plan.DepthAt(plan.endInRange - 1.25);
  if (candidate.cut)
  {
    return Status::Border;
  }
  if (detection.depth < nearest || detection.depth > farthest)
  {
    return Status::DepthLimit;
  }
  if (!detection.ComesIntoFocus() || detection.peaking < 0.33 - 0.7 * noiseInValues || detection.falling < 0.3)
  {
    return Status::Blurred;
  }
  // Part of its outline is another object's, or it lies in another's shadow.
  if (candidate.spread > 0.16 * candidate.slope + 0.25 * candidate.noise ||
      1 - candidate.surround >
        (0.12 + 0.5 * detection.shadowing) * (candidate.surround - candidate.interior) + noiseInValues)
  {
    return Status::Overlap;
  }
  return resolved ? Status::Ok : Status::Unresolved;
}
} // namespace

double
OutlineBlur(double blur)
{
  return std::sqrt(blur * blur + SamplingVariance());
}

Detection::Detection(const SearchPlan & plan, const Candidate & candidate)
  : source(&candidate)
  , plane(candidate.plane)
  , depth(plan.DepthAt(plane + double{ candidate.offset }))
  , blur(plan.infos[plane].blur)
  , overNoise(candidate.slope / candidate.noise)
  , footprint(FootprintOf(candidate, plan.window))
{
  const auto expectedFall = [&](int planes)
  {
    const auto at = [&](int other) { return plan.Defocus(plane, depth, ClampPlane(plan.window, other)); };
    return 1 - (at(plane - planes) + at(plane + planes)) / (2 * at(plane));
  };
  const double fresnelNumber = std::pow(footprint.minor * plan.unit, 2) / (plan.job.optics.wavelength * depth);
  shadowing = std::clamp(fresnelNumber - 0.25, 0.0, 1.0);
  peaking = candidate.curvature / candidate.slope / (2 * expectedFall(1));
  falling = (1 - candidate.shoulders / candidate.slope) / expectedFall(plan.infos[plane].reach);
}

bool
Detection::ComesIntoFocus() const
{
  const double movement = source->drift / (source->slope * blur);
  const double tolerance = 0.15 + 0.35 / overNoise;
  return peaking > 0.15 && movement > -tolerance - 0.3 * shadowing && movement < tolerance + 0.7 * shadowing;
}

double
SmallestResolvedDiameter(const SearchPlan & plan)
{
  return 2 * halfWidthAtHalfMaximum * plan.job.optics.Blur(plan.job.range.maximum);
}

HologramParticle
Detection::Measure(const SearchPlan & plan) const
{
  const Candidate & candidate = *source;
  const double      pixelArea = double{ plan.window.pixelX } * plan.window.pixelY;

  // The outline was traced at an estimate of the half level, and its chords cut a little from every convex shape.
  constexpr double chordLoss = 0.4;
  const double     growth = ((candidate.interior + candidate.surround) / 2 - candidate.level) / candidate.slope;
  const double     area = std::max(0.0, (candidate.area + chordLoss) * pixelArea + growth * candidate.perimeter);
  const double     outlineRadius = std::sqrt(area / pi);

  // Near the frame some fringes are lost, which widens the blur.
  const double sigma = OutlineBlur(blur / std::sqrt(ShareOnSensor(plan, *this)));
  const double radius = sigma * DiscRadius(outlineRadius / sigma);
  const bool   resolved = radius > halfWidthAtHalfMaximum * blur;
  const double correction =
    resolved ? radius - std::sqrt(candidate.area * pixelArea / pi) : std::numeric_limits<double>::quiet_NaN();

  HologramParticle particle;
  particle.Index[0] = candidate.x;
  particle.Index[1] = candidate.y;
  particle.Position[2] = depth;
  particle.Diameter = resolved ? 2 * radius * plan.unit : correction;
  particle.MajorAxis = 2 * (footprint.major + correction) * plan.unit;
  particle.MinorAxis = 2 * (footprint.minor + correction) * plan.unit;
  particle.Orientation = std::atan2(footprint.sine, footprint.cosine);
  particle.Contrast = candidate.surround - candidate.interior;
  particle.FocusScore = candidate.slope / (particle.Contrast * EdgeSlope(static_cast<float>(blur)));
  particle.Status = StatusOf(plan, *this, resolved);
  return particle;
}
} // namespace itk::om
