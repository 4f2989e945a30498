#ifndef kernels_FftStage_h
#define kernels_FftStage_h

#include "kernels/Prelude.h"

OM_BEGIN_KERNELS

enum
{
  FftStageGroupSize = 64
};

/** One Stockham stage of any radix, along an axis of `size` elements that lie `stride` apart. `done` is the product of
 * the earlier radices. One group works on one row of `width` elements. */
OM_KERNEL(FftStageGroupSize)
FftStage(OM_GLOBAL const float2 * in, OM_GLOBAL float2 * out, int width, int size, int stride, int done, int radix)
{
  const int period = done * radix;
  OM_FOR_ITEMS (x, width)
  {
    const size_t             index = (size_t)GroupX() * width + x;
    const int                k = (int)(index / stride % size);
    const int                source = k / period * done + k % done;
    OM_GLOBAL const float2 * line = in + (index - (size_t)k * stride);
    float2                   sum = Float2(0, 0);
    for (int n = 0, angle = 0; n < radix; ++n, angle = (angle + k) % period)
    {
      float cosine = 0;
      float sine = 0;
      CosSin((float)angle / (float)period, &cosine, &sine);
      const float2 value = line[(size_t)(source + n * (size / radix)) * stride];
      sum.x += value.x * cosine - value.y * sine;
      sum.y += value.x * sine + value.y * cosine;
    }
    out[index] = sum;
  }
}

OM_END_KERNELS

#endif
