#ifndef kernels_Range_h
#define kernels_Range_h

#include "kernels/Pixel.h"

OM_BEGIN_KERNELS

enum
{
  RangeGroupSize = 256
};

/** Turns the bits of a float or a double into an integer of the same order, and back. */
OM_FUNCTION Int64
Ordered(Int64 bits, bool isDouble)
{
  return bits >= 0 ? bits : bits ^ (isDouble ? 0x7fffffffffffffff : 0x7fffffff);
}

/** Group g leaves the least and the greatest finite value of its `chunk` pixels in the mask, Ordered(), at 2 g and
 * 2 g + 1. If there is none, the greatest is less than the least. */
OM_KERNEL(RangeGroupSize)
FindRange(OM_GLOBAL const void *          input,
          OM_GLOBAL const unsigned char * mask,
          OM_GLOBAL Int64 *               ends,
          Int64                           start,
          Int64                           maskStart,
          int                             masked,
          int                             type,
          int                             count,
          int                             chunk)
{
  OM_LOCAL_ARRAY(Int64, leasts, RangeGroupSize);
  OM_LOCAL_ARRAY(Int64, greatests, RangeGroupSize);
  leasts[ItemId()] = greatests[ItemId()] = 0;
  const int first = GroupX() * chunk;
  const int length = min(count - first, chunk);
#define OM_RANGE(name, Type)                                                                                           \
  if (type == Pixel##name)                                                                                             \
  {                                                                                                                    \
    OM_GLOBAL const Type * pixels = (OM_GLOBAL const Type *)input + (start + first);                                   \
    const Type highest = OM_IS_REAL(Type)                                                                              \
                           ? (Type)INFINITY                                                                            \
                           : (Type)((1 << (8 * (sizeof(Type) & 3) - ((Type) - 1 < 0 && !OM_IS_REAL(Type)))) - 1);      \
    const Type lowest = (Type) - 1 < 0 ? (Type)(-highest - 1) : 0;                                                     \
    Type       least = highest;                                                                                        \
    Type       greatest = lowest;                                                                                      \
    OM_VECTOR_LOOP(reduction(min : least) reduction(max : greatest))                                                   \
    OM_FOR_ITEMS (i, length)                                                                                           \
    {                                                                                                                  \
      const Type value = pixels[i];                                                                                    \
      const bool counted = value - value == 0 && (!masked || mask[maskStart + first + i]);                             \
      least = min(least, (Type)(counted ? value : highest));                                                           \
      greatest = max(greatest, (Type)(counted ? value : lowest));                                                      \
    }                                                                                                                  \
    leasts[ItemId()] =                                                                                                 \
      Ordered(type == PixelDouble ? DoubleBits((double)least) : FloatBits((float)least), type == PixelDouble);         \
    greatests[ItemId()] =                                                                                              \
      Ordered(type == PixelDouble ? DoubleBits((double)greatest) : FloatBits((float)greatest), type == PixelDouble);   \
  }
  OM_PIXEL_TYPES(OM_RANGE)
#undef OM_RANGE
  for (int reach = GroupSize() / 2; reach > 0; reach /= 2)
  {
    Barrier();
    if (ItemId() < reach)
    {
      leasts[ItemId()] = min(leasts[ItemId()], leasts[ItemId() + reach]);
      greatests[ItemId()] = max(greatests[ItemId()], greatests[ItemId() + reach]);
    }
  }
  if (ItemId() == 0)
  {
    ends[2 * GroupX()] = leasts[0];
    ends[2 * GroupX() + 1] = greatests[0];
  }
}

OM_END_KERNELS

#endif
