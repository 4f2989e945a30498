#ifndef kernels_Levels_h
#define kernels_Levels_h

// From pixels to the levels that are counted, and from table entries back to pixels. Every operation here is rounded
// as IEEE 754 says on every back end, so equalisation gives the same bits on all.
#include "kernels/Pixel.h"

#ifdef __OPENCL_VERSION__
#  pragma OPENCL FP_CONTRACT OFF
#endif

OM_BEGIN_KERNELS

enum
{
  HistogramGroupSize = 256,
  Bins = 256
};

/** Doubles travel as bits, since not every device has the type. */
typedef struct
{
  Int64    halfLowest; // of a real input's range
  Int64    scale;      // levels for each unit of half a value
  Int64    outputMinimum;
  Int64    outputMaximum;
  float    floatHalfLowest; // the same for float
  float    floatScale;
  float    floatMinimum; // also for integers
  float    floatMaximum;
  int      type;
  int      count;
  int      lowest;     // of an integer input: the value at level 0
  int      evenLevels; // of a real input: those that are evenly spaced
  unsigned firstKey;   // and the others, which are spaced like floats
  unsigned keys;
  int      keyShift;
  int      unchanged; // whether real pixels pass through
} Levels;

/** Orders floats as unsigned integers. */
OM_FUNCTION unsigned
FloatKey(float value)
{
  const unsigned bits = (unsigned)FloatBits(value + 0.0f); // -0 becomes +0
  return bits >> 31 ? ~bits : bits | 0x80000000u;
}

/** A real value's level is the sum of two that rise with it. The evenly spaced ones tell close values apart; those
 * spaced like floats still do when an outlier stretches the range. */
OM_FUNCTION int
RealLevel(const Levels * levels, float even, float value)
{
  const unsigned key = min(max(FloatKey(value), levels->firstKey) - levels->firstKey, levels->keys);
  return (int)max(0.0f, min(even, (float)(levels->evenLevels - 1))) + (int)(key >> levels->keyShift);
}

// Level<name>() is -1 for a value that is not counted. Value<name>() makes the output from a table entry: for integers
// its height above the output's minimum, for reals its share of the output's range.
#define OM_INTEGER_LEVELS(name, Type)                                                                                  \
  OM_FUNCTION int Level##name(const Levels * levels, Type value)                                                       \
  {                                                                                                                    \
    return max(0, min(value - levels->lowest, levels->count - 1));                                                     \
  }                                                                                                                    \
  OM_FUNCTION Type Value##name(const Levels * levels, float entry)                                                     \
  {                                                                                                                    \
    return (Type)(int)(RoundToWhole(entry) + levels->floatMinimum);                                                    \
  }

OM_INTEGER_LEVELS(UInt8, unsigned char)
OM_INTEGER_LEVELS(Int8, signed char)
OM_INTEGER_LEVELS(UInt16, unsigned short)
OM_INTEGER_LEVELS(Int16, short)

OM_FUNCTION int
LevelFloat(const Levels * levels, float value)
{
  return isfinite(value) && !levels->unchanged
           ? RealLevel(levels, (value * 0.5f - levels->floatHalfLowest) * levels->floatScale, value)
           : -1;
}

OM_FUNCTION float
ValueFloat(const Levels * levels, float share)
{
  const float halfway = (levels->floatMaximum * 0.5f - levels->floatMinimum * 0.5f) * share;
  return share >= 1 ? levels->floatMaximum : min(levels->floatMinimum + halfway + halfway, levels->floatMaximum);
}

OM_FUNCTION int
LevelDouble(const Levels * levels, double value)
{
  const double even = (value * 0.5f - DoubleFromBits(levels->halfLowest)) * DoubleFromBits(levels->scale);
  return isfinite(value) && !levels->unchanged ? RealLevel(levels, (float)even, (float)value) : -1;
}

OM_FUNCTION double
ValueDouble(const Levels * levels, float share)
{
  const double lowest = DoubleFromBits(levels->outputMinimum);
  const double highest = DoubleFromBits(levels->outputMaximum);
  const double halfway = (highest * 0.5f - lowest * 0.5f) * share;
  return share >= 1 ? highest : min(lowest + halfway + halfway, highest);
}

OM_FUNCTION bool
HasRealPixels(const Levels * levels)
{
  return levels->type == PixelFloat || levels->type == PixelDouble;
}

/** The largest table entry. */
OM_FUNCTION float
TableRange(const Levels * levels)
{
  return HasRealPixels(levels) ? 1 : levels->floatMaximum - levels->floatMinimum;
}

/** a / b for a >= 0 and b > 0, correctly rounded, which OpenCL's division need not be. */
OM_FUNCTION float
Divide(float a, float b)
{
  float quotient = a / b;
#ifdef __OPENCL_VERSION__
  quotient += fma(-quotient, b, a) / b;
  const float residual = fma(-quotient, b, a);
  const float neighbour = nextafter(quotient, residual > 0 ? MAXFLOAT : 0.0f);
  quotient = fabs(fma(-neighbour, b, a)) < fabs(residual) ? neighbour : quotient;
#endif
  return quotient;
}

/** Adds to a count that on the host no other group touches. */
OM_FUNCTION void
AddCount(OM_GLOBAL unsigned * count, unsigned votes)
{
#ifdef OM_HOST
  *count += votes;
#else
  AtomicAdd(count, votes);
#endif
}

/** An item's votes for one level in a row. On a GPU they are held back, so that a flat area is not a queue at one
 * count. */
typedef struct
{
  int      level;
  unsigned votes;
} Ballot;

OM_FUNCTION void
Vote(Ballot * ballot, OM_GLOBAL unsigned * counts, int level)
{
  if (GroupSize() > 1 && level == ballot->level)
  {
    ++ballot->votes;
    return;
  }
  if (ballot->level >= 0)
  {
    AddCount(counts + ballot->level, ballot->votes);
  }
  ballot->level = level;
  ballot->votes = 1;
}

/** Votes for the pixels x = ItemId(), ... below `count`; `index` and `maskIndex` are expressions in x. */
#define OM_VOTE_ROW(name, Type, count, index, maskIndex)                                                               \
  if (levels.type == Pixel##name)                                                                                      \
  {                                                                                                                    \
    OM_FOR_ITEMS (x, count)                                                                                            \
    {                                                                                                                  \
      const int level = Level##name(&levels, ((OM_GLOBAL const Type *)input)[index]);                                  \
      Vote(&ballot, counts, masked && !mask[maskIndex] ? -1 : level);                                                  \
    }                                                                                                                  \
  }

OM_END_KERNELS

#endif
