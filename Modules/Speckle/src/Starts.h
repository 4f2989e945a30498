#ifndef Starts_h
#define Starts_h

// How a solved node starts other subsets.
#include "Guide.h"
#include "Warps.h"

namespace itk::om
{
/** The least correlation that is about as good as the node's. */
inline float
Enough(const Guide::Node & node)
{
  return 2 * node.measurement.zncc - 1.02f;
}

inline Start
StartFrom(const Guide::Node & node)
{
  return { node.detail.warp, { node.at[0], node.at[1], node.at[2] }, Enough(node) };
}

inline float
ShiftOf(const Warp & warp, int axis, int dimension)
{
  return warp.terms[axis * TermsOf(dimension)];
}

/** Quadratic terms are too noisy to carry beyond their own subset. */
inline Warp
AffinePart(Warp warp, int dimension)
{
  for (int axis = 0; axis < 2 && dimension == 2; ++axis)
  {
    std::fill_n(warp.terms + axis * TermsOf(2) + 3, 3, 0.0f);
  }
  return warp;
}

/** Whether two warps about one centre would lead to the same match. */
inline bool
Agree(const Warp & one, const Warp & other, const Bench & bench)
{
  const int dimension = bench.Dimension();
  const int reach = bench.Side() / 4;
  bool      agree = true;
  for (int shift = 0; shift < WarpSize; shift += TermsOf(dimension))
  {
    for (int term = 0; term <= dimension; ++term)
    {
      agree &= !(std::abs(one.terms[shift + term] - other.terms[shift + term]) * (term == 0 ? 1 : reach) > 0.5f);
    }
  }
  return agree;
}
} // namespace itk::om

#endif
