#include "WideKernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "WideKernels.cxx"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::om::HWY_NAMESPACE
{
namespace
{
/** Inlined here, a kernel is vectorised for this target. */
template <auto VKernel, typename... TParameters>
HWY_FLATTEN void
Widened(TParameters... arguments)
{
  VKernel(arguments...);
}

WideKernels
ListWideKernels()
{
#define OM_WIDEN(name) Widened<name>,
  return { OM_WIDE_KERNELS(OM_WIDEN) };
}
} // namespace
} // namespace itk::om::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::om
{
HWY_EXPORT(ListWideKernels);

const WideKernels &
GetWideKernels()
{
  static const WideKernels kernels = HWY_DYNAMIC_DISPATCH(ListWideKernels)();
  return kernels;
}
} // namespace itk::om
#endif
