// How a guide grows from its seeds.
#include "Starts.h"

#include <map>
#include <utility>

namespace itk::om
{
namespace
{
constexpr int mostAttempts = 4;
constexpr int leastSupport = 4; // nodes that a seed must grow to, unless it is certain by itself
constexpr int longestLeap = 8;  // cells

/** Whether `node` may gain from starting at `neighbour`: a subset beside a crack can settle on a lesser peak. */
bool
MayGain(const Guide::Node & node, const Guide::Node & neighbour, const Bench & bench)
{
  return node.active && node.attempts < mostAttempts &&
         (!node.IsSolved() ||
          (node.measurement.zncc < Enough(neighbour) &&
           !Agree(node.detail.warp, WarpAt(neighbour.detail.warp, neighbour.at, node.at, bench.Dimension()), bench)));
}
} // namespace

std::vector<size_t>
Guide::Solve(const Comparer & comparer, Wave & wave)
{
  const std::vector<size_t> & nodes = wave.nodes;
  for (size_t i = 0; i < wave.Adjacent(); ++i)
  {
    std::copy_n(m_Nodes[nodes[i]].repeat.data(), 3, wave.plans[i].repeat);
  }
  std::vector<Measurement> measurements(nodes.size());
  std::vector<Detail>      details(nodes.size());
  comparer.tools.refiner.Run({ comparer.reference,
                               comparer.target,
                               wave.plans,
                               nodes.size(),
                               [&](size_t i) { return SiteAt(m_Nodes[nodes[i]].at, wave.PlanOf(i)); } },
                             measurements.data(),
                             details.data());
  std::vector<size_t> solved;
  for (size_t i = 0; i < nodes.size(); ++i)
  {
    Node & node = m_Nodes[nodes[i]];
    if (node.IsSolved() &&
        !(measurements[i].status == StatusOk && measurements[i].zncc > node.measurement.zncc + 1e-3f))
    {
      continue;
    }
    node.measurement = measurements[i];
    node.detail = details[i];
    if (node.IsSolved())
    {
      solved.push_back(nodes[i]);
    }
  }
  return solved;
}

size_t
Guide::PlanFromNeighbours(const Nodes & nodes, size_t index, int reach, const std::vector<char> * offers, Plan & plan)
  const
{
  const int                                 dimension = m_Bench.Dimension();
  const Int3                                centre = m_Lattice.CellOf(index);
  std::array<std::pair<float, size_t>, 125> ranked;
  size_t                                    count = 0;
  float                                     enough = -1;
  m_Lattice.ForAround(centre,
                      reach,
                      [&](size_t other, const Int3 & cell)
                      {
                        if (nodes[other].IsSolved() && (!offers || ((*offers)[other] && other != index)))
                        {
                          enough = std::max(enough, Enough(nodes[other]));
                          const int steps = std::abs(cell[0] - centre[0]) + std::abs(cell[1] - centre[1]) +
                                            std::abs(cell[2] - centre[2]);
                          ranked[count++] = { float(steps) * (1.01f - nodes[other].measurement.zncc), other };
                        }
                      });
  std::sort(ranked.begin(), ranked.begin() + count);

  plan.significance = grownSignificance;
  std::array<Warp, MostStarts> here{};
  for (size_t k = 0; k < count && plan.count < MostStarts; ++k)
  {
    Start start = StartFrom(nodes[ranked[k].second]);
    start.warp = ranked[k].second == index ? start.warp : AffinePart(start.warp, dimension);
    start.enough = enough;
    here[plan.count] = WarpAt(start.warp, ToInt3(start.at), nodes[index].at, dimension);
    const auto agrees = [&](const Warp & other) { return Agree(other, here[plan.count], m_Bench); };
    if (std::none_of(here.begin(), here.begin() + plan.count, agrees))
    {
      plan.starts[plan.count++] = start;
    }
  }
  return ranked[0].second;
}

std::vector<size_t>
Guide::FindGainers(const std::vector<size_t> & fresh) const
{
  const auto forGainers = [&](size_t index, const auto & visit)
  {
    m_Lattice.ForAround(m_Lattice.CellOf(index),
                        1,
                        [&](size_t other, const Int3 &)
                        {
                          if (MayGain(m_Nodes[other], m_Nodes[index], m_Bench))
                          {
                            visit(other);
                          }
                        });
  };
  // After leaps, few of the fresh nodes lie at the front.
  std::vector<char> atFront(fresh.size());
  ForEachInParallel(
    fresh.size(), 256, m_Bench.Threads(), [&](size_t i) { forGainers(fresh[i], [&](size_t) { atFront[i] = 1; }); });
  std::vector<size_t> gainers;
  for (size_t i = 0; i < fresh.size(); ++i)
  {
    if (atFront[i])
    {
      forGainers(fresh[i], [&](size_t other) { gainers.push_back(other); });
    }
  }
  std::ranges::sort(gainers);
  gainers.erase(std::unique(gainers.begin(), gainers.end()), gainers.end());
  return gainers;
}

void
Guide::AddLeaps(int reach, Wave & wave, std::vector<char> & closed)
{
  const size_t adjacent = wave.nodes.size();
  for (size_t first = 0; reach > 1; --reach)
  {
    for (const size_t end = wave.nodes.size(); first < end; ++first)
    {
      const Node & inner = m_Nodes[wave.nodes[first]];
      int          plan = wave.PlanOf(first);
      if (first < adjacent)
      {
        if (inner.IsSolved() || wave.plans[first].count != 1)
        {
          continue;
        }
        plan = int(wave.plans.size());
        wave.plans.push_back({ { wave.plans[first].starts[0] }, 1, {}, certainSignificance, 0, {} });
      }
      m_Lattice.ForAround(m_Lattice.CellOf(wave.nodes[first]),
                          1,
                          [&](size_t other, const Int3 &)
                          {
                            Node & node = m_Nodes[other];
                            if (!std::exchange(closed[other], 1) && node.active && !node.IsSolved() &&
                                node.attempts == 0 && node.repeat == Int3{})
                            {
                              node.origin = inner.origin;
                              wave.nodes.push_back(other);
                              wave.leaps.push_back(plan);
                            }
                          });
    }
  }
}

void
Guide::Grow(const Comparer & comparer, std::vector<size_t> fresh)
{
  std::vector<char> isFresh(m_Nodes.size());
  std::vector<char> closed(m_Nodes.size());
  Wave              wave;
  int               reach = 1;
  while (!fresh.empty())
  {
    for (const size_t index : fresh)
    {
      isFresh[index] = 1;
    }
    wave.nodes = this->FindGainers(fresh);
    wave.plans.assign(wave.nodes.size(), {});
    wave.leaps.clear();
    ForEachInParallel(wave.nodes.size(),
                      256,
                      m_Bench.Threads(),
                      [&](size_t i)
                      {
                        Node &       node = m_Nodes[wave.nodes[i]];
                        const size_t source =
                          this->PlanFromNeighbours(m_Nodes, wave.nodes[i], 1, &isFresh, wave.plans[i]);
                        if (!node.IsSolved())
                        {
                          node.origin = m_Nodes[source].origin;
                        }
                        ++node.attempts;
                      });
    for (const size_t index : fresh)
    {
      isFresh[index] = 0;
    }
    this->AddLeaps(reach, wave, closed);
    fresh = this->Solve(comparer, wave);

    // A leap counts only if it matches as well as its source did. Other nodes wait for a neighbour, as if untried.
    for (size_t i = wave.Adjacent(); i < wave.nodes.size(); ++i)
    {
      if (Node & node = m_Nodes[wave.nodes[i]];
          !node.IsSolved() || node.measurement.zncc < wave.plans[wave.PlanOf(i)].starts[0].enough)
      {
        node.Reset();
      }
    }
    std::erase_if(fresh, [&](size_t index) { return !m_Nodes[index].IsSolved(); });
    // A device pays for each wave rather than for each node, and the host the other way round.
    const bool smooth = 4 * fresh.size() >= 3 * wave.nodes.size() && !m_Bench.GetDevice().IsHost();
    reach = std::clamp(smooth ? 2 * reach : reach / 2, 1, longestLeap);
  }
}

void
Guide::Begin(const Comparer & comparer, const Nodes & earlier)
{
  Wave known;
  for (size_t index = 0; index < m_Nodes.size(); ++index)
  {
    m_Nodes[index].Reset();
    if (!earlier.empty() && earlier[index].IsSolved())
    {
      known.nodes.push_back(index);
      known.plans.push_back({ { StartFrom(earlier[index]) }, 1, {}, certainSignificance, 0, {} });
    }
  }
  const auto solved = this->Solve(comparer, known);
  for (const size_t index : known.nodes)
  {
    // That a point has jumped says nothing about where it is now.
    if (!m_Nodes[index].IsSolved())
    {
      m_Nodes[index].Reset();
    }
  }
  this->Grow(comparer, solved);
}

size_t
Guide::Sow(const Comparer & comparer, const std::vector<size_t> & nodes, std::vector<Plan> plans)
{
  std::map<int, size_t> gained;
  Wave                  wave{ nodes, std::move(plans), {} };
  const auto            seeds = this->Solve(comparer, wave);
  for (const size_t seed : seeds)
  {
    m_Nodes[seed].origin = int(seed);
    gained[int(seed)] = 0;
  }
  this->Grow(comparer, seeds);

  const auto forOffspring = [&](const auto & visit)
  {
    for (size_t index = 0; index < m_Nodes.size() && !seeds.empty(); ++index)
    {
      if (const auto seed = gained.find(m_Nodes[index].origin); seed != gained.end() && m_Nodes[index].IsSolved())
      {
        visit(m_Nodes[index], seed->second);
      }
    }
  };
  forOffspring([](Node &, size_t & count) { ++count; });
  size_t kept = 0;
  forOffspring(
    [&](Node & node, size_t count)
    {
      const bool chance = count < leastSupport && node.detail.significance < certainSignificance;
      node.measurement.status = chance ? StatusNoMatch : StatusOk;
      kept += !chance;
    });
  return kept;
}

void
Guide::Survey(const Comparer & comparer)
{
  Wave unseen;
  for (size_t index = 0; index < m_Nodes.size(); ++index)
  {
    const Node & node = m_Nodes[index];
    if (node.active && node.measurement.status == StatusNoMatch && node.measurement.slope == 0)
    {
      unseen.nodes.push_back(index);
    }
  }
  unseen.plans.resize(unseen.nodes.size());
  this->Solve(comparer, unseen);
}
} // namespace itk::om
