#ifndef kernels_Tiling_h
#define kernels_Tiling_h

#include "kernels/Levels.h"

OM_BEGIN_KERNELS

/** The tiles, and the box of whole layers that a launch works on. */
typedef struct
{
  Int64 input; // the index that pixel (0, 0, 0) would have in each buffer
  Int64 mask;
  Int64 output;
  Int64 limitShare; // of a tile's counted pixels, times 2^32
  int   size[3];
  int   tiles[3];
  int   tileSize[3]; // the tiles may reach beyond the image, which is then mirrored
  float inverseTileSize[3];
  int   first[3];
  int   end[3];
  int   limit; // for a bin of a tile whose every pixel is counted
  int   rowsPerGroup;
} Tiling;

/** The two tiles along an axis whose centres a pixel lies between. */
typedef struct
{
  int   before;
  int   after;
  int   cell;   // between the centres, from 0 before the first
  float weight; // of the one after
} Between;

OM_FUNCTION Between
Locate(const Tiling * tiling, int axis, int index)
{
  const float   position = (float)index * tiling->inverseTileSize[axis] - 0.5f;
  const int     tile = position < 0 ? -1 : (int)position;
  const Between between = { max(0, min(tile, tiling->tiles[axis] - 1)),
                            min(tile + 1, tiling->tiles[axis] - 1),
                            min(tile + 1, tiling->tiles[axis]),
                            position - (float)tile };
  return between;
}

OM_END_KERNELS

#endif
