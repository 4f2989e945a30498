#ifndef kernels_TileTables_h
#define kernels_TileTables_h

// From the counts of each tile to its table.
#include "kernels/Blocks.h"
#include "kernels/Tiling.h"

OM_BEGIN_KERNELS

// An item walks through a bin's levels in runs. The host changes them in place, and a GPU loads and stores each at
// once.
#ifdef OM_HOST
enum
{
  LongestRun = 256
};
#  define OM_FOR_LEVELS(i, length) for (int i = 0; i < (length); ++i)
#  define OM_OPEN_RUN(run, at, length) unsigned * const run = (at)
#  define OM_CLOSE_RUN(run, at, length)
#else
enum
{
  LongestRun = 32
};
#  define OM_FOR_LEVELS(i, length)                                                                                     \
    OM_UNROLL                                                                                                          \
    for (int i = 0; i < LongestRun; ++i)                                                                               \
      if (i < (length))
#  define OM_OPEN_RUN(run, at, length)                                                                                 \
    unsigned run[LongestRun];                                                                                          \
    LoadRun(at, length, run)
#  define OM_CLOSE_RUN(run, at, length) StoreRun(at, length, run)

/** `length` is a power of two, and at least 2. */
OM_FUNCTION void
LoadRun(OM_GLOBAL const unsigned * from, int length, unsigned * run)
{
  if (length == 2)
  {
    run[0] = from[0];
    run[1] = from[1];
    return;
  }
  OM_UNROLL
  for (int i = 0; i < LongestRun; i += 4)
  {
    const uint4 four = *(OM_GLOBAL const uint4 *)(from + min(i, length - 4));
    run[i] = four.x;
    run[i + 1] = four.y;
    run[i + 2] = four.z;
    run[i + 3] = four.w;
  }
}

OM_FUNCTION void
StoreRun(OM_GLOBAL unsigned * to, int length, const unsigned * run)
{
  if (length == 2)
  {
    to[0] = run[0];
    to[1] = run[1];
    return;
  }
  OM_UNROLL
  for (int i = 0; i < LongestRun; i += 4)
  {
    const uint4 four = { run[i], run[i + 1], run[i + 2], run[i + 3] };
    if (i < length)
    {
      *(OM_GLOBAL uint4 *)(to + i) = four;
    }
  }
}
#endif

/** Clips the bins as OpenCV does: the excess is spread evenly, and its remainder one count at a time from bin 0. Leaves
 * their running sum in `starts`, and returns the limit. */
OM_FUNCTION int
Clip(OM_LOCAL const int * bins, const Tiling * tiling, OM_LOCAL int * starts)
{
  int area = 0;
  for (int bin = 0; bin < Bins; ++bin)
  {
    area += bins[bin];
  }
  const bool whole = area == tiling->tileSize[0] * tiling->tileSize[1] * tiling->tileSize[2];
  const int  most = max(1, whole ? tiling->limit : (int)(tiling->limitShare * area >> 32));
  // A tile outside the mask gets the table of a flat histogram.
  int excess = area > 0 ? 0 : Bins;
  for (int bin = 0; bin < Bins; ++bin)
  {
    excess += max(bins[bin] - most, 0);
  }
  OM_FOR_ITEMS (bin, Bins)
  {
    starts[bin + 1] = min(bins[bin], most) + excess / Bins;
  }
  Barrier();
  const int stride = Bins / max(excess % Bins, 1);
  OM_FOR_ITEMS (one, excess % Bins)
  {
    ++starts[one * stride + 1];
  }
  Barrier();
  if (ItemId() == 0)
  {
    starts[0] = 0;
    for (int bin = 1, sum = 0; bin <= Bins; ++bin)
    {
      sum += starts[bin];
      starts[bin] = sum;
    }
  }
  Barrier();
  return most;
}

/** Turns the counts of tile GroupX() into its table of floats. Whatever the number of levels, they are clipped in Bins
 * bins. A bin's levels share what it keeps by their own counts. */
OM_KERNEL(HistogramGroupSize)
MakeTileTables(OM_GLOBAL unsigned * counts, Levels levels, Tiling tiling)
{
  FixType(&levels);
  OM_LOCAL_ARRAY(int, bins, Bins);
  OM_LOCAL_ARRAY(int, starts, Bins + 1);
  const int perBin = levels.count / Bins;
  const int length = min(perBin, (int)LongestRun);
  counts += (size_t)GroupX() * levels.count;
  OM_FOR_ITEMS (bin, perBin > 1 ? 0 : Bins)
  {
    bins[bin] = (int)counts[bin];
  }
  OM_FOR_ITEMS (bin, perBin > 1 ? Bins : 0)
  {
    int sum = 0;
    for (int first = 0; first < perBin; first += length)
    {
      OM_OPEN_RUN(run, counts + bin * perBin + first, length);
      OM_FOR_LEVELS (i, length)
      {
        sum += (int)run[i];
        run[i] = sum;
      }
      OM_CLOSE_RUN(run, counts + bin * perBin + first, length);
    }
    bins[bin] = sum;
  }
  Barrier();
  const int   limit = Clip(bins, &tiling, starts);
  const float scale = Divide(TableRange(&levels), (float)starts[Bins]);
  OM_FOR_ITEMS (bin, perBin > 1 ? Bins : 0)
  {
    const int   kept = min(bins[bin], limit);
    const float keptShare = kept == bins[bin] ? 1 : Divide((float)kept, (float)bins[bin]);
    const float addedShare = Divide((float)(starts[bin + 1] - starts[bin] - kept), (float)perBin);
    const float start = (float)starts[bin];
    const float end = (float)starts[bin + 1];
    for (int first = 0; first < perBin; first += length)
    {
      OM_OPEN_RUN(run, counts + bin * perBin + first, length);
      OM_FOR_LEVELS (i, length)
      {
        const float rank = start + (float)(int)run[i] * keptShare + (float)(first + i + 1) * addedShare;
        run[i] = FloatBits(min(rank, end) * scale);
      }
      OM_CLOSE_RUN(run, counts + bin * perBin + first, length);
    }
  }
  OM_FOR_ITEMS (bin, Bins)
  {
    counts[(bin + 1) * perBin - 1] = FloatBits(min((float)starts[bin + 1] * scale, TableRange(&levels)));
  }
}

/** For bytes: the four tables around cell GroupX() between tile centres, a byte each, so that one load serves a pixel.
 */
OM_KERNEL(HistogramGroupSize)
PackTables(OM_GLOBAL const float * __restrict__ tables, OM_GLOBAL unsigned * __restrict__ packed, Tiling tiling)
{
  const int x = GroupX() % (tiling.tiles[0] + 1);
  const int y = GroupX() / (tiling.tiles[0] + 1) % (tiling.tiles[1] + 1);
  const int z = GroupX() / (tiling.tiles[0] + 1) / (tiling.tiles[1] + 1);
  int       corners[4];
  OM_UNROLL
  for (int corner = 0; corner < 4; ++corner)
  {
    const int column = max(0, min(x - 1 + corner % 2, tiling.tiles[0] - 1));
    const int row = max(0, min(y - 1 + corner / 2, tiling.tiles[1] - 1));
    corners[corner] = ((z * tiling.tiles[1] + row) * tiling.tiles[0] + column) * Bins;
  }
  OM_FOR_ITEMS (level, Bins)
  {
    unsigned word = 0;
    OM_UNROLL
    for (int corner = 0; corner < 4; ++corner)
    {
      word |= (unsigned)(int)RoundToWhole(tables[corners[corner] + level]) << 8 * corner;
    }
    packed[GroupX() * Bins + level] = word;
  }
}

OM_END_KERNELS

#endif
