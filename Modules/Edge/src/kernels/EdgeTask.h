#ifndef kernels_EdgeTask_h
#define kernels_EdgeTask_h

#include "kernels/Pixel.h"

OM_BEGIN_KERNELS

// In the order of EdgeEnums.
enum
{
  ResponseMagnitude,
  ResponseSum,
  ResponseMaximum,
  ResponseComponent
};
enum
{
  EdgeReplicate,
  EdgeMirror,
  EdgeZero
};

enum
{
  EdgeGroupSize = 128,
  RowsPerItem = 4
};

/** A box of output pixels and the pixels around it. Coordinates count from the image's first pixel. */
typedef struct
{
  Int64 inputOrigin; // the index that pixel (0, 0, 0) would have
  Int64 inputRow;
  Int64 inputPlane;
  Int64 outputOrigin;
  Int64 outputRow;
  Int64 outputPlane;
  int   size[3];
  int   first[3];
  int   end[3];
  int   rowsPerGroup; // on the host
  int   inputType;
  int   outputType;
  int   border;
  int   directions; // 2, 3 or 4
  int   response;
  int   component;
  int   rounds;    // whether the output is an integer
  int   exact;     // whether the responses are whole numbers, so that the rounded root has one right value
  int   threshold; // whether there is one
  int   keepBelow;
} EdgeTask;

/** Where each number lies among the task's constants, which have the working precision. */
enum
{
  ConstantSide, // the smoothing weights
  ConstantMiddle,
  ConstantScale, // for each direction
  ConstantThreshold = ConstantScale + 4,
  ConstantEdgeValue,
  ConstantLowest, // of an integer output
  ConstantHighest,
  ConstantCount
};

/** The index that stands in for one that is at most one step outside, or -1 for zero. */
OM_FUNCTION int
InsideIndex(int index, int size, int border)
{
  const int inward = border == EdgeMirror && size > 1;
  const int outside = border == EdgeZero ? -1 : index < 0 ? inward : size - 1 - inward;
  return (unsigned)index < (unsigned)size ? index : outside;
}

/** The root of a sum of squares, rounded without error, from an estimate that is at most one off. The sum may have
 * wrapped, since only its small difference from the estimate's square matters. */
OM_FUNCTION int
ExactRoot(unsigned squares, int estimate)
{
  const int excess = (int)(squares - (unsigned)estimate * (unsigned)estimate);
  return estimate + (excess > estimate) - (excess <= -estimate && estimate > 0);
}

OM_END_KERNELS

#endif
