#include "itkParticleTracker.h"

#include "omError.h"
#include "omHologramOptics.h"

#include <map>

namespace itk
{
namespace
{
// Costs are sums of squared errors, each over its expected scatter.
constexpr double       mostCost = 12;
constexpr double       leastLead = 2;
constexpr double       sizeScatter = 0.08;
constexpr double       depthScatter = 3; // in diameters
constexpr unsigned int mostMissing = 2;

double
Square(double value)
{
  return value * value;
}

/** The cost of the differences in size and depth. */
double
Unlikeness(const TrackPoint & before, double expectedDepth, const TrackPoint & now, double scatter)
{
  return Square(std::log(now.Diameter / before.Diameter) / sizeScatter) +
         Square(now.Position[2] - expectedDepth) / (Square(depthScatter * before.Diameter) + Square(scatter));
}

/** In the image, between the particles of a frame. With few of them, it is 50 diameters. */
double
MeanDistance(const std::vector<TrackPoint> & found)
{
  const auto [left, right] = std::minmax_element(
    found.begin(), found.end(), [](const auto & a, const auto & b) { return a.Position[0] < b.Position[0]; });
  const double area = (right->Position[0] - left->Position[0]) * (found.back().Position[1] - found.front().Position[1]);
  return std::max(std::sqrt(area / double(found.size())), found.size() < 10 ? 50 * found.front().Diameter : 0);
}

Vector<double, 3>
MedianOf(std::vector<Vector<double, 3>> steps)
{
  Vector<double, 3> median;
  const auto        middle = steps.begin() + std::ptrdiff_t(steps.size() / 2);
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    std::nth_element(
      steps.begin(), middle, steps.end(), [axis](const auto & a, const auto & b) { return a[axis] < b[axis]; });
    median[axis] = (*middle)[axis];
  }
  return median;
}
} // namespace

auto
ParticleTracker::VoteOnFlow(const std::vector<TrackPoint> & found, double radius) const -> Step
{
  constexpr size_t mostVoters = 200;
  const double     cell = radius / 4;
  // Each vote goes to the four nearest cells, so that no edge splits a cluster.
  std::map<std::array<double, 2>, std::vector<Step>> votes;
  for (size_t index = 0; index < m_Tracks.size(); index += 1 + m_Tracks.size() / mostVoters)
  {
    const TrackPoint & last = m_Tracks[index].last;
    for (const TrackPoint & point : found)
    {
      if (!(Unlikeness(last, last.Position[2], point, radius / 3) < 6))
      {
        continue;
      }
      const Step step = (point.Position - last.Position) / double(point.Frame - last.Frame);
      for (int corner = 0; corner < 4; ++corner)
      {
        votes[{ std::floor(step[0] / cell) + (corner & 1), std::floor(step[1] / cell) + (corner >> 1) }].push_back(
          step);
      }
    }
  }
  const auto best =
    std::ranges::max_element(votes, [](const auto & a, const auto & b) { return a.second.size() < b.second.size(); });
  const bool clear =
    best != votes.end() && best->second.size() >= std::max<size_t>(3, std::min(m_Tracks.size(), mostVoters) / 6);
  return clear ? MedianOf(best->second) : Step{};
}

std::vector<int>
ParticleTracker::Match(const std::vector<TrackPoint> & found, const Step & flow, double radius) const
{
  struct Choice
  {
    int    other = -1;
    double best = INFINITY;
    double second = INFINITY;

    void
    Offer(int index, double cost)
    {
      second = std::min(second, std::max(best, cost));
      other = cost < best ? index : other;
      best = std::min(best, cost);
    }
  };
  std::vector<int>  matches(m_Tracks.size(), -1);
  std::vector<char> taken(found.size());
  // Tracks that have a step of their own choose first. Those that are left then get the room of a new one.
  for (const bool narrow : { true, false })
  {
    std::vector<Choice> ofTracks(m_Tracks.size());
    std::vector<Choice> ofParticles(found.size());
    for (size_t index = 0; index < m_Tracks.size(); ++index)
    {
      const Track & track = m_Tracks[index];
      const double  frames = found.front().Frame - track.last.Frame;
      if (matches[index] >= 0 || (narrow ? !track.linked : frames > 1))
      {
        continue;
      }
      const auto   expected = track.last.Position + (track.linked ? track.step : flow) * frames;
      const double scatter = radius / (narrow ? 16 / frames : std::sqrt(mostCost));
      const double reach = std::sqrt(mostCost) * scatter;
      auto         point = std::partition_point(
        found.begin(), found.end(), [&](const TrackPoint & p) { return p.Position[1] < expected[1] - reach; });
      for (; point != found.end() && point->Position[1] <= expected[1] + reach; ++point)
      {
        const auto   candidate = int(point - found.begin());
        const Step   error = point->Position - expected;
        const double aside = (Square(error[0]) + Square(error[1])) / Square(scatter);
        if (aside < mostCost + leastLead && !taken[candidate])
        {
          const double cost = aside + Unlikeness(track.last, expected[2], *point, scatter);
          ofTracks[index].Offer(candidate, cost);
          ofParticles[candidate].Offer(int(index), cost);
        }
      }
    }
    for (size_t index = 0; index < m_Tracks.size(); ++index)
    {
      const Choice & choice = ofTracks[index];
      if (choice.best < mostCost && ofParticles[choice.other].other == int(index) &&
          std::min(choice.second, ofParticles[choice.other].second) > choice.best + leastLead)
      {
        matches[index] = choice.other;
        taken[choice.other] = 1;
      }
    }
  }
  return matches;
}

std::vector<TrackPoint>
ParticleTracker::AddFrame(unsigned int frame, const std::vector<HologramParticle> & particles)
{
  om::VerifyPositive("frame interval", m_FrameInterval);
  if (frame <= m_Frame)
  {
    om::Fail("Frames must ascend, but ", frame, " follows ", m_Frame, ".");
  }
  m_Frame = frame;
  this->Modified();
  std::erase_if(m_Tracks, [&](const Track & track) { return frame - track.last.Frame > 1 + mostMissing; });

  std::vector<TrackPoint> found;
  for (const HologramParticle & particle : particles)
  {
    if (particle.Status == HologramEnums::Status::Ok && particle.Diameter > 0 &&
        std::isfinite(particle.Position.GetVectorFromOrigin().GetNorm()))
    {
      found.push_back({ 0, frame, particle.Position, particle.Diameter });
    }
  }
  if (found.empty())
  {
    return {};
  }
  std::ranges::stable_sort(found, [](const auto & a, const auto & b) { return a.Position[1] < b.Position[1]; });

  const double radius = m_SearchRadius > 0 ? m_SearchRadius : std::max(MeanDistance(found), found.front().Diameter);
  std::vector<Step> steps;
  for (const Track & track : m_Tracks)
  {
    if (track.linked)
    {
      steps.push_back(track.step);
    }
  }
  const auto matches =
    this->Match(found, steps.size() > m_Tracks.size() / 8 ? MedianOf(steps) : this->VoteOnFlow(found, radius), radius);

  std::vector<TrackPoint> points;
  std::vector<char>       taken(found.size());
  for (size_t index = 0; index < matches.size(); ++index)
  {
    if (matches[index] < 0)
    {
      continue;
    }
    Track &    track = m_Tracks[index];
    TrackPoint point = found[matches[index]];
    const Step step = (point.Position - track.last.Position) / double(frame - track.last.Frame);
    point.Velocity = step / m_FrameInterval;
    if (!track.linked)
    {
      track.last.Track = m_NumberOfTracks++;
      track.last.Velocity = point.Velocity;
      points.push_back(track.last);
    }
    point.Track = track.last.Track;
    points.push_back(point);
    taken[matches[index]] = 1;
    // Depth is too noisy to predict from one step.
    track = { point, true, MakeVector(step[0], step[1], track.step[2] + 0.3 * (step[2] - track.step[2])) };
  }
  for (size_t index = 0; index < found.size(); ++index)
  {
    if (!taken[index])
    {
      m_Tracks.push_back({ found[index] });
    }
  }
  return points;
}
} // namespace itk
