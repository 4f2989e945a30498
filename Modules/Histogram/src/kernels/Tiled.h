#ifndef kernels_Tiled_h
#define kernels_Tiled_h

// Contrast-limited equalisation: vote by tile, clip and accumulate, blend between the tiles' tables.
#include "kernels/Tiling.h"

OM_BEGIN_KERNELS

/** Mirrors about the outermost pixels, as often as it takes. */
OM_FUNCTION int
Mirror(int index, int size)
{
  if (index < size)
  {
    return index;
  }
  index %= max(2 * size - 2, 1);
  return index < size ? index : 2 * size - 2 - index;
}

/** Group (t, p) votes for part p of tile t's rows, as far as they lie in the box. On the host a tile is one part. */
OM_KERNEL(HistogramGroupSize)
VoteTiles(OM_GLOBAL const void *          input,
          OM_GLOBAL const unsigned char * mask,
          OM_GLOBAL unsigned *            counts,
          Levels                          levels,
          Tiling                          tiling,
          int                             masked)
{
  const int  left = GroupX() % tiling.tiles[0] * tiling.tileSize[0];
  const int  top = GroupX() / tiling.tiles[0] % tiling.tiles[1] * tiling.tileSize[1];
  const int  front = GroupX() / tiling.tiles[0] / tiling.tiles[1] * tiling.tileSize[2];
  const int  firstRow = GroupY() * tiling.rowsPerGroup;
  const int  endRow = min(firstRow + tiling.rowsPerGroup, tiling.tileSize[1] * tiling.tileSize[2]);
  const bool bytes = levels.type == PixelUInt8 && !masked;
  counts += (size_t)GroupX() * levels.count;
#ifdef OM_HOST
  ByteCounter counter;
#else
  OM_LOCAL_ARRAY(unsigned, shared, Bins);
  shared[ItemId()] = 0;
  Barrier();
#endif
  Ballot ballot = { -1, 0 };
  for (int row = firstRow; row < endRow; ++row)
  {
    const int   y = Mirror(top + row % tiling.tileSize[1], tiling.size[1]);
    const int   z = Mirror(front + row / tiling.tileSize[1], tiling.size[2]);
    const bool  inBox = y >= tiling.first[1] && y < tiling.end[1] && z >= tiling.first[2] && z < tiling.end[2];
    const Int64 start = ((Int64)z * tiling.size[1] + y) * tiling.size[0];
    const int   width = inBox ? tiling.tileSize[0] : 0;
    // Bytes within the image take a faster way.
    const int fast = bytes ? max(0, min(width, tiling.size[0] - left)) : 0;
    if (fast > 0)
    {
      OM_GLOBAL const unsigned char * pixels = (OM_GLOBAL const unsigned char *)input + (tiling.input + start + left);
#ifdef OM_HOST
      counter.Count(pixels, fast);
#else
      OM_FOR_ITEMS (x, fast)
      {
        AtomicAdd(shared + pixels[x], 1u);
      }
#endif
    }
#define OM_COLUMN (start + Mirror(left + fast + x, tiling.size[0]))
#define OM_VOTE(name, Type) OM_VOTE_ROW(name, Type, width - fast, tiling.input + OM_COLUMN, tiling.mask + OM_COLUMN)
    OM_PIXEL_TYPES(OM_VOTE)
#undef OM_VOTE
#undef OM_COLUMN
  }
  Vote(&ballot, counts, -2);
#ifdef OM_HOST
  counter.AddTo(counts, 0);
#else
  Barrier();
  if (shared[ItemId()] > 0)
  {
    AtomicAdd(counts + ItemId(), shared[ItemId()]);
  }
#endif
}

/** The table of tile GroupX().
 *
 * Whatever the number of levels, they are clipped in Bins bins, as OpenCV does it for bytes: the excess is spread
 * evenly, and its remainder one count at a time from bin 0. A bin's levels share what it keeps by their own counts. */
OM_KERNEL(HistogramGroupSize)
MakeTileTables(OM_GLOBAL const unsigned * counts, OM_GLOBAL float * tables, Levels levels, Tiling tiling)
{
  OM_LOCAL_ARRAY(int, bins, Bins);
  OM_LOCAL_ARRAY(int, starts, Bins + 1);
  OM_LOCAL_ARRAY(int, limit, 1);
  const int perBin = levels.count / Bins;
  counts += (size_t)GroupX() * levels.count;
  tables += (size_t)GroupX() * levels.count;
  OM_FOR_ITEMS (bin, Bins)
  {
    int sum = 0;
    for (int i = 0; i < perBin; ++i)
    {
      sum += (int)counts[bin * perBin + i];
    }
    bins[bin] = sum;
  }
  Barrier();
  if (ItemId() == 0)
  {
    int area = 0;
    for (int bin = 0; bin < Bins; ++bin)
    {
      area += bins[bin];
    }
    const bool whole = area == tiling.tileSize[0] * tiling.tileSize[1] * tiling.tileSize[2];
    const int  most = max(1, whole ? tiling.limit : (int)(tiling.limitShare * area >> 32));
    // A tile outside the mask gets the table of a flat histogram.
    int excess = area > 0 ? 0 : Bins;
    for (int bin = 0; bin < Bins; ++bin)
    {
      excess += max(bins[bin] - most, 0);
    }
    const int stride = Bins / max(excess % Bins, 1);
    int       sum = 0;
    for (int bin = 0, left = excess % Bins, next = 0; bin < Bins; ++bin)
    {
      const int one = bin == next && left > 0;
      starts[bin] = sum;
      sum += min(bins[bin], most) + excess / Bins + one;
      left -= one;
      next += one * stride;
    }
    starts[Bins] = sum;
    limit[0] = most;
  }
  Barrier();
  const float scale = Divide(TableRange(&levels), (float)starts[Bins]);
  OM_FOR_ITEMS (bin, Bins)
  {
    const int   kept = min(bins[bin], limit[0]);
    const float keptShare = kept == bins[bin] ? 1 : Divide((float)kept, (float)bins[bin]);
    const float addedShare = Divide((float)(starts[bin + 1] - starts[bin] - kept), (float)perBin);
    int         within = 0;
    for (int i = 0; i + 1 < perBin; ++i)
    {
      within += (int)counts[bin * perBin + i];
      tables[bin * perBin + i] =
        min((float)starts[bin] + (float)within * keptShare + (float)(i + 1) * addedShare, (float)starts[bin + 1]) *
        scale;
    }
    const float last = min((float)starts[bin + 1] * scale, TableRange(&levels));
    tables[(bin + 1) * perBin - 1] = levels.type == PixelUInt8 || levels.type == PixelInt8 ? RoundToWhole(last) : last;
  }
}

OM_FUNCTION float
BlendPlane(OM_GLOBAL const float * tables, int levels, int tilesX, int level, Between x, Between y)
{
  OM_GLOBAL const float * above = tables + y.before * tilesX * levels + level;
  OM_GLOBAL const float * below = tables + y.after * tilesX * levels + level;
  return OM_BLEND(OM_BLEND(above[x.before * levels], above[x.after * levels], x.weight, 1.0f),
                  OM_BLEND(below[x.before * levels], below[x.after * levels], x.weight, 1.0f),
                  y.weight,
                  1.0f);
}

OM_FUNCTION float
Blend(OM_GLOBAL const float * tables,
      const Levels *          levels,
      const Tiling *          tiling,
      int                     level,
      Between                 x,
      Between                 y,
      Between                 z)
{
  const int   plane = tiling->tiles[0] * tiling->tiles[1] * levels->count;
  const float front = BlendPlane(tables + z.before * plane, levels->count, tiling->tiles[0], level, x, y);
  if (z.before == z.after)
  {
    return front;
  }
  return OM_BLEND(
    front, BlendPlane(tables + z.after * plane, levels->count, tiling->tiles[0], level, x, y), z.weight, 1.0f);
}

/** A group maps rowsPerGroup rows of the box. */
OM_KERNEL(HistogramGroupSize)
MapTiles(OM_GLOBAL const void * __restrict__ input,
         OM_GLOBAL const float * __restrict__ tables,
         OM_GLOBAL void * __restrict__ output,
         Levels levels,
         Tiling tiling)
{
  const int height = tiling.end[1] - tiling.first[1];
  const int firstRow = GroupX() * tiling.rowsPerGroup;
  const int endRow = min(firstRow + tiling.rowsPerGroup, height * (tiling.end[2] - tiling.first[2]));
#ifdef OM_HOST
  if (levels.type == PixelUInt8 && tiling.size[2] == 1 && tiling.tiles[2] == 1)
  {
    BlendBytes(static_cast<const unsigned char *>(input),
               tables,
               static_cast<unsigned char *>(output),
               levels,
               tiling,
               tiling.first[1] + firstRow,
               tiling.first[1] + endRow);
    return;
  }
#endif
  for (int row = firstRow; row < endRow; ++row)
  {
    const int     y = tiling.first[1] + row % height;
    const int     z = tiling.first[2] + row / height;
    const Between alongY = Locate(&tiling, 1, y);
    const Between alongZ = Locate(&tiling, 2, z);
    const Int64   start = ((Int64)z * tiling.size[1] + y) * tiling.size[0];
#define OM_MAP(name, Type)                                                                                             \
  if (levels.type == Pixel##name)                                                                                      \
  {                                                                                                                    \
    OM_GLOBAL const Type * from = (OM_GLOBAL const Type *)input + (tiling.input + start);                              \
    OM_GLOBAL Type *       to = (OM_GLOBAL Type *)output + (tiling.output + start);                                    \
    OM_FOR_ITEMS (x, tiling.size[0])                                                                                   \
    {                                                                                                                  \
      const int level = Level##name(&levels, from[x]);                                                                 \
      to[x] = level < 0                                                                                                \
                ? from[x]                                                                                              \
                : Value##name(&levels, Blend(tables, &levels, &tiling, level, Locate(&tiling, 0, x), alongY, alongZ)); \
    }                                                                                                                  \
  }
    OM_PIXEL_TYPES(OM_MAP)
#undef OM_MAP
  }
}

OM_END_KERNELS

#endif
