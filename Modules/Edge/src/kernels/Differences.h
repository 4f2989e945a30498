#ifndef kernels_Differences_h
#define kernels_Differences_h

#include "kernels/EdgeTask.h"

OM_BEGIN_KERNELS

enum
{
  DifferencesBlock = 4096
};

/** For each row of the task's box and each axis, the sum (x) and the number (y) of the finite absolute differences
 * between its pixels and the next ones along that axis. `firstRow` is the number of the box's first row in `sums`. */
OM_KERNEL(EdgeGroupSize)
SumDifferences(OM_GLOBAL const void * input, OM_GLOBAL float2 * sums, EdgeTask task, Int64 firstRow)
{
  OM_LOCAL_ARRAY(float, scratch, EdgeGroupSize);
  const int   rows = task.end[1] - task.first[1];
  const int   y = task.first[1] + GroupX() % rows;
  const int   z = task.first[2] + GroupX() / rows;
  const int   axis = GroupY();
  const Int64 row = task.inputOrigin + y * task.inputRow + z * task.inputPlane;
  const Int64 step = axis == 0 ? 1 : axis == 1 ? task.inputRow : task.inputPlane;
  const bool  last = (axis == 1 && y + 1 == task.size[1]) || (axis == 2 && z + 1 == task.size[2]);
  const int   pairs = last ? 0 : task.size[0] - (axis == 0);
  float       sum = 0;
  float       count = 0;
  // Blocks keep a float's rounding small on long rows.
  for (int start = 0; start < pairs; start += DifferencesBlock)
  {
    const int length = min(pairs - start, (int)DifferencesBlock);
    float     blockSum = 0;
    int       blockCount = 0;
#define OM_SUM(name, Type)                                                                                             \
  if (task.inputType == Pixel##name)                                                                                   \
  {                                                                                                                    \
    OM_GLOBAL const Type * pixels = (OM_GLOBAL const Type *)input + (row + start);                                     \
    OM_VECTOR_LOOP(reduction(+ : blockSum) reduction(+ : blockCount))                                                  \
    OM_FOR_ITEMS (x, length)                                                                                           \
    {                                                                                                                  \
      const float difference = fabs((float)(pixels[x + step] - pixels[x]));                                            \
      const bool  finite = difference <= 3e38f;                                                                        \
      blockSum += finite ? difference : 0.0f;                                                                          \
      blockCount += finite;                                                                                            \
    }                                                                                                                  \
  }
    OM_PIXEL_TYPES(OM_SUM)
#undef OM_SUM
    sum += blockSum;
    count += (float)blockCount;
  }
  sum = GroupSum(sum, scratch);
  count = GroupSum(count, scratch);
  if (ItemId() == 0)
  {
    sums[(firstRow + GroupX()) * 3 + axis] = Float2(sum, count);
  }
}

OM_END_KERNELS

#endif
