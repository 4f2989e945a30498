#include "SearchPlan.h"

#include "Stream.h"

#include <complex>

namespace itk::om
{
namespace
{
/** Far from the sensor the blur grows, so unless their number is given the planes spread out with it. */
std::vector<double> DepthsInRange(const Optics & optics, const DepthRange & range)
{
  std::vector<double> depths = range.EvenDepths(optics);
  if (range.planes == 0 && depths.size() > 1)
  {
    for (depths = { range.minimum }; depths.back() < range.maximum;)
    {
      depths.push_back(depths.back() + optics.PlaneSpacing(depths.back()));
    }
    const double shrink = (range.maximum - range.minimum) / (depths.back() - range.minimum);
    for (double & depth : depths) { depth = range.minimum + (depth - range.minimum) * shrink; }
  }
  return depths;
}

/** The number of planes in two depths of focus, where a focused edge has lost some 40% of its steepness. */
int Reach(const Optics & optics, double depth, double spacing)
{
  return static_cast<int>(std::clamp<double>(std::round(2 * optics.DepthOfFocus(depth) / spacing), 1, MostReach));
}
} // namespace

SearchPlan::SearchPlan(const ParticleEngine::Job & request)
  : job(request), unit(std::max(job.optics.pitch[0], job.optics.pitch[1])), depths(DepthsInRange(job.optics, job.range))
{
  const Optics & optics = job.optics;
  const size_t inRange = depths.size();
  const auto guardSpacing = [&](size_t end, size_t inner) {
    return job.range.planes > 1 ? std::abs(depths[end] - depths[inner]) : optics.PlaneSpacing(depths[end]);
  };
  const double nearSpacing = guardSpacing(0, 1);
  const double farSpacing = guardSpacing(inRange - 1, inRange - 2);
  for (int guard = Reach(optics, depths.back(), farSpacing); guard > 0; --guard) { depths.push_back(depths.back() + farSpacing); }
  for (int guard = Reach(optics, depths.front(), nearSpacing); guard > 0 && optics.NyquistRadius(std::max(0.0, depths.front() - nearSpacing)) > unit; --guard)
  {
    depths.insert(depths.begin(), depths.front() - nearSpacing);
    ++firstInRange;
  }
  endInRange = firstInRange + static_cast<int>(inRange);

  const int planes = static_cast<int>(depths.size());
  window = { optics.size[0], optics.size[1], DivideUp<int>(optics.size[0], CellSize), DivideUp<int>(optics.size[1], CellSize), planes, 0,
             float(optics.pitch[0] / unit), float(optics.pitch[1] / unit), float(0.2 / job.sensitivity), float(1.3 / std::sqrt(job.sensitivity)) };
  for (int plane = 0; plane < planes; ++plane)
  {
    const int reach = Reach(optics, depths[plane], this->DepthAt(plane + 0.5) - this->DepthAt(plane - 0.5));
    const double shoulder = this->Defocus(depths[plane], ClampPlane(window, plane - reach)) / 2 + this->Defocus(depths[plane], ClampPlane(window, plane + reach)) / 2;
    infos.push_back({ float(optics.Blur(depths[plane]) / unit), reach, float(1 - 0.2 * (1 - shoulder)) });
  }
}

double SearchPlan::DepthAt(double plane) const
{
  const auto below = static_cast<size_t>(std::clamp(plane, 0.0, static_cast<double>(depths.size() - 2)));
  return depths[below] + (plane - static_cast<double>(below)) * (depths[below + 1] - depths[below]);
}

double SearchPlan::Defocus(double focus, int plane) const
{
  // Defocus multiplies a Gaussian blur's variance by 1 + i dz / (depth of focus).
  return (1.0 / std::sqrt(std::complex(1.0, (depths[plane] - focus) / job.optics.DepthOfFocus(focus)))).real();
}
} // namespace itk::om
