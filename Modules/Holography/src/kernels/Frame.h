#ifndef kernels_Frame_h
#define kernels_Frame_h

#include "kernels/Prelude.h"

OM_BEGIN_KERNELS

enum
{
  BorderMean,
  BorderEdge,
  BorderPeriodic
};

/** A transform yields two real planes, as its real and imaginary parts, or one complex field. */
enum
{
  WaveletPair,
  AngularPair,
  AngularField
};

enum
{
  StorePair,
  StoreAmplitude,
  StorePhase,
  StoreComplex
};

/** The hologram lies at the start of the padded frame, and the padding wraps around to its other side. */
typedef struct
{
  int width;
  int height;
  int paddedWidth;
  int paddedHeight;
  int border;
  int transfer;
} Frame;

/** Where planes go: the rectangle of plane p is image number (p - origin) % slots of the output. */
typedef struct
{
  int x;
  int y;
  int width;
  int height;
  int firstPlane;
  int endPlane;
  int origin;
  int slots;
  int store;
} Target;

/** Consecutive transforms. */
typedef struct
{
  int table; // the first one's place in the transfer tables
  int plane; // the first one's first plane
  int count;
} Batch;

/** The hologram's index that a padded index shows, or -1 for the mean. */
OM_FUNCTION int
SourceIndex(int index, int size, int padded, int border)
{
  const bool before = index >= size + (padded - size + 1) / 2;
  const int  wrapped = before ? index - padded + size : index - size;
  // A kernel reaches less than half a frame, so padding beyond one period is never seen.
  const int outside = border == BorderPeriodic ? max(0, min(wrapped, size - 1)) : before ? 0 : size - 1;
  return index < size ? index : border == BorderMean ? -1 : outside;
}

// A transfer function is even, so its tables hold the frequencies 0 to N / 2: for each transform x, then y.
OM_FUNCTION int
Fold(int index, int size)
{
  return min(index, size - index);
}

OM_FUNCTION int
TableY(Frame frame)
{
  return frame.paddedWidth / 2 + 1;
}

OM_FUNCTION size_t
TableStart(Frame frame, int table)
{
  return (size_t)table * (TableY(frame) + frame.paddedHeight / 2 + 1);
}

OM_FUNCTION void
LoadEntry(OM_GLOBAL const float4 * heads, OM_GLOBAL const float2 * tails, int index, float * entry)
{
  const float4 head = heads[index];
  const float2 tail = tails[index];
  entry[0] = head.x;
  entry[1] = head.y;
  entry[2] = head.z;
  entry[3] = head.w;
  entry[4] = tail.x;
  entry[5] = tail.y;
}

OM_FUNCTION int
PlaneOf(Target target, Batch batch, int transform)
{
  return batch.plane + (target.store == StorePair ? 2 : 1) * transform;
}

OM_FUNCTION bool
IsWanted(Target target, int plane)
{
  return plane >= target.firstPlane && plane < target.endPlane;
}

/** The index of the first pixel in a row of the target's rectangle. */
OM_FUNCTION size_t
RowStart(Target target, int plane, int row)
{
  const int slot = (plane - target.origin + target.slots) % target.slots;
  return ((size_t)slot * target.height + row) * target.width;
}

OM_END_KERNELS

#endif
