#ifndef ValueRange_h
#define ValueRange_h

#include "Slices.h"
#include "kernels/Levels.h"
#include "omEqualizationEngine.h"

namespace itk::om
{
/** Splits `count` pixels among the groups of a launch. */
struct Chunks
{
  Chunks(const Stream & stream, size_t count);

  int size; ///< a multiple of 16
  int groups;
  int mostGroups; ///< for this many pixels or fewer
};

/** Finds the range of the counted values, where the job needs it, and lays the levels out over it. */
Levels
ChooseLevels(Slicer & slicer, const EqualizationJob & job);
} // namespace itk::om

#endif
