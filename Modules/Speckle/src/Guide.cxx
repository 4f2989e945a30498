#include "Guide.h"

#include "PoorFits.h"

#include <map>
#include <utility>

namespace itk::om
{
namespace
{
constexpr int mostAttempts = 4;
constexpr int leastSupport = 4; // nodes that a seed must grow to, unless it is certain by itself
constexpr int activeReach = 2;  // cells around a site

/** The least correlation that is about as good as the node's. */
float
Enough(const Guide::Node & node)
{
  return 2 * node.measurement.zncc - 1.02f;
}

Start
StartFrom(const Guide::Node & node)
{
  return { node.detail.warp, { node.at[0], node.at[1], node.at[2] }, Enough(node) };
}

float
ShiftOf(const Warp & warp, int axis, int dimension)
{
  return warp.terms[axis * TermsOf(dimension)];
}

/** Quadratic terms are too noisy to carry beyond their own subset. */
Warp
AffinePart(Warp warp, int dimension)
{
  for (int i = 0; i < WarpSize; ++i)
  {
    warp.terms[i] = i % TermsOf(dimension) <= dimension ? warp.terms[i] : 0;
  }
  return warp;
}
/** Whether two warps about one centre would lead to the same match. */
bool
Agree(const Warp & one, const Warp & other, const Bench & bench)
{
  const int dimension = bench.Dimension();
  for (int i = 0; i < WarpSize; ++i)
  {
    const int term = i % TermsOf(dimension);
    if (term <= dimension && std::abs(one.terms[i] - other.terms[i]) * (term == 0 ? 1 : bench.Side() / 4) > 0.5f)
    {
      return false;
    }
  }
  return true;
}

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

Guide::Guide(Tools & tools, const Reference & reference, const Sites & sites)
  : m_Bench(tools.bench)
{
  this->LayOut(sites);
  this->PlaceNodes(reference, sites);
  this->NoteRepeats(tools.searcher, reference);
}

void
Guide::LayOut(const Sites & sites)
{
  const int           side = m_Bench.Side();
  const SpeckleGrid * grid = sites.GetGrid();
  m_Pitch = std::max(3 * side / 4, 4);
  m_First = m_Bench.Inside({}, side);
  if (grid && grid->step <= side)
  {
    // Nodes on the grid are solved only once.
    m_Pitch = grid->step * std::max(m_Pitch / grid->step, 1);
    m_First = grid->first;
  }
  for (int axis = 0; axis < m_Bench.Dimension(); ++axis)
  {
    m_Lattice.count[axis] = 1 + (m_Bench.GetLayout().size[axis] - 1 - side / 2 - m_First[axis]) / m_Pitch;
  }
  m_Nodes.resize(m_Lattice.Size());
}

Int3
Guide::CellOf(const Int3 & at) const
{
  Int3 cell{};
  for (int axis = 0; axis < 3; ++axis)
  {
    cell[axis] = std::clamp((at[axis] - m_First[axis] + m_Pitch / 2) / m_Pitch, 0, m_Lattice.count[axis] - 1);
  }
  return cell;
}

std::array<Int3, 2>
Guide::BoundsOf(const Int3 & cell) const
{
  std::array<Int3, 2> bounds{};
  for (int axis = 0; axis < 3; ++axis)
  {
    const int first = m_First[axis] + cell[axis] * m_Pitch - m_Pitch / 2;
    bounds[0][axis] = cell[axis] == 0 ? 0 : first;
    bounds[1][axis] = (cell[axis] == m_Lattice.count[axis] - 1 ? m_Bench.GetLayout().size[axis] : first + m_Pitch) - 1;
  }
  return bounds;
}

void
Guide::PlaceNodes(const Reference & reference, const Sites & sites)
{
  const bool        dense = sites.GetGrid() && sites.GetGrid()->step <= m_Pitch * activeReach;
  std::vector<char> hasSite(m_Nodes.size(), dense);
  for (size_t i = 0; i < sites.Size() && !dense; ++i)
  {
    hasSite[m_Lattice.IndexOf(this->CellOf(ToInt3(sites[i].at)))] = 1;
  }
  const auto &  mask = reference.hostMask;
  const Lattice pixels = m_Bench.Pixels();
  ForEachInParallel(
    m_Nodes.size(),
    1024,
    m_Bench.Threads(),
    [&](size_t index)
    {
      Node &     node = m_Nodes[index];
      const Int3 cell = m_Lattice.CellOf(index);
      const Int3 nominal{ m_First[0] + cell[0] * m_Pitch,
                          m_First[1] + cell[1] * m_Pitch,
                          m_First[2] + cell[2] * m_Pitch };
      node.at = nominal;
      m_Lattice.ForAround(
        cell, dense ? 0 : activeReach, [&](size_t other, const Int3 &) { node.active |= hasSite[other]; });
      if (!node.active || mask.empty() || mask[pixels.IndexOf(nominal)])
      {
        return;
      }
      // The nearest pixel of the mask instead, so that thin parts have nodes too.
      const auto [first, last] = this->BoundsOf(cell);
      node.active = false;
      pixels.ForBox(m_Bench.Inside(first, m_Bench.Side()),
                    m_Bench.Inside(last, m_Bench.Side()),
                    [&](size_t pixel, const Int3 & at)
                    {
                      if (mask[pixel] && (!node.active || Separation(at, nominal) < Separation(node.at, nominal)))
                      {
                        node.active = true;
                        node.at = at;
                      }
                    });
    });
}

void
Guide::NoteRepeats(Searcher & searcher, const Reference & reference)
{
  // Every second node looks, and tells its neighbours: they only have to test the shift.
  std::vector<size_t> lookers;
  std::vector<Int3>   positions;
  m_Lattice.ForBox({},
                   m_Lattice.count,
                   [&](size_t index, const Int3 & cell)
                   {
                     if (m_Nodes[index].active && (cell[0] | cell[1] | cell[2]) % 2 == 0)
                     {
                       lookers.push_back(index);
                       positions.push_back(m_Nodes[index].at);
                     }
                   });
  const auto         repeats = searcher.FindRepeats(reference, positions);
  std::vector<float> strongest(m_Nodes.size());
  for (size_t i = 0; i < lookers.size(); ++i)
  {
    if (ToInt3(repeats[i].at) == Int3{})
    {
      continue;
    }
    m_Lattice.ForAround(m_Lattice.CellOf(lookers[i]),
                        repeats[i].zncc > 0.9f ? 2 : 1,
                        [&](size_t other, const Int3 &)
                        {
                          if (repeats[i].zncc > strongest[other])
                          {
                            strongest[other] = repeats[i].zncc;
                            m_Nodes[other].repeat = ToInt3(repeats[i].at);
                          }
                        });
  }
}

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
Guide::Grow(const Comparer & comparer, std::vector<size_t> fresh)
{
  std::vector<char> isFresh(m_Nodes.size());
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
    fresh = this->Solve(comparer, wave, plans);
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

std::vector<Plan>
Guide::PlanSites() const
{
  std::vector<Plan> plans(m_Nodes.size());
  ForEachInParallel(plans.size(),
                    256,
                    m_Bench.Threads(),
                    [&](size_t index)
                    {
                      Plan & plan = plans[index];
                      for (int reach = 1; reach <= 2 && plan.count == 0; ++reach)
                      {
                        this->PlanFromNeighbours(m_Nodes, index, reach, nullptr, plan);
                      }
                      std::copy_n(m_Nodes[index].repeat.data(), 3, plan.repeat);
                      plan.solved =
                        m_Nodes[index].IsSolved() && m_Nodes[index].measurement.zncc >= plan.starts[0].enough;
                      plan.solution = m_Nodes[index].measurement;
                    });

  // Further away, the nearest solved node only tells whether a cell has left the view.
  const int                          dimension = m_Bench.Dimension();
  std::vector<std::array<size_t, 2>> queue; // a cell, and that node
  std::vector<char>                  reached(m_Nodes.size());
  for (size_t index = 0; index < m_Nodes.size(); ++index)
  {
    if (m_Nodes[index].IsSolved())
    {
      reached[index] = 1;
      queue.push_back({ index, index });
    }
  }
  for (size_t next = 0; next < queue.size() && queue.size() < m_Nodes.size(); ++next)
  {
    const Node & source = m_Nodes[queue[next][1]];
    m_Lattice.ForAround(m_Lattice.CellOf(queue[next][0]),
                        1,
                        [&](size_t index, const Int3 &)
                        {
                          if (std::exchange(reached[index], 1))
                          {
                            return;
                          }
                          queue.push_back({ index, queue[next][1] });
                          Start start = StartFrom(source);
                          start.warp = AffinePart(start.warp, dimension);
                          const Warp warp = WarpAt(start.warp, source.at, m_Nodes[index].at, dimension);
                          for (int axis = 0; axis < dimension && plans[index].count == 0; ++axis)
                          {
                            const float position = m_Nodes[index].at[axis] + ShiftOf(warp, axis, dimension);
                            if (position < 0 || position >= m_Bench.GetLayout().size[axis])
                            {
                              plans[index].starts[plans[index].count++] = start;
                              plans[index].significance = certainSignificance;
                            }
                          }
                        });
  }
  return plans;
}

void
Guide::Measure(const Comparer & comparer, const Sites & sites, Measurement * measurements) const
{
  const auto siteOf = [&](size_t index)
  {
    Site site = sites[index];
    site.plan = int(m_Lattice.IndexOf(this->CellOf(ToInt3(site.at))));
    return site;
  };
  const float guided = float(m_Nodes.size()) / float(m_Nodes.size() + sites.Size());
  comparer.tools.RefineOnAll(
    { comparer.reference, comparer.target, this->PlanSites(), sites.Size(), siteOf, { guided, 1 } }, measurements);

  PoorFits poorFits(m_Bench);
  for (const Node & node : m_Nodes)
  {
    poorFits.Note(node.at, node.measurement);
  }
  poorFits.Flag(sites, measurements);
}

void
Guide::MoveMask(const Nodes & nodes, const std::vector<unsigned char> & mask, std::vector<unsigned char> & moved) const
{
  const int     dimension = m_Bench.Dimension();
  const Lattice pixels = m_Bench.Pixels();
  for (size_t index = 0; index < nodes.size(); ++index)
  {
    Plan plan{};
    this->PlanFromNeighbours(nodes, index, 1, nullptr, plan);
    if (plan.count == 0)
    {
      continue;
    }
    const Start & start = plan.starts[0];
    const auto [first, last] = this->BoundsOf(m_Lattice.CellOf(index));
    pixels.ForBox(first,
                  last,
                  [&](size_t pixel, const Int3 & at)
                  {
                    if (!mask[pixel])
                    {
                      return;
                    }
                    // A pixel sets all whose centres it may cover, so that stretching leaves no gaps.
                    const Warp          warp = WarpAt(start.warp, ToInt3(start.at), at, dimension);
                    std::array<Int3, 2> box{};
                    for (int axis = 0; axis < dimension; ++axis)
                    {
                      float reach = 0.05f;
                      for (int other = 0; other < dimension; ++other)
                      {
                        reach += std::abs(Deformation(&warp, axis, other, dimension)) / 2;
                      }
                      const float position = at[axis] + ShiftOf(warp, axis, dimension);
                      box[0][axis] = int(std::ceil(position - reach));
                      box[1][axis] = int(std::floor(position + reach));
                    }
                    pixels.ForBox(box[0], box[1], [&](size_t covered, const Int3 &) { moved[covered] = 1; });
                  });
  }
}
} // namespace itk::om
