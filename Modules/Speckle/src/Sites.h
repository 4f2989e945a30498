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
SiteAt(const Int3 & at, int plan)
{
  return { { at[0], at[1], at[2] }, {}, plan };
}

} // namespace itk::om

#endif
