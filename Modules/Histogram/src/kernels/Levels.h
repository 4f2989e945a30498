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

/** Halves to even, for values from 0 to 2^23. Unlike rint, it is quick on every processor. */
OM_FUNCTION float
RoundToWhole(float value)
{
  return (value + 8388608.0f) - 8388608.0f;
}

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
  const int level = RealLevel(levels, (value * 0.5f - levels->floatHalfLowest) * levels->floatScale, value);
  return level | -((int)(value * 0 != 0) | levels->unchanged);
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
  return RealLevel(levels, (float)even, (float)value) | -((int)((float)(value * 0) != 0) | levels->unchanged);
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

OM_FUNCTION bool
HasBytes(const Levels * levels)
{
  return levels->type == PixelUInt8 || levels->type == PixelInt8;
}

/** A GPU has a variant of each program for each pixel type, from which the compiler drops the others. */
OM_FUNCTION void
FixType(Levels * levels)
{
#ifndef OM_HOST
  levels->type = OM_VARIANT;
  levels->count = HasBytes(levels) ? Bins : levels->count;
#else
  static_cast<void>(levels);
#endif
}

/** Signed bytes are counted from -128. It is its own inverse. */
OM_FUNCTION int
LevelOfByte(const Levels * levels, int byte)
{
  return byte ^ (levels->lowest & 0xff);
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

OM_END_KERNELS

#endif
