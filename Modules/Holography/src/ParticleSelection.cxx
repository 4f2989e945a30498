#include "ParticleSelection.h"

#include "BlurredDisc.h"
#include "Stream.h"

#include <numeric>
#include <tuple>

namespace itk::om
{
namespace
{
template <typename T>
T Median(std::vector<T> values)
{
  const auto middle = values.begin() + values.size() / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/** Descending, with ties in an order that no schedule changes. */
template <typename TKey>
void SortBy(std::vector<Detection> & detections, const TKey & key)
{
  std::vector<std::tuple<double, int, int, size_t>> order;
  order.reserve(detections.size());
  for (const Detection & detection : detections)
  {
    order.emplace_back(-key(detection), detection.source->seed.pixel, detection.source->seed.plane, order.size());
  }
  std::sort(order.begin(), order.end());
  std::vector<Detection> sorted;
  sorted.reserve(detections.size());
  for (const auto & entry : order) { sorted.push_back(detections[std::get<3>(entry)]); }
  detections = std::move(sorted);
}

constexpr double farthestCone = 12; // in blurs: beyond it a particle's fringes are too faint to matter

/** Whether `other` is the particle again, or what the particle looks like out of focus. */
bool Explains(const SearchPlan & plan, const Detection & particle, const Detection & other)
{
  const Footprint & own = particle.footprint;
  const double depthOfFocus = plan.depthsOfFocus[particle.plane];
  const double apart = std::abs(other.depth - particle.depth) / depthOfFocus;
  const auto holdsOther = [&](double margin) { return own.Holds(other.footprint.x, other.footprint.y, margin); };
  if (apart < 4 && (holdsOther(particle.blur / 2) || other.footprint.Holds(own.x, own.y, particle.blur / 2))) { return true; }
  if (!holdsOther(particle.blur * std::min(1 + std::sqrt(apart), farthestCone))) { return false; }

  // Within width^2 / wavelength the waves from its edge meet on its axis, in spots as dark as a particle.
  const double nearField = std::pow(2 * own.minor * plan.unit, 2) / plan.job.optics.wavelength / depthOfFocus;
  if (apart < 0.6 * nearField + 4 && holdsOther(particle.blur - 0.4 * own.minor)) { return true; }
  const double fading = apart / std::max(3.0, nearField / 4);
  return other.source->slope * std::sqrt(1 + fading * fading) < 0.78 * particle.source->slope;
}

/** Keeps, from the most particle-like on, those that no kept one explains. */
std::vector<Detection> DropGhosts(const SearchPlan & plan, std::vector<Detection> detections)
{
  SortBy(detections, [](const Detection & detection) {
    const Candidate & candidate = *detection.source;
    const double likeness = std::sqrt(std::clamp(detection.peaking, 0.0, 1.0) * std::sqrt(candidate.perimeter)) * std::clamp(candidate.surround, 0.0f, 1.0f);
    return candidate.slope * likeness * (detection.ComesIntoFocus() ? 1 : 0.1);
  });

  // Each kept particle is listed in the squares that its cone touches.
  constexpr int side = 32;
  const int columns = DivideUp(plan.window.width, side);
  const int rows = DivideUp(plan.window.height, side);
  const auto square = [](double position, int count) { return static_cast<int>(std::clamp(position / side, 0.0, count - 1.0)); };
  std::vector<int> heads(size_t(columns) * rows, -1);
  std::vector<std::pair<int, int>> links; // a particle, and the next link
  std::vector<Detection> kept;
  for (const Detection & detection : detections)
  {
    const Footprint & at = detection.footprint;
    int link = heads[square(at.y, rows) * columns + square(at.x, columns)];
    while (link >= 0 && !Explains(plan, kept[links[link].first], detection)) { link = links[link].second; }
    if (link >= 0) { continue; }
    const double reach = at.major + farthestCone * detection.blur;
    for (int row = square(at.y - reach, rows); row <= square(at.y + reach, rows); ++row)
    {
      for (int column = square(at.x - reach, columns); column <= square(at.x + reach, columns); ++column)
      {
        int & head = heads[row * columns + column];
        links.emplace_back(static_cast<int>(kept.size()), head);
        head = static_cast<int>(links.size()) - 1;
      }
    }
    kept.push_back(detection);
  }
  return kept;
}

/** Thresholds on the slope over the noise, from how often noise alone passes them.
 *
 * In a volume of one blur squared by one depth of focus, Gaussian noise makes a candidate above t with the probability
 * 0.006 exp(-t^2 / 0.18); t grows slowly with the blur. The constants were fitted to white and to smooth noise. */
class NoiseModel
{
public:
  explicit NoiseModel(const SearchPlan & plan) : m_Plan(plan)
  {
    for (int plane = plan.firstInRange; plane < plan.endInRange; ++plane)
    {
      m_Volume += this->Area(plane) * (plan.DepthAt(plane + 0.5) - plan.DepthAt(plane - 0.5)) / plan.depthsOfFocus[plane];
    }
  }

  static constexpr double slabThickness = 2.5; // in depths of focus

  /** For a candidate with `stronger` ones in its slab. Alone, it must be unlikely anywhere in the volume. Among many it
   * is enough that few of the slab's are false, as in Benjamini and Hochberg's rule for the false discovery rate. */
  double Threshold(int plane, int stronger) const
  {
    constexpr double falseInVolume = 0.02;
    constexpr double falseShareInSlab = 0.05;
    const double probability = std::max(falseInVolume / m_Volume, falseShareInSlab * (stronger - 2) / (this->Area(plane) * slabThickness));
    const double growth = std::min(1.6, std::pow(m_Plan.infos[plane].blur, 0.18));
    return growth * std::sqrt(0.18 * std::max(1.0, std::log(0.006 / probability)) / m_Plan.job.sensitivity);
  }

private:
  double Area(int plane) const
  {
    const Window & window = m_Plan.window;
    return 1.0 * window.width * window.pixelX * window.height * window.pixelY / std::pow(m_Plan.infos[plane].blur, 2);
  }

  const SearchPlan & m_Plan;
  double m_Volume = 0;
};

Selection DropNoise(const SearchPlan & plan, std::vector<Detection> detections)
{
  SortBy(detections, [](const Detection & detection) { return detection.overNoise; });
  const NoiseModel model(plan);
  std::vector<int> inPlane(plan.depths.size());
  const auto inSlab = [&](int plane) {
    const double half = NoiseModel::slabThickness / 2 * plan.depthsOfFocus[plane];
    const auto index = [&](double depth) { return std::lower_bound(plan.depths.begin(), plan.depths.end(), depth) - plan.depths.begin(); };
    return std::accumulate(inPlane.begin() + index(plan.depths[plane] - half), inPlane.begin() + index(plan.depths[plane] + half), 0);
  };

  std::vector<Detection> kept;
  for (const Detection & detection : detections)
  {
    if (detection.overNoise > model.Threshold(detection.plane, inSlab(detection.plane)))
    {
      kept.push_back(detection);
      ++inPlane[detection.plane];
    }
  }
  std::vector<int> crowds(kept.size());
  std::transform(kept.begin(), kept.end(), crowds.begin(), [&](const Detection & detection) { return inSlab(detection.plane); });
  return { std::move(kept), model.Threshold(plan.endInRange - 1, crowds.empty() ? 0 : Median(crowds)) };
}
} // namespace

Selection SelectParticles(const SearchPlan & plan, const std::vector<Candidate> & candidates)
{
  constexpr double undeniable = 4; // over the noise: such an object is listed even if it never comes into focus
  std::vector<Detection> detections;
  for (const Candidate & candidate : candidates)
  {
    const Detection detection(plan, candidate);
    if (detection.ComesIntoFocus() || detection.overNoise > undeniable) { detections.push_back(detection); }
  }
  Selection selection = DropNoise(plan, DropGhosts(plan, std::move(detections)));
  SortBy(selection.detections, [](const Detection & detection) { return -detection.footprint.y; });
  return selection;
}

double SmallestDetectableDiameter(const SearchPlan & plan, double threshold, std::vector<float> tiles)
{
  const double sigma = OutlineBlur(plan.infos[plan.endInRange - 1].blur);
  return 2 * plan.unit * sigma * SmallestDisc(plan.window.leastContrast, threshold * Median(std::move(tiles)) * sigma);
}
} // namespace itk::om
