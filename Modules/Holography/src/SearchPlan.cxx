#include "SearchPlan.h"

#include "Stream.h"
#include "itkMath.h"

namespace itk::om
{
namespace
{
using Math::pi;
constexpr double leastContrast = 0.2;
constexpr double leastSeedOverNoise = 1.2;
constexpr double leastFall = 0.24; // of the slope toward the shoulders, as a share of a perfect edge's

/** Far from the sensor the blur grows, so unless their number is given the planes spread out with it. */
std::vector<double>
DepthsInRange(const Optics & optics, const DepthRange & range)
{
  std::vector<double> depths = range.EvenDepths(optics);
  if (range.planes == 0 && depths.size() > 1)
  {
    for (depths = { range.minimum }; depths.back() < range.maximum;)
    {
      depths.push_back(depths.back() + optics.PlaneSpacing(depths.back()));
    }
    const double shrink = (range.maximum - range.minimum) / (depths.back() - range.minimum);
    for (double & depth : depths)
    {
      depth = range.minimum + (depth - range.minimum) * shrink;
    }
  }
  return depths;
}

/** The number of planes in two depths of focus, where a focused edge has lost some 40% of its steepness. */
int
Reach(const Optics & optics, double depth, double spacing)
{
  return static_cast<int>(std::clamp<double>(std::round(2 * optics.DepthOfFocus(depth) / spacing), 1, MostReach));
}
} // namespace

SearchPlan::SearchPlan(const ParticleEngine::Job & request)
  : job(request)
  , unit(std::max(job.optics.pitch[0], job.optics.pitch[1]))
  , depths(DepthsInRange(job.optics, job.range))
{
  const Optics & optics = job.optics;
  const size_t   inRange = depths.size();
  const auto     guardSpacing = [&](size_t end, size_t inner)
  { return job.range.planes > 1 ? std::abs(depths[end] - depths[inner]) : optics.PlaneSpacing(depths[end]); };
  const double nearSpacing = guardSpacing(0, 1);
  const double farSpacing = guardSpacing(inRange - 1, inRange - 2);
  // Twice the reach also sees the particles whose spots and rings lie just inside the range.
  const int reaches = job.range.planes == 0 ? 2 : 1;
  for (int guard = reaches * Reach(optics, depths.back(), farSpacing); guard > 0; --guard)
  {
    depths.push_back(depths.back() + farSpacing);
  }
  for (int guard = reaches * Reach(optics, depths.front(), nearSpacing);
       guard > 0 && optics.NyquistRadius(std::max(0.0, depths.front() - nearSpacing)) > unit;
       --guard)
  {
    depths.insert(depths.begin(), depths.front() - nearSpacing);
    ++firstInRange;
  }
  endInRange = firstInRange + static_cast<int>(inRange);

  const int planes = static_cast<int>(depths.size());
  window = { optics.size[0],
             optics.size[1],
             DivideUp<int>(optics.size[0], CellSize),
             DivideUp<int>(optics.size[1], CellSize),
             DivideUp(optics.size[0], CellSize * TileSize),
             DivideUp(optics.size[1], CellSize * TileSize),
             planes,
             0,
             float(optics.pitch[0] / unit),
             float(optics.pitch[1] / unit),
             float(leastContrast / job.sensitivity),
             float(leastSeedOverNoise / std::sqrt(job.sensitivity)) };
  for (int plane = 0; plane < planes; ++plane)
  {
    const int reach = Reach(optics, depths[plane], this->DepthAt(plane + 0.5) - this->DepthAt(plane - 0.5));
    depthsOfFocus.push_back(optics.DepthOfFocus(depths[plane]));
    const double blur = optics.Blur(depths[plane]);
    const double fringeWidth = optics.wavelength * depths[plane] / (2 * pi * blur);
    PlaneInfo &  info = infos.emplace_back(PlaneInfo{ float(blur / unit), float(fringeWidth / unit), reach, 0, 0 });
    info.leastSlope = 1.25f * window.leastContrast * EdgeSlope(info.blur); // a point's, which is steeper than an edge's
    const auto fall = [&](int other) { return 1 - this->Defocus(plane, depths[plane], ClampPlane(window, other)); };
    info.mostShoulder = float(1 - leastFall * (fall(plane - reach) + fall(plane + reach)) / 2);
  }
}

double
SearchPlan::DepthAt(double plane) const
{
  const auto below = static_cast<size_t>(std::clamp(plane, 0.0, static_cast<double>(depths.size() - 2)));
  return depths[below] + (plane - static_cast<double>(below)) * (depths[below + 1] - depths[below]);
}

double
SearchPlan::Defocus(int near, double focus, int plane) const
{
  // Defocus multiplies the variance of the window's blur by 1 + i dz / (depth of focus); sampling adds to it.
  const double variance = double{ infos[near].blur } * infos[near].blur;
  const double defocus = variance / (variance + SamplingVariance()) * (depths[plane] - focus) / depthsOfFocus[near];
  const double norm = std::sqrt(1 + defocus * defocus);
  return std::sqrt((1 + norm) / 2) / norm; // Re (1 + i defocus)^(-1/2)
}
} // namespace itk::om
