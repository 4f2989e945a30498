#ifndef Starts_h
#define Starts_h

// How a solved node starts other subsets.
#include "Guide.h"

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
  for (int i = 0; i < WarpSize; ++i)
  {
    warp.terms[i] = i % TermsOf(dimension) <= dimension ? warp.terms[i] : 0;
  }
  return warp;
}

/** Whether two warps about one centre would lead to the same match. */
inline bool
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
} // namespace itk::om

#endif
