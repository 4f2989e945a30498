#ifndef Warps_h
#define Warps_h

// What the plans of all searches are made of.
#include "Lattice.h"
#include "kernels/SpeckleTypes.h"

namespace itk::om
{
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
