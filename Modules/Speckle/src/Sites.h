#ifndef Sites_h
#define Sites_h

#include "Lattice.h"
#include "kernels/SpeckleTypes.h"
#include "omSpeckleEngine.h"

namespace itk::om
{
/** The points to measure: a grid, which takes no memory, or a list. */
class Sites
{
public:
  Sites() = default;

  explicit Sites(const SpeckleGrid & grid)
    : m_Grid(grid)
    , m_IsGrid(true)
  {
  }

  /** Null for a list. */
  const SpeckleGrid *
  GetGrid() const
  {
    return m_IsGrid ? &m_Grid : nullptr;
  }

  size_t
  Size() const
  {
    return m_IsGrid ? Lattice{ m_Grid.count }.Size() : m_List.size();
  }

  void
  Add(const Site & site)
  {
    m_List.push_back(site);
  }

  Site
  operator[](size_t index) const
  {
    if (!m_IsGrid)
    {
      return m_List[index];
    }
    const Int3 cell = Lattice{ m_Grid.count }.CellOf(index);
    Site       site{};
    for (int axis = 0; axis < 3; ++axis)
    {
      site.at[axis] = m_Grid.first[axis] + cell[axis] * m_Grid.step;
    }
    return site;
  }

private:
  SpeckleGrid       m_Grid;
  bool              m_IsGrid = false;
  std::vector<Site> m_List;
};

inline Site
SiteAt(const Int3 & at, int plan = 0)
{
  return { { at[0], at[1], at[2] }, {}, plan };
}

/** A start that only shifts the subset at `at`, and that no other start makes needless. */
inline Start
StartTowards(const Int3 & at, const Int3 & target, int dimension)
{
  Start start{ {}, { at[0], at[1], at[2] }, 2 };
  for (int axis = 0; axis < dimension; ++axis)
  {
    start.warp.terms[axis * TermsOf(dimension)] = float(target[axis] - at[axis]);
  }
  return start;
}

/** The start's warp about another centre. */
inline Warp
WarpAt(const Warp & warp, const Int3 & from, const Int3 & to, int dimension)
{
  const float offset[3] = { float(to[0] - from[0]), float(to[1] - from[1]), float(to[2] - from[2]) };
  return MoveWarp(warp, offset, dimension);
}

// The significance that a match needs grows with the number of places that were tried for it.
constexpr float grownSignificance = 5;
constexpr float seedSignificance = 6.5;
constexpr float searchSignificance = 7.5;
constexpr float certainSignificance = 10;
} // namespace itk::om

#endif
