#ifndef kernels_Blocks_h
#define kernels_Blocks_h

// Pixels are taken in blocks, a step at a time. On the host a step is a loop that the compiler vectorises. On a GPU a
// team of 32 items shares the block, and each has all its loads under way at once.
#include "kernels/Levels.h"

OM_BEGIN_KERNELS

enum
{
  BlockLength = 256,
#ifdef OM_HOST
  TeamSize = 1,
  Teams = 1,
#else
  TeamSize = 32,
  Teams = HistogramGroupSize / TeamSize,
#endif
  PerItem = BlockLength / TeamSize
};

// A loop over an item's share of `length` pixels. On a GPU it goes on beyond a short block.
#ifdef OM_HOST
#  define OM_FOR_BLOCK(k, length) _Pragma("GCC ivdep") for (int k = 0; k < (length); ++k)
#  define InBlock(k, length) true
#  define BlockIndex(k) (k)
#else
#  define OM_FOR_BLOCK(k, length)                                                                                      \
    OM_UNROLL                                                                                                          \
    for (int k = 0; k < PerItem; ++k)
#  define InBlock(k, length) (BlockIndex(k) < (length))
#  define BlockIndex(k) ((ItemId() & (TeamSize - 1)) + (k) * TeamSize)
#endif

/** Shares `first` to `end`, in steps, among the teams of a group. */
#define OM_FOR_TEAMS(index, first, end, step)                                                                          \
  for (int index = (first) + ItemId() / TeamSize * (step); index < (end); index += Teams * (step))

OM_FUNCTION void
FindLevels(OM_GLOBAL const void * input, Int64 first, int stride, int length, const Levels * levels, int * found)
{
#define OM_FIND(name, Type)                                                                                            \
  if (levels->type == Pixel##name)                                                                                     \
  {                                                                                                                    \
    OM_GLOBAL const Type * pixels = (OM_GLOBAL const Type *)input + first;                                             \
    OM_FOR_BLOCK (k, length)                                                                                           \
    {                                                                                                                  \
      found[k] = Level##name(levels, InBlock(k, length) ? pixels[(Int64)BlockIndex(k) * stride] : (Type)0);            \
    }                                                                                                                  \
  }
  OM_PIXEL_TYPES(OM_FIND)
#undef OM_FIND
}

/** Writes the values of table entries. A pixel that has no level passes through. */
OM_FUNCTION void
StoreEntries(OM_GLOBAL const void * input,
             Int64                  firstIn,
             OM_GLOBAL void *       output,
             Int64                  firstOut,
             int                    length,
             const Levels *         levels,
             const int *            found,
             const float *          entries)
{
#define OM_STORE(name, Type)                                                                                           \
  if (levels->type == Pixel##name)                                                                                     \
  {                                                                                                                    \
    OM_GLOBAL const Type * from = (OM_GLOBAL const Type *)input + firstIn;                                             \
    OM_GLOBAL Type *       to = (OM_GLOBAL Type *)output + firstOut;                                                   \
    OM_FOR_BLOCK (k, length)                                                                                           \
    {                                                                                                                  \
      const Type kept = OM_IS_REAL(Type) && InBlock(k, length) ? from[BlockIndex(k)] : 0;                              \
      const Type mapped = Value##name(levels, entries[k]);                                                             \
      if (InBlock(k, length))                                                                                          \
      {                                                                                                                \
        to[BlockIndex(k)] = OM_IS_REAL(Type) && found[k] < 0 ? kept : mapped;                                          \
      }                                                                                                                \
    }                                                                                                                  \
  }
  OM_PIXEL_TYPES(OM_STORE)
#undef OM_STORE
}

OM_END_KERNELS

#endif
