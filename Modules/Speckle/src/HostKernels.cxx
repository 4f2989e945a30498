#include "HostKernels.h"

#include "kernels/Groups.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "HostKernels.cxx"
#include <hwy/foreach_target.h>

#include "VectorReal-inl.h"

// Loops unroll, and arrays of vectors become registers, only once their functions are inlined.
#undef OM_FUNCTION
#define OM_FUNCTION HWY_INLINE

HWY_BEFORE_NAMESPACE();
namespace itk::om::HWY_NAMESPACE
{
namespace
{
static_assert(lanes <= WidestVector);

namespace search
{
#include "kernels/Search.h"
}

// NOLINTBEGIN(readability-duplicate-include)
#undef OM_VARIANT
#define OM_VARIANT 0
namespace firstOrder
{
#include "kernels/Refine.h"
}
#undef OM_VARIANT
#define OM_VARIANT 2
namespace secondOrder
{
#include "kernels/Refine.h"
}
#undef OM_VARIANT
#define OM_VARIANT 4
namespace volume
{
#include "kernels/Refine.h"
}
// NOLINTEND(readability-duplicate-include)

float
CompareDescriptors(const float * queries, const float * features, int elements, float * scores)
{
  Real highest = Splat(-1);
  for (int first = 0; first < featuresAtOnce; first += lanes)
  {
    Real sums[queriesAtOnce];
    OM_FOR_UNROLLED(query, queriesAtOnce)
    {
      sums[query] = Splat(0);
    }
    for (int element = 0; element < elements; ++element)
    {
      const Real values = LoadReal(features + element * featuresAtOnce + first);
      OM_FOR_UNROLLED(query, queriesAtOnce)
      {
        sums[query] = sums[query] + values * Splat(queries[element * queriesAtOnce + query]);
      }
    }
    OM_FOR_UNROLLED(query, queriesAtOnce)
    {
      StoreReal(scores + query * featuresAtOnce + first, sums[query]);
      highest = Max(highest, sums[query]);
    }
  }
  return hn::ReduceMax(tag, highest);
}

HostKernels
ListKernels()
{
  return { search::MeasureLevels, search::Standardize,
           search::FilterLines,   search::MakeTemplates,
           search::SearchTiles,   search::ClimbRound,
           search::Breed,         { firstOrder::RefineSites, secondOrder::RefineSites, volume::RefineSites },
           CompareDescriptors };
}
} // namespace
} // namespace itk::om::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::om
{
HWY_EXPORT(ListKernels);

const HostKernels &
GetHostKernels()
{
  static const HostKernels kernels = HWY_DYNAMIC_DISPATCH(ListKernels)();
  return kernels;
}
} // namespace itk::om
#endif
