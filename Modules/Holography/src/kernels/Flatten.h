#ifndef kernels_Flatten_h
#define kernels_Flatten_h

// From the camera's pixels to floats, divided by the background, and their mean.
#include "kernels/Pixel.h"

OM_BEGIN_KERNELS

enum
{
  FlattenGroupSize = 256,
  FlattenBlock = 2048
};

/** Group g does the blocks g, g + groups, ..., and leaves the sum, the sum of magnitudes and the count of their valid
 * pixels in sums[g]. A pixel is NaN if it is not finite or its background is dead. */
OM_KERNEL(FlattenGroupSize)
Flatten(OM_GLOBAL const void *   pixels,
        int                      type,
        int                      count,
        int                      groups,
        int                      hasBackground,
        OM_GLOBAL const float *  background,
        OM_GLOBAL const float4 * backgroundLevel,
        OM_GLOBAL float *        image,
        OM_GLOBAL float4 *       sums)
{
  OM_LOCAL_ARRAY(float, scratch, FlattenGroupSize);
  const float dead = hasBackground ? backgroundLevel->x / 16 : 0;
  float       sum = 0;
  float       magnitude = 0;
  float       valid = 0;
  for (int start = GroupX() * FlattenBlock; start < count; start += groups * FlattenBlock)
  {
    const int         length = min(count - start, (int)FlattenBlock);
    OM_GLOBAL float * block = image + start;
#define OM_CONVERT(name, Type)                                                                                         \
  if (type == Pixel##name)                                                                                             \
  {                                                                                                                    \
    OM_FOR_ITEMS (i, length)                                                                                           \
    {                                                                                                                  \
      block[i] = (float)((OM_GLOBAL const Type *)pixels)[start + i];                                                   \
    }                                                                                                                  \
  }
    OM_PIXEL_TYPES(OM_CONVERT)
#undef OM_CONVERT
    if (hasBackground)
    {
      OM_FOR_ITEMS (i, length)
      {
        block[i] /= background[start + i] > dead ? background[start + i] : NAN;
      }
    }
    float blockSum = 0;
    float blockMagnitude = 0;
    int   blockValid = 0;
    OM_FOR_ITEMS (i, length)
    {
      if (isfinite(block[i]))
      {
        blockSum += block[i];
        blockMagnitude += fabs(block[i]);
        ++blockValid;
      }
      else
      {
        block[i] = NAN;
      }
    }
    sum += blockSum;
    magnitude += blockMagnitude;
    valid += (float)blockValid;
  }
  sum = GroupSum(sum, scratch);
  magnitude = GroupSum(magnitude, scratch);
  valid = GroupSum(valid, scratch);
  if (ItemId() == 0)
  {
    sums[GroupX()].x = sum;
    sums[GroupX()].y = magnitude;
    sums[GroupX()].z = valid;
  }
}

/** The level of an image: its mean, mean magnitude, number of valid pixels and inverse mean. */
OM_KERNEL(FlattenGroupSize)
FindLevel(OM_GLOBAL const float4 * sums, int groups, OM_GLOBAL float4 * level)
{
  OM_LOCAL_ARRAY(float, scratch, FlattenGroupSize);
  float sum = 0;
  float magnitude = 0;
  float valid = 0;
  OM_FOR_ITEMS (group, groups)
  {
    sum += sums[group].x;
    magnitude += sums[group].y;
    valid += sums[group].z;
  }
  sum = GroupSum(sum, scratch);
  magnitude = GroupSum(magnitude, scratch);
  valid = GroupSum(valid, scratch);
  if (ItemId() == 0)
  {
    level->x = sum / valid;
    level->y = magnitude / valid;
    level->z = valid;
    level->w = valid / sum;
  }
}

OM_END_KERNELS

#endif
