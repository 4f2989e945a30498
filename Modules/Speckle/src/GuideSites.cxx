// What a grown guide is used for.
#include "PoorFits.h"
#include "Starts.h"

#include <utility>

namespace itk::om
{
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
