#ifndef kernels_StepButterfly_h
#define kernels_StepButterfly_h

// A butterfly whose radix is chosen at run time.
#include "kernels/Complex.h"
#include "kernels/Step.h"

#define OM_NEEDS_DFT(size) 1
#include "Butterflies.h"

enum
{
  LargestRadix = OM_VARIANT == AnyStep ? LargestStepRadix : LargestCommonRadix
};

/** A small butterfly of a stage. Its element n is slots[n * stride] in local memory, in + n * inStep of the line that
 * the step reads, and out + n * outStep of the line that it writes. */
typedef struct
{
  OM_LOCAL float2 * slots;
  int               radix;
  int               stride;
  int               in;
  int               inStep;
  int               out;
  int               outStep;
} Part;

/** Global memory that a butterfly reads or writes itself. */
typedef struct
{
  bool                     reads;
  bool                     writes;
  OM_GLOBAL const float2 * from;
  OM_GLOBAL float2 *       to;
  unsigned                 fromStep;
  unsigned                 toStep;
  unsigned                 outLength;
} Direct;

/** Rotates element n by n * turns before a DFT. */
OM_FUNCTION void
Gather(const Part * part, const Direct * direct, int radix, bool rotates, float turns, float * re, float * im)
{
  float2 values[LargestRadix], twiddles[LargestRadix];
  if (direct->reads)
  {
    OM_UNROLL
    for (int n = 0; n < radix; ++n)
    {
      values[n] = direct->from[(size_t)n * direct->fromStep];
    }
  }
  else
  {
    OM_UNROLL
    for (int n = 0; n < radix; ++n)
    {
      values[n] = part->slots[n * part->stride];
    }
  }
  if (rotates)
  {
    twiddles[1] = Rotation(turns);
    OM_UNROLL
    for (int n = 1; n < radix; ++n)
    {
      values[n] = Product(values[n], NextTwiddle(twiddles, n));
    }
  }
  OM_UNROLL
  for (int n = 0; n < radix; ++n)
  {
    re[n] = values[n].x;
    im[n] = values[n].y;
  }
}

OM_FUNCTION void
Scatter(const Part * part, const Direct * direct, int radix, const float * re, const float * im)
{
  if (direct->writes)
  {
    OM_UNROLL
    for (int n = 0; n < radix; ++n)
    {
      if ((unsigned)(part->out + n * part->outStep) < direct->outLength)
      {
        direct->to[(size_t)n * direct->toStep] = Float2(re[n], im[n]);
      }
    }
    return;
  }
  OM_UNROLL
  for (int n = 0; n < radix; ++n)
  {
    part->slots[n * part->stride] = Float2(re[n], im[n]);
  }
}

OM_FUNCTION void
Multiply(const Part * part, OM_GLOBAL const float2 * factors, int radix, float * re, float * im)
{
  OM_UNROLL
  for (int n = 0; n < radix; ++n)
  {
    const float2 value = Product(Float2(re[n], im[n]), factors[part->in + n * part->inStep]);
    re[n] = value.x;
    im[n] = value.y;
  }
}

#define Dft1(re, im)

/** If it `convolves`, a product with `factors` and a second DFT follow the first. */
OM_LARGE_FUNCTION void
Transform(const Part *             part,
          const Direct *           direct,
          bool                     rotates,
          float                    turns,
          bool                     convolves,
          OM_GLOBAL const float2 * factors)
{
  float re[LargestRadix], im[LargestRadix];
  switch (part->radix)
  {
#define OM_CASE(size)                                                                                                  \
  case size:                                                                                                           \
    if ((size) <= LargestRadix)                                                                                        \
    {                                                                                                                  \
      Gather(part, direct, size, rotates, turns, re, im);                                                              \
      _Pragma("unroll 1") for (int left = convolves; left >= 0; --left)                                                \
      {                                                                                                                \
        Dft##size(re, im);                                                                                             \
        if (left > 0)                                                                                                  \
        {                                                                                                              \
          Multiply(part, factors, size, re, im);                                                                       \
        }                                                                                                              \
      }                                                                                                                \
      Scatter(part, direct, size, re, im);                                                                             \
    }                                                                                                                  \
    break;
    OM_STEP_RADICES(OM_CASE)
  }
}

#endif
