#ifndef HostEdges_h
#define HostEdges_h

#include "kernels/EdgeTask.h"

#include <array>

namespace itk::om
{
template <typename TScalar>
using EdgeConstants = std::array<TScalar, ConstantCount>;

// The host's kernels. A group takes rowsPerGroup rows of one plane, through all columns.
void
HostEdges(const void * input, void * output, EdgeTask task, EdgeConstants<float> constants);
void
HostEdges(const void * input, void * output, EdgeTask task, EdgeConstants<double> constants);
} // namespace itk::om

#endif
