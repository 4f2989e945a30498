#include "Guide.h"

namespace itk::om
{
constexpr int activeReach = 2; // cells around a site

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
} // namespace itk::om
