#ifndef WideKernels_h
#define WideKernels_h

#include "HostBytes.h"

#include <optional>

// After those, which they use on the host.
#include "kernels/Global.h"
#include "kernels/Range.h"
#include "kernels/Tiled.h"

// The kernels that gain from wider vectors.
#define OM_WIDE_KERNELS(X)                                                                                             \
  X(FindRange)                                                                                                         \
  X(VoteLevels) X(TallyBlocks) X(MakeGlobalTable) X(MapLevels) X(VoteTiles) X(MakeTileTables) X(PackTables) X(MapTiles)

namespace itk::om
{
/** Compiled for this processor. */
struct WideKernels
{
#define OM_MEMBER(name) decltype(&om::name) name;
  OM_WIDE_KERNELS(OM_MEMBER)
#undef OM_MEMBER
};

const WideKernels &
GetWideKernels();

#define OM_WIDE_KERNEL_OF(program, function, variant)                                                                  \
  Kernel                                                                                                               \
  {                                                                                                                    \
    KernelName{ &(program), #function, variant }, GetWideKernels().function                                            \
  }
} // namespace itk::om

#endif
