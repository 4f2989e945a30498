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
Guide::Solve(const Comparer & comparer, const std::vector<size_t> & nodes, std::vector<Plan> & plans)
{
  for (size_t i = 0; i < nodes.size(); ++i)
  {
    std::copy_n(m_Nodes[nodes[i]].repeat.data(), 3, plans[i].repeat);
  }
  std::vector<Measurement> measurements(nodes.size());
  std::vector<Detail>      details(nodes.size());
  comparer.tools.refiner.Run({ comparer.reference,
                               comparer.target,
                               plans,
                               nodes.size(),
                               [&](size_t i) { return SiteAt(m_Nodes[nodes[i]].at, int(i)); } },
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

void
Guide::AddLeaps(int reach, std::vector<size_t> & wave, std::vector<Plan> & plans, std::vector<char> & leapt)
{
  for (size_t first = 0; reach > 1; --reach)
  {
    for (const size_t end = wave.size(); first < end; ++first)
    {
      const Node & inner = m_Nodes[wave[first]];
      if (inner.IsSolved() || plans[first].count != 1)
      {
        continue;
      }
      const Plan plan{ { plans[first].starts[0] }, 1, {}, certainSignificance, 0, {} };
      m_Lattice.ForAround(m_Lattice.CellOf(wave[first]),
                          1,
                          [&](size_t other, const Int3 &)
                          {
                            Node & node = m_Nodes[other];
                            if (node.active && !node.IsSolved() && node.attempts == 0 && node.repeat == Int3{} &&
                                !std::exchange(leapt[other], 1))
                            {
                              node.origin = inner.origin;
                              wave.push_back(other);
                              plans.push_back(plan);
                            }
                          });
    }
  }
}

void
Guide::Grow(const Comparer & comparer, std::vector<size_t> fresh)
{
  std::vector<char> isFresh(m_Nodes.size());
  std::vector<char> leapt(m_Nodes.size());
  int               reach = 1;
  while (!fresh.empty())
  {
    std::vector<size_t> wave;
    for (const size_t index : fresh)
    {
      isFresh[index] = 1;
      m_Lattice.ForAround(m_Lattice.CellOf(index),
                          1,
                          [&](size_t other, const Int3 &)
                          {
                            if (MayGain(m_Nodes[other], m_Nodes[index], m_Bench))
                            {
                              wave.push_back(other);
                            }
                          });
    }
    std::sort(wave.begin(), wave.end());
    wave.erase(std::unique(wave.begin(), wave.end()), wave.end());

    std::vector<Plan> plans(wave.size());
    ForEachInParallel(wave.size(),
                      256,
                      m_Bench.Threads(),
                      [&](size_t i)
                      {
                        Node &       node = m_Nodes[wave[i]];
                        const size_t source = this->PlanFromNeighbours(m_Nodes, wave[i], 1, &isFresh, plans[i]);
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
    const size_t adjacent = wave.size();
    this->AddLeaps(reach, wave, plans, leapt);
    fresh = this->Solve(comparer, wave, plans);

    // A leap counts only if it matches as well as its source did. Other nodes wait for a neighbour, as if untried.
    for (size_t i = adjacent; i < wave.size(); ++i)
    {
      if (Node & node = m_Nodes[wave[i]]; !node.IsSolved() || node.measurement.zncc < plans[i].starts[0].enough)
      {
        node = { node.at, node.active, node.repeat };
      }
    }
    fresh.erase(std::remove_if(fresh.begin(), fresh.end(), [&](size_t index) { return !m_Nodes[index].IsSolved(); }),
                fresh.end());
    // A device pays for each wave rather than for each node, and the host the other way round.
    const bool smooth = 4 * fresh.size() >= 3 * wave.size() && !m_Bench.GetDevice().IsHost();
    reach = std::clamp(smooth ? 2 * reach : reach / 2, 1, longestLeap);
  }
}

void
Guide::Begin(const Comparer & comparer, const Nodes & earlier)
{
  std::vector<size_t> known;
  std::vector<Plan>   plans;
  for (size_t index = 0; index < m_Nodes.size(); ++index)
  {
    Node & node = m_Nodes[index];
    node = { node.at, node.active, node.repeat };
    if (!earlier.empty() && earlier[index].IsSolved())
    {
      known.push_back(index);
      plans.push_back({ { StartFrom(earlier[index]) }, 1, {}, certainSignificance, 0, {} });
    }
  }
  const auto solved = this->Solve(comparer, known, plans);
  for (const size_t index : known)
  {
    // That a point has jumped says nothing about where it is now.
    Node & node = m_Nodes[index];
    node = node.IsSolved() ? node : Node{ node.at, node.active, node.repeat };
  }
  this->Grow(comparer, solved);
}

size_t
Guide::Sow(const Comparer & comparer, const std::vector<size_t> & nodes, std::vector<Plan> plans)
{
  std::map<int, size_t> gained;
  const auto            seeds = this->Solve(comparer, nodes, plans);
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
  std::vector<size_t> unseen;
  for (size_t index = 0; index < m_Nodes.size(); ++index)
  {
    const Node & node = m_Nodes[index];
    if (node.active && node.measurement.status == StatusNoMatch && node.measurement.slope == 0)
    {
      unseen.push_back(index);
    }
  }
  std::vector<Plan> plans(unseen.size());
  this->Solve(comparer, unseen, plans);
}
} // namespace itk::om
