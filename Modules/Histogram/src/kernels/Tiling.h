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
  int   byColumns; // whether narrow tiles are voted for column by column
} Tiling;

/** A tile along one axis. Its part from `from` to before `to` lies in the box. */
typedef struct
{
  int start;
  int length;
  int from;
  int to;
  int first; // of the box
  int end;
  int size; // of the image
} Span;

OM_FUNCTION Span
SpanOf(const Tiling * tiling, int axis, int tile)
{
  const int  length = tiling->tileSize[axis];
  const int  from = max(tile * length, tiling->first[axis]);
  const Span span = { tile * length,
                      length,
                      from,
                      max(from, min((tile + 1) * length, tiling->end[axis])),
                      tiling->first[axis],
                      tiling->end[axis],
                      tiling->size[axis] };
  return span;
}

/** Mirrors about the outermost pixels, as often as it takes. -1 if that leads outside the box. */
OM_FUNCTION int
PixelInBox(Span span, int index)
{
  if (index >= span.size)
  {
    index %= max(2 * span.size - 2, 1);
    index = index < span.size ? index : 2 * span.size - 2 - index;
  }
  return index >= span.first && index < span.end ? index : -1;
}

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
