#ifndef kernels_Tiled_h
#define kernels_Tiled_h

// Contrast-limited equalisation: vote by tile, clip and accumulate, blend between the tiles' tables.
#include "kernels/TileTables.h"
#include "kernels/Votes.h"

OM_BEGIN_KERNELS

/** Group (t, p) votes for part p of tile t's lines, as far as they lie in the box. On the host a tile is one part. */
OM_KERNEL(HistogramGroupSize)
VoteTiles(OM_GLOBAL const void *          input,
          OM_GLOBAL const unsigned char * mask,
          OM_GLOBAL unsigned *            counts,
          Levels                          levels,
          Tiling                          tiling,
          int                             masked)
{
  FixType(&levels);
  const Span x = SpanOf(&tiling, 0, GroupX() % tiling.tiles[0]);
  const Span y = SpanOf(&tiling, 1, GroupX() / tiling.tiles[0] % tiling.tiles[1]);
  const Span z = SpanOf(&tiling, 2, GroupX() / tiling.tiles[0] / tiling.tiles[1]);
  OM_LOCAL_ARRAY(unsigned, nearby, NearLevels);
  const Int64 corner =
    ((Int64)min(z.from, z.end - 1) * y.size + min(y.from, y.end - 1)) * x.size + min(x.from, x.end - 1);
  Ballot ballot = OpenBallot(counts + (size_t)GroupX() * levels.count, nearby, input, tiling.input + corner, &levels);

  const Span along = tiling.byColumns ? y : x;
  const Span across = tiling.byColumns ? x : y;
  const int  stride = tiling.byColumns ? x.size : 1;
  const int  firstLine = GroupY() * tiling.rowsPerGroup;
#ifdef OM_HOST
  std::optional<ByteCounter> counter;
  if (HasBytes(&levels) && !masked && stride == 1 && along.to - along.from >= 16)
  {
    counter.emplace();
  }
#endif
  OM_FOR_TEAMS (line, firstLine, min(firstLine + tiling.rowsPerGroup, across.length * z.length), 1)
  {
    const int slice = z.length > 1 ? line / across.length : 0;
    const int beside = PixelInBox(across, across.start + line - slice * across.length);
    const int behind = PixelInBox(z, z.start + slice);
    if (beside < 0 || behind < 0)
    {
      continue;
    }
    const Int64 start =
      ((Int64)behind * y.size + (tiling.byColumns ? 0 : beside)) * x.size + (tiling.byColumns ? beside : 0);
    int at = along.from;
#ifdef OM_HOST
    if (counter)
    {
      counter->Count(static_cast<const unsigned char *>(input) + (tiling.input + start + at), along.to - at);
      at = along.to;
    }
#endif
    // A loop of its own, whose constant stride spares the addresses.
    for (; stride == 1 && at < along.to; at += BlockLength)
    {
      const int length = min(along.to - at, (int)BlockLength);
      VoteBlock(&ballot, input, tiling.input + start + at, mask, tiling.mask + start + at, masked, 1, length, &levels);
    }
    at = min(at, along.to);
    // The first mirror image of the line runs backward; beyond it, each pixel is a block.
    for (int length = 0;; at += length)
    {
      at = at < along.to ? at : max(at, along.size);
      if (at >= along.start + along.length)
      {
        break;
      }
      const int   pixel = PixelInBox(along, at);
      const Int64 first = start + (Int64)pixel * stride;
      const bool  back = at >= along.size && at < 2 * along.size - 1;
      const int   ahead = back ? min(along.start + along.length - at, pixel + 1 - along.first) : along.to - at;
      length = max(1, min(ahead, (int)BlockLength));
      if (pixel >= 0)
      {
        VoteBlock(&ballot,
                  input,
                  tiling.input + first,
                  mask,
                  tiling.mask + first,
                  masked,
                  back ? -stride : stride,
                  length,
                  &levels);
      }
    }
  }
#ifdef OM_HOST
  if (counter)
  {
    counter->AddTo(ballot.counts, LevelOfByte(&levels, 0));
  }
#endif
  CloseBallot(&ballot);
}

enum
{
  MostRowsAtOnce = 4
};

/** An item's columns: where their tables start within a row of tiles or cells, and the weight of the one after. */
typedef struct
{
  int   before[PerItem];
  int   after[PerItem];
  float weight[PerItem];
} Columns;

OM_FUNCTION float
Blend(float before, float after, float weight)
{
  return before * (1.0f - weight) + after * weight;
}

/** The entries of a block, blended between the tiles of plane z. */
OM_FUNCTION void
BlendPlane(OM_GLOBAL const void * tables,
           const Levels *         levels,
           const Tiling *         tiling,
           const Columns *        x,
           Between                y,
           int                    z,
           int                    length,
           const int *            found,
           float *                entries)
{
  if (HasBytes(levels))
  {
    const int row = (z * (tiling->tiles[1] + 1) + y.cell) * (tiling->tiles[0] + 1) * Bins;
    OM_FOR_BLOCK (k, length)
    {
      const unsigned word = ((OM_GLOBAL const unsigned *)tables)[row + x->before[k] + found[k]];
      entries[k] = Blend(Blend((float)(int)ByteOf(word, 0), (float)(int)ByteOf(word, 1), x->weight[k]),
                         Blend((float)(int)ByteOf(word, 2), (float)(int)ByteOf(word, 3), x->weight[k]),
                         y.weight);
    }
    return;
  }
  const int               row = tiling->tiles[0] * levels->count;
  OM_GLOBAL const float * above = (OM_GLOBAL const float *)tables + (z * tiling->tiles[1] + y.before) * row;
  OM_GLOBAL const float * below = above + (y.after - y.before) * row;
  OM_FOR_BLOCK (k, length)
  {
    const int before = x->before[k] + max(found[k], 0);
    const int after = x->after[k] + max(found[k], 0);
    entries[k] = Blend(
      Blend(above[before], above[after], x->weight[k]), Blend(below[before], below[after], x->weight[k]), y.weight);
  }
}

/** A group maps one block of columns in rowsPerGroup rows of the box, and so keeps to a few tables. */
OM_KERNEL_RESIDENT(HistogramGroupSize, OM_VARIANT <= PixelInt8 ? 3 : 2)
MapTiles(OM_GLOBAL const void * __restrict__ input,
         OM_GLOBAL const void * __restrict__ tables,
         OM_GLOBAL void * __restrict__ output,
         Levels levels,
         Tiling tiling)
{
  FixType(&levels);
  const int blocks = (tiling.size[0] + BlockLength - 1) / BlockLength;
  const int left = GroupX() % blocks * BlockLength;
  const int length = min(tiling.size[0] - left, (int)BlockLength);
  const int height = tiling.end[1] - tiling.first[1];
  const int depth = tiling.end[2] - tiling.first[2];
  const int firstRow = GroupX() / blocks * tiling.rowsPerGroup;
  const int endRow = min(firstRow + tiling.rowsPerGroup, height * depth);
  // The box is whole layers, so its rows follow each other.
  const Int64 corner = ((Int64)tiling.first[2] * tiling.size[1] + tiling.first[1]) * tiling.size[0] + left;
  // Bytes wait for memory, and deeper pixels for their tables.
  const int atOnce = TeamSize > 1 && HasBytes(&levels) ? MostRowsAtOnce : 1;
  Columns   columns;
  OM_FOR_BLOCK (k, length)
  {
    const Between x = Locate(&tiling, 0, left + min(BlockIndex(k), length - 1));
    columns.before[k] = (HasBytes(&levels) ? x.cell : x.before) * levels.count;
    columns.after[k] = x.after * levels.count;
    columns.weight[k] = x.weight;
  }
  OM_FOR_TEAMS (top, firstRow, endRow, atOnce)
  {
    int found[MostRowsAtOnce][PerItem];
    OM_UNROLL_ON_GPU
    for (int i = 0; i < atOnce; ++i)
    {
      const Int64 start = corner + (Int64)min(top + i, endRow - 1) * tiling.size[0];
      FindLevels(input, tiling.input + start, 1, length, &levels, found[i]);
    }
    OM_UNROLL_ON_GPU
    for (int i = 0; i < atOnce; ++i)
    {
      const int     row = min(top + i, endRow - 1);
      const int     slice = depth > 1 ? row / height : 0;
      const Between y = Locate(&tiling, 1, tiling.first[1] + row - slice * height);
      const Between z = Locate(&tiling, 2, tiling.first[2] + slice);
      const Int64   start = corner + (Int64)row * tiling.size[0];
      float         entries[PerItem];
      BlendPlane(tables, &levels, &tiling, &columns, y, z.before, length, found[i], entries);
      if (z.before != z.after)
      {
        float behind[PerItem];
        BlendPlane(tables, &levels, &tiling, &columns, y, z.after, length, found[i], behind);
        OM_FOR_BLOCK (k, length)
        {
          entries[k] = Blend(entries[k], behind[k], z.weight);
        }
      }
      StoreEntries(input, tiling.input + start, output, tiling.output + start, length, &levels, found[i], entries);
    }
  }
}

OM_END_KERNELS

#endif
