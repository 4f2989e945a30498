// An FFT of any size through global memory, a stage for each launch. OM_VARIANT is the stage's radix.
// The data are [line][element][column]: along x there is one column, and along y a line is a frame.
#include "kernels/Complex.h"

#define OM_NEEDS_DFT(size) ((size) == OM_VARIANT)
#include "Butterflies.h"

enum
{
  Radix = OM_VARIANT,
  Items = 128
};

/** An item does one of `count` butterflies. `done` is the product of the earlier radices. */
OM_KERNEL(Items)
Stage(OM_GLOBAL const float2 * __restrict__ in,
      OM_GLOBAL float2 * __restrict__ out,
      unsigned count,
      unsigned size,
      unsigned columns,
      unsigned done)
{
  const unsigned item = (unsigned)GroupX() * Items + ItemId();
  if (item >= count)
  {
    return;
  }
  const unsigned span = size / Radix;
  const unsigned j = item / columns % span;
  const unsigned k = j % done;
  const size_t   line = (size_t)(item / columns / span) * size * columns + item % columns;
  float          re[Radix], im[Radix];
  float2         twiddles[Radix];
  OM_UNROLL
  for (int n = 0; n < Radix; ++n)
  {
    float2 value = in[line + (size_t)(j + n * span) * columns];
    value = n == 0 ? value : Product(value, NextTwiddle(twiddles, n, (float)k / (float)(done * Radix)));
    re[n] = value.x;
    im[n] = value.y;
  }
  OM_DFT(OM_VARIANT)(re, im);
  OM_UNROLL
  for (int n = 0; n < Radix; ++n)
  {
    out[line + (size_t)((j - k) * Radix + k + n * done) * columns] = Float2(re[n], im[n]);
  }
}

/** The steps of Bluestein's algorithm: an item makes one of `count` results. Element m of a line is factors[m] times
 * the input's element m, or -m if `mirrored`; it is 0 where the input has none. */
OM_KERNEL(Items)
Scale(OM_GLOBAL const float2 * __restrict__ in,
      OM_GLOBAL float2 * __restrict__ out,
      OM_GLOBAL const float2 * __restrict__ factors,
      unsigned count,
      unsigned inSize,
      unsigned outSize,
      unsigned columns,
      int      mirrored)
{
  const unsigned item = (unsigned)GroupX() * Items + ItemId();
  if (item < count)
  {
    const unsigned m = item / columns % outSize;
    const size_t   source = (size_t)(item / columns / outSize) * inSize + (mirrored && m > 0 ? inSize - m : m);
    out[item] = m < inSize ? Product(in[source * columns + item % columns], factors[m]) : Float2(0, 0);
  }
}
