#ifndef kernels_Complex_h
#define kernels_Complex_h

// What the FFTs on a GPU share.
#include "kernels/ScalarReal.h"

#define OM_PASTE(a, b) a##b
#define OM_DFT(size) OM_PASTE(Dft, size)

OM_FUNCTION float2
Product(float2 a, float2 b)
{
  return Float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

/** exp(2 pi i turns) */
OM_FUNCTION float2
Rotation(float turns)
{
  float cosine = 0;
  float sine = 0;
  CosSin(turns, &cosine, &sine);
  return Float2(cosine, sine);
}

/** Sets twiddles[k] to the k-th power of twiddles[1], for k from 1 on, in order. Halving k keeps the rounding small. */
OM_FUNCTION float2
NextTwiddle(float2 * twiddles, int k)
{
  return twiddles[k] = k == 1 ? twiddles[1] : Product(twiddles[k / 2], twiddles[k - k / 2]);
}

#endif
