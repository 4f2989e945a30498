#ifndef Guide_h
#define Guide_h

#include "Comparer.h"

namespace itk::om
{
/** A coarse field that grows from seeds in waves, and from which all sites then start at once. Its nodes are about
 * three quarters of a subset apart, however dense the sites. */
class Guide
{
public:
  struct Node
  {
    Int3        at{};
    bool        active = false; ///< in the mask, and near a site
    Int3        repeat{};
    Measurement measurement = Failure(StatusNoMatch);
    Detail      detail{};
    int         attempts = 0;
    int         origin = -1; ///< the seed that it grew from

    bool
    IsSolved() const
    {
      return measurement.status == StatusOk;
    }

    /** Forgets all but its place. */
    void
    Reset()
    {
      *this = { at, active, repeat };
    }
  };

  /** The state of a field, for a later frame to start from. */
  using Nodes = std::vector<Node>;

  Guide(Tools & tools, const Reference & reference, const Sites & sites);

  const Nodes &
  GetNodes() const
  {
    return m_Nodes;
  }

  const Lattice &
  GetLattice() const
  {
    return m_Lattice;
  }

  int
  GetPitch() const
  {
    return m_Pitch;
  }

  /** Begins a frame, from an earlier frame's nodes if there are any. */
  void
  Begin(const Comparer & comparer, const Nodes & earlier);

  /** Solves nodes from plans of their own and grows the field from them. Returns how many nodes it gained. */
  size_t
  Sow(const Comparer & comparer, const std::vector<size_t> & nodes, std::vector<Plan> plans);

  /** Finds out what texture the nodes have that nothing has reached. */
  void
  Survey(const Comparer & comparer);

  void
  Measure(const Comparer & comparer, const Sites & sites, Measurement * measurements) const;

  /** Sets the pixels of `moved` to which a field of this guide takes the mask. */
  void
  MoveMask(const Nodes & nodes, const std::vector<unsigned char> & mask, std::vector<unsigned char> & moved) const;

private:
  /** Nodes to be solved at once. The first have a plan each; the leaps after them share that of their source. */
  struct Wave
  {
    std::vector<size_t> nodes;
    std::vector<Plan>   plans;
    std::vector<int>    leaps; ///< the plan of each

    size_t
    Adjacent() const
    {
      return nodes.size() - leaps.size();
    }

    int
    PlanOf(size_t i) const
    {
      return i < this->Adjacent() ? int(i) : leaps[i - this->Adjacent()];
    }
  };

  void
  LayOut(const Sites & sites);

  void
  PlaceNodes(const Reference & reference, const Sites & sites);

  void
  NoteRepeats(Searcher & searcher, const Reference & reference);

  Int3
  CellOf(const Int3 & at) const;

  /** The first and the last pixel of a cell. */
  std::array<Int3, 2>
  BoundsOf(const Int3 & cell) const;

  /** Returns those that it solved. */
  std::vector<size_t>
  Solve(const Comparer & comparer, Wave & wave);

  /** The nodes that may gain from starting at one of `fresh`, in order. */
  std::vector<size_t>
  FindGainers(const std::vector<size_t> & fresh) const;

  /** Extends a wave to the untried nodes up to `reach` cells from its sources. It marks those that it has considered as
   * `closed`. */
  void
  AddLeaps(int reach, Wave & wave, std::vector<char> & closed);

  void
  Grow(const Comparer & comparer, std::vector<size_t> fresh);

  /** Starts for a node from the solved nodes within `reach` that have `offers` set, if it is given. They are the
   * nearest and best that disagree with each other. Returns the first one's node. */
  size_t
  PlanFromNeighbours(const Nodes & nodes, size_t index, int reach, const std::vector<char> * offers, Plan & plan) const;

  /** For each cell. */
  std::vector<Plan>
  PlanSites() const;

  const Bench & m_Bench;
  Int3          m_First{};
  int           m_Pitch = 1;
  Lattice       m_Lattice;
  Nodes         m_Nodes;
};
} // namespace itk::om

#endif
