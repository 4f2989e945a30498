#ifndef ValueRange_h
#define ValueRange_h

#include "Slices.h"
#include "kernels/Levels.h"
#include "omEqualizationEngine.h"

namespace itk::om
{
/** Finds the range of the counted values, where the job needs it, and lays the levels out over it. */
Levels
ChooseLevels(Slicer & slicer, const EqualizationJob & job);
} // namespace itk::om

#endif
