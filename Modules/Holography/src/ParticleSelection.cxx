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
T
Median(std::vector<T> values)
{
  const auto middle = values.begin() + values.size() / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

using Detections = std::vector<const Detection *>;

/** Descending, with ties in an order that no schedule changes. */
template <typename TKey>
void
SortBy(Detections & detections, const TKey & key)
{
  using Entry = std::pair<double, const Detection *>;
  std::vector<Entry> order(detections.size());
  std::ranges::transform(
    detections, order.begin(), [&](const Detection * detection) { return Entry(key(*detection), detection); });
  std::ranges::sort(order,
                    [](const Entry & a, const Entry & b)
                    {
                      if (a.first != b.first)
                      {
                        return a.first > b.first;
                      }
                      const Seed & first = a.second->source->seed;
                      const Seed & second = b.second->source->seed;
                      return std::tie(first.pixel, first.plane) < std::tie(second.pixel, second.plane);
                    });
  std::ranges::transform(order, detections.begin(), [](const Entry & entry) { return entry.second; });
}

constexpr double farthestCone = 12; // in blurs: beyond it a particle's fringes are too faint to matter

/** Whether `other` is the particle again, or what the particle looks like out of focus. */
bool
Explains(const SearchPlan & plan, const Detection & particle, const Detection & other)
{
  const Footprint & own = particle.footprint;
  const double      range = own.major + std::max(farthestCone * particle.blur, other.footprint.major + particle.blur);
  if (std::max(std::abs(other.footprint.x - own.x), std::abs(other.footprint.y - own.y)) > range)
  {
    return false;
  }
  const double depthOfFocus = plan.depthsOfFocus[particle.plane];
  const double apart = std::abs(other.depth - particle.depth) / depthOfFocus;
  const auto   holdsOther = [&](double margin) { return own.Holds(other.footprint.x, other.footprint.y, margin); };
  if (apart < 4 && (holdsOther(particle.blur / 2) || other.footprint.Holds(own.x, own.y, particle.blur / 2)))
  {
    return true;
  }
  if (!holdsOther(particle.blur * std::min(1 + std::sqrt(apart), farthestCone)))
  {
    return false;
  }

  // A particle that the frame cuts is of unknown size, so its ghosts may be at any depth.
  if (particle.source->cut && holdsOther(particle.blur) && other.source->slope < particle.source->slope)
  {
    return true;
  }

  // Within width^2 / wavelength the waves from its edge meet on its axis, in spots as dark as a particle.
  const double nearField = std::pow(2 * own.minor * plan.unit, 2) / plan.job.optics.wavelength / depthOfFocus;
  if (apart < 0.6 * nearField + 4 && holdsOther(particle.blur - 0.4 * own.minor))
  {
    return true;
  }
  // Beyond that, its rings fade, and the contrast on its axis falls as area / (wavelength distance).
  const auto contrast = [](const Detection & detection)
  { return detection.source->surround - detection.source->interior; };
  const double fading = apart / std::max(3.0, nearField / 4);
  const double slope = other.source->slope / (0.78 * particle.source->slope);
  return slope * std::sqrt(1 + fading * fading) < 1 ||
         (slope < 1 && contrast(other) * apart < 0.785 * nearField * contrast(particle));
}

/** Keeps, from the most particle-like on, those that no kept one explains. */
Detections
DropGhosts(const SearchPlan & plan, Detections detections)
{
  SortBy(detections,
         [](const Detection & detection)
         {
           const Candidate & candidate = *detection.source;
           const double likeness = std::sqrt(std::clamp(detection.peaking, 0.0, 1.0) * std::sqrt(candidate.perimeter)) *
                                   std::clamp(candidate.surround, 0.0f, 1.0f);
           return candidate.slope * likeness * (detection.ComesIntoFocus() || candidate.cut ? 1 : 0.1);
         });

  // Each kept particle is listed in the squares that its cone touches.
  constexpr int side = 32;
  const int     columns = DivideUp(plan.window.width, side);
  const int     rows = DivideUp(plan.window.height, side);
  const auto    square = [](double position, int count)
  { return static_cast<int>(std::clamp(position / side, 0.0, count - 1.0)); };
  std::vector<int>                 heads(size_t(columns) * rows, -1);
  std::vector<std::pair<int, int>> links; // a particle, and the next link
  Detections                       kept;
  for (const Detection * detection : detections)
  {
    const Footprint & at = detection->footprint;
    int               link = heads[square(at.y, rows) * columns + square(at.x, columns)];
    while (link >= 0 && !Explains(plan, *kept[links[link].first], *detection))
    {
      link = links[link].second;
    }
    if (link >= 0)
    {
      continue;
    }
    const double reach = at.major + farthestCone * detection->blur;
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
  explicit NoiseModel(const SearchPlan & plan)
  {
    const Window & window = plan.window;
    for (int plane = 0; plane < window.planes; ++plane)
    {
      const double blur = plan.infos[plane].blur;
      const double area = 1.0 * window.width * window.pixelX * window.height * window.pixelY / (blur * blur);
      const auto   planeAt = [&](double side)
      {
        const double depth = plan.depths[plane] + side * slabThickness / 2 * plan.depthsOfFocus[plane];
        return static_cast<int>(std::ranges::lower_bound(plan.depths, depth) - plan.depths.begin());
      };
      m_Slabs.push_back({ planeAt(-1),
                          planeAt(1),
                          area * slabThickness,
                          std::min(1.6, std::pow(blur, 0.18)) / std::sqrt(plan.job.sensitivity) });
      if (plane >= plan.firstInRange && plane < plan.endInRange)
      {
        m_Volume += area * (plan.DepthAt(plane + 0.5) - plan.DepthAt(plane - 0.5)) / plan.depthsOfFocus[plane];
      }
    }
    m_Accepted.resize(window.planes);
  }

  void
  Accept(int plane)
  {
    ++m_Accepted[plane];
  }

  int
  AcceptedAround(int plane) const
  {
    return std::accumulate(m_Accepted.begin() + m_Slabs[plane].first, m_Accepted.begin() + m_Slabs[plane].end, 0);
  }

  /** For a candidate with `stronger` ones in its slab. Alone, it must be unlikely anywhere in the volume. Among many it
   * is enough that few of the slab's are false, as in Benjamini and Hochberg's rule for the false discovery rate. */
  double
  Threshold(int plane, int stronger) const
  {
    constexpr double falseInVolume = 0.005; // the far tail is heavier than the model's: this gives about 0.02
    constexpr double falseShareInSlab = 0.05;
    const double     probability =
      std::max(falseInVolume / m_Volume, falseShareInSlab * (stronger - 2) / m_Slabs[plane].volume);
    return m_Slabs[plane].scale * std::sqrt(0.18 * std::max(1.0, std::log(0.006 / probability)));
  }

private:
  static constexpr double slabThickness = 2.5; // in depths of focus

  /** The planes around one plane. */
  struct Slab
  {
    int    first;
    int    end;
    double volume;
    double scale; ///< of the threshold
  };

  std::vector<Slab> m_Slabs;
  std::vector<int>  m_Accepted;
  double            m_Volume = 0;
};

/** Returns the threshold that the typical particle had to pass. */
double
DropNoise(const SearchPlan & plan, Detections & detections)
{
  SortBy(detections, [](const Detection & detection) { return detection.overNoise; });
  NoiseModel model(plan);
  Detections kept;
  for (const Detection * detection : detections)
  {
    if (detection->overNoise > model.Threshold(detection->plane, model.AcceptedAround(detection->plane)))
    {
      kept.push_back(detection);
      model.Accept(detection->plane);
    }
  }
  detections = kept;
  std::vector<int> crowds(kept.size());
  std::ranges::transform(
    kept, crowds.begin(), [&](const Detection * detection) { return model.AcceptedAround(detection->plane); });
  return model.Threshold(plan.endInRange - 1, crowds.empty() ? 0 : Median(crowds));
}

/** An object far above the noise is listed even if it never comes into focus, as one that the frame cuts cannot. */
bool
IsWorthListing(const Detection & detection)
{
  return detection.ComesIntoFocus() || detection.overNoise > (detection.source->cut ? 2.5 : 4.0);
}
} // namespace

Selection
SelectParticles(const SearchPlan & plan, const std::vector<Candidate> & candidates, int threads)
{
  const int              count = static_cast<int>(candidates.size());
  std::vector<Detection> all(count);
#pragma omp parallel for num_threads(threads) if (count > 1000)
  for (int i = 0; i < count; ++i)
  {
    all[i] = Detection(plan, candidates[i]);
  }
  Detections detections;
  for (const Detection & detection : all)
  {
    if (IsWorthListing(detection))
    {
      detections.push_back(&detection);
    }
  }

  detections = DropGhosts(plan, std::move(detections));
  Selection selection{ {}, DropNoise(plan, detections) };
  SortBy(detections, [](const Detection & detection) { return -detection.footprint.y; });
  selection.detections.reserve(detections.size());
  for (const Detection * detection : detections)
  {
    selection.detections.push_back(*detection);
  }
  return selection;
}

double
SmallestDetectableDiameter(const SearchPlan & plan, double threshold, std::vector<float> tiles)
{
  const double sigma = OutlineBlur(plan.infos[plan.endInRange - 1].blur);
  return 2 * plan.unit * sigma *
         SmallestDisc(
           plan.window.leastContrast,
           sigma * std::max<double>(threshold * Median(std::move(tiles)), plan.infos[plan.endInRange - 1].leastSlope));
}
} // namespace itk::om
