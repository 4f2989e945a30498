#include "Seeding.h"

#include "Features.h"
#include "PointSearch.h"
#include "Warps.h"

namespace itk::om
{
namespace
{
using Planner = std::function<std::vector<Plan>(const std::vector<size_t> &)>;

bool
WantsSeed(const Guide::Node & node)
{
  return node.active && node.measurement.status == StatusNoMatch;
}

/** Picks unsolved nodes with strong texture, deep inside what is unsolved and far from earlier picks. */
class Picker
{
public:
  Picker(const Guide & guide, int threads)
    : m_Guide(guide)
    , m_Threads(threads)
  {
  }

  std::vector<size_t>
  Pick(size_t count)
  {
    const Lattice &        lattice = m_Guide.GetLattice();
    const auto &           nodes = m_Guide.GetNodes();
    const Int3             middle{ lattice.count[0] / 2, lattice.count[1] / 2, lattice.count[2] / 2 };
    std::vector<Candidate> candidates;
    for (size_t index = 0; index < nodes.size(); ++index)
    {
      if (WantsSeed(nodes[index]))
      {
        candidates.push_back({ index });
      }
    }
    ForEachInParallel(
      candidates.size(),
      1024,
      m_Threads,
      [&](size_t i)
      {
        Candidate & candidate = candidates[i];
        candidate.cell = lattice.CellOf(candidate.index);
        int company = 0;
        lattice.ForAround(candidate.cell, 1, [&](size_t other, const Int3 &) { company += WantsSeed(nodes[other]); });
        // Near the middle a point is likeliest to stay in view, and waves have the least way to go.
        const float central = 1 - float(Separation(candidate.cell, middle)) / float(2 * Separation({}, middle) + 1);
        const float slope = nodes[candidate.index].measurement.slope;
        candidate.merit = float(company) * central * (slope > 0 ? std::sqrt(slope) : 1);
      });

    std::vector<size_t> picked;
    std::vector<float>  priorities(candidates.size());
    for (size_t applied = 0; picked.size() < count;)
    {
      ForEachInParallel(candidates.size(),
                        4096,
                        m_Threads,
                        [&](size_t i)
                        {
                          Candidate & candidate = candidates[i];
                          for (size_t k = applied; k < m_Picked.size(); ++k)
                          {
                            candidate.clearance =
                              std::min(candidate.clearance, Separation(candidate.cell, m_Picked[k]));
                          }
                          priorities[i] = candidate.merit * std::sqrt(float(candidate.clearance));
                        });
      const auto highest = std::ranges::max_element(priorities);
      if (highest == priorities.end() || !(*highest > 0))
      {
        break;
      }
      applied = m_Picked.size();
      const Candidate & best = candidates[highest - priorities.begin()];
      picked.push_back(best.index);
      m_Picked.push_back(best.cell);
    }
    return picked;
  }

private:
  struct Candidate
  {
    size_t index;
    Int3   cell{};
    float  merit = 0;
    int    clearance = 1 << 20;
  };

  const Guide &     m_Guide;
  int               m_Threads;
  std::vector<Int3> m_Picked;
};

/** Sows in rounds of growing size, until `patience` seeds in a row have gained nothing. */
void
SowWhileItHelps(const Comparer & comparer, Guide & guide, size_t firstRound, size_t patience, const Planner & planner)
{
  Picker picker(guide, comparer.tools.bench.Threads());
  for (size_t round = firstRound, fruitless = 0; fruitless < patience; round = std::min<size_t>(4 * round, 16))
  {
    const auto seeds = picker.Pick(std::min(round, patience - fruitless));
    if (seeds.empty())
    {
      return;
    }
    fruitless = guide.Sow(comparer, seeds, planner(seeds)) > 0 ? 0 : fruitless + seeds.size();
    guide.Survey(comparer);
  }
}

Planner
Searching(const Comparer & comparer, const Guide & guide, int side, int radius)
{
  return [&comparer, &guide, side, radius](const std::vector<size_t> & seeds)
  {
    Searcher &          searcher = comparer.tools.searcher;
    std::vector<Window> windows;
    windows.reserve(seeds.size());
    for (const size_t seed : seeds)
    {
      windows.push_back(searcher.WindowAround(guide.GetNodes()[seed].at, side, radius));
    }
    const auto found =
      searcher.Run(SpeckleEnums::Search::Exhaustive, comparer.reference, comparer.target.values, windows, side);
    std::vector<Plan> plans;
    plans.reserve(seeds.size());
    for (size_t i = 0; i < seeds.size(); ++i)
    {
      plans.push_back(
        PlanFromPeaks(found[i], ToInt3(windows[i].at), comparer.tools.bench.Dimension(), seedSignificance));
    }
    return plans;
  };
}

/** Whether some node and all its neighbours are unsolved, which the rim of a hole or a crack does not cause. */
bool
HasUnsolvedPart(const Guide & guide)
{
  const Lattice & lattice = guide.GetLattice();
  const auto &    nodes = guide.GetNodes();
  for (size_t index = 0; index < nodes.size(); ++index)
  {
    bool alone = WantsSeed(nodes[index]);
    if (alone)
    {
      lattice.ForAround(
        lattice.CellOf(index), 1, [&](size_t other, const Int3 &) { alone &= !nodes[other].IsSolved(); });
    }
    if (alone)
    {
      return true;
    }
  }
  return false;
}

/** The median correlation length of the unsolved nodes whose variance is not far below the mean. */
float
SpeckleLength(const Guide & guide)
{
  double sum = 0;
  double count = 0;
  for (const Guide::Node & node : guide.GetNodes())
  {
    sum += WantsSeed(node) ? node.detail.variance : 0;
    count += WantsSeed(node);
  }
  std::vector<float> lengths;
  for (const Guide::Node & node : guide.GetNodes())
  {
    if (WantsSeed(node) && node.measurement.slope > 0 && node.detail.variance > 0.7 * sum / count)
    {
      lengths.push_back(std::sqrt(node.detail.variance / node.measurement.slope));
    }
  }
  const auto middle = lengths.begin() + std::ptrdiff_t(lengths.size() / 2);
  std::nth_element(lengths.begin(), middle, lengths.end());
  return lengths.empty() ? 1 : *middle;
}
} // namespace

void
SeedGuide(const Comparer & comparer, Guide & guide)
{
  const Bench & bench = comparer.tools.bench;
  const auto &  nodes = guide.GetNodes();
  const auto    nothingSolved = [&] { return std::ranges::none_of(nodes, std::mem_fn(&Guide::Node::IsSolved)); };
  const bool    volume = bench.Dimension() == 3;
  const int     radius = comparer.tools.bench.Radius();
  // A smaller template costs less, and bears more strain.
  const int    side = std::min(bench.Side(), std::max(volume ? 13 : 21, bench.Side() * (volume ? 2 : 3) / 5 | 1));
  const size_t patience = std::clamp<size_t>(nodes.size() / 128, 12, 48);

  SowWhileItHelps(comparer,
                  guide,
                  1 + nodes.size() / 2048,
                  patience,
                  Searching(comparer,
                            guide,
                            side,
                            radius > 0 ? radius
                            : volume   ? 15
                                       : 127));
  if (radius > 0)
  {
    return;
  }
  // Noise makes speckles seem smaller than they are.
  for (const float scale : { 1.0f, 2.0f })
  {
    if (HasUnsolvedPart(guide) && (scale == 1 || nothingSolved()))
    {
      const Features features(comparer, guide, scale * SpeckleLength(guide));
      SowWhileItHelps(
        comparer, guide, 4, volume ? 96 : 2 * patience, [&](const auto & seeds) { return features.Match(seeds); });
    }
  }
  if (nothingSolved())
  {
    SowWhileItHelps(comparer, guide, 1, volume ? 2 : 5, Searching(comparer, guide, volume ? side : bench.Side(), 0));
  }
}
} // namespace itk::om
