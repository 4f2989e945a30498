#ifndef kernels_Groups_h
#define kernels_Groups_h

// What the speckle programs need on a device. Their odd variants have groups of one item, for OpenCL on a CPU: PoCL
// does not finish compiling barriers in such loops.
#include "kernels/Pixel.h"
#include "kernels/SpeckleTypes.h"

#ifndef OM_HOST
#  include "kernels/ScalarReal.h"
#endif

#ifdef OM_HOST
#  define OM_GROUP(size) 1
#elif OM_VARIANT % 2 == 1
#  define OM_GROUP(size) 1
#  undef Barrier
#  undef GlobalBarrier

#  define Barrier()
#  define GlobalBarrier()
#  define GroupSum(value, scratch) (value)
#else
#  define OM_GROUP(size) (size)
#endif

#ifdef __OPENCL_VERSION__
#  define nullptr 0
#endif

// Strides a loop over the items of a group and the lanes of a Real.
#define OM_FOR_LANES(index, first, end)                                                                                \
  for (int index = (first) + ItemId() * lanes; index < (end); index += GroupSize() * lanes)

#define OM_FOR_UNROLLED(index, count)                                                                                  \
  OM_UNROLL                                                                                                            \
  for (int index = 0; index < (count); ++index)

#endif
