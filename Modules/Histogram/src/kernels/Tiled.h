#ifndef kernels_Tiled_h
#define kernels_Tiled_h

// Contrast-limited equalisation: vote by tile, clip and accumulate, blend between the tiles' tables.
#include "kernels/Tiling.h"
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
    // Mirrored pixels are blocks of one.
    for (int length = 0;; at += length)
    {
      at = at < along.to ? at : max(at, along.size);
      if (at >= along.start + along.length)
      {
        break;
      }
      const int   pixel = PixelInBox(along, at);
      const Int64 first = start + (Int64)pixel * stride;
      length = max(1, min(along.to - at, (int)BlockLength));
      if (pixel >= 0)
      {
        VoteBlock(&ballot, input, tiling.input + first, mask, tiling.mask + first, masked, stride, length, &levels);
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

/** Turns the counts of tile GroupX() into its table of floats.
 *
 * Whatever the number of levels, they are clipped in Bins bins, as OpenCV does it for bytes: the excess is spread
 * evenly, and its remainder one count at a time from bin 0. A bin's levels share what it keeps by their own counts. */
OM_KERNEL(HistogramGroupSize)
MakeTileTables(OM_GLOBAL unsigned * counts, Levels levels, Tiling tiling)
{
  FixType(&levels);
  OM_LOCAL_ARRAY(int, bins, Bins);
  OM_LOCAL_ARRAY(int, starts, Bins + 1);
  OM_LOCAL_ARRAY(int, limit, 1);
  const int perBin = levels.count / Bins;
  counts += (size_t)GroupX() * levels.count;
  OM_FOR_ITEMS (bin, Bins)
  {
    bins[bin] = (int)counts[bin * perBin];
  }
  OM_FOR_ITEMS (bin, perBin > 1 ? Bins : 0)
  {
    int sum = bins[bin];
    for (int i = 1; i < perBin; ++i)
    {
      sum += (int)counts[bin * perBin + i];
      counts[bin * perBin + i] = sum;
    }
    bins[bin] = sum;
  }
  GlobalBarrier();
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
    for (int bin = 0; bin < Bins; ++bin)
    {
      starts[bin + 1] = min(bins[bin], most) + excess / Bins;
    }
    const int stride = Bins / max(excess % Bins, 1);
    for (int one = 0; one < excess % Bins; ++one)
    {
      ++starts[one * stride + 1];
    }
    starts[0] = 0;
    for (int bin = 1, sum = 0; bin <= Bins; ++bin)
    {
      sum += starts[bin];
      starts[bin] = sum;
    }
    limit[0] = most;
  }
  Barrier();
  const float scale = Divide(TableRange(&levels), (float)starts[Bins]);
  OM_FOR_TEAMS (bin, 0, perBin > 1 ? Bins : 0, 1)
  {
    const int            kept = min(bins[bin], limit[0]);
    const float          keptShare = kept == bins[bin] ? 1 : Divide((float)kept, (float)bins[bin]);
    const float          addedShare = Divide((float)(starts[bin + 1] - starts[bin] - kept), (float)perBin);
    const float          start = (float)starts[bin];
    const float          end = (float)starts[bin + 1];
    OM_GLOBAL unsigned * within = counts + bin * perBin;
    for (int i = ItemId() % TeamSize; i < perBin - 1; i += TeamSize)
    {
      within[i] = FloatBits(min(start + (float)(int)within[i] * keptShare + (float)(i + 1) * addedShare, end) * scale);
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
    OM_GLOBAL const unsigned * cells =
      (OM_GLOBAL const unsigned *)tables + (z * (tiling->tiles[1] + 1) + y.cell) * (tiling->tiles[0] + 1) * Bins;
    OM_FOR_BLOCK (k, length)
    {
      const unsigned word = cells[x->before[k] + found[k]];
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
OM_KERNEL(HistogramGroupSize)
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
  Columns   columns;
  OM_FOR_BLOCK (k, length)
  {
    const Between x = Locate(&tiling, 0, left + BlockIndex(k, length));
    columns.before[k] = (HasBytes(&levels) ? x.cell : x.before) * levels.count;
    columns.after[k] = x.after * levels.count;
    columns.weight[k] = x.weight;
  }
  OM_FOR_TEAMS (row, firstRow, min(firstRow + tiling.rowsPerGroup, height * depth), 1)
  {
    const int     slice = depth > 1 ? row / height : 0;
    const int     y = tiling.first[1] + row - slice * height;
    const int     z = tiling.first[2] + slice;
    const Between alongY = Locate(&tiling, 1, y);
    const Between alongZ = Locate(&tiling, 2, z);
    const Int64   start = ((Int64)z * tiling.size[1] + y) * tiling.size[0] + left;
    int           found[PerItem];
    float         entries[PerItem];
    FindLevels(input, tiling.input + start, 1, length, &levels, found);
    BlendPlane(tables, &levels, &tiling, &columns, alongY, alongZ.before, length, found, entries);
    if (alongZ.before != alongZ.after)
    {
      float behind[PerItem];
      BlendPlane(tables, &levels, &tiling, &columns, alongY, alongZ.after, length, found, behind);
      OM_FOR_BLOCK (k, length)
      {
        entries[k] = Blend(entries[k], behind[k], alongZ.weight);
      }
    }
    StoreEntries(input, tiling.input + start, output, tiling.output + start, length, &levels, found, entries);
  }
}

OM_END_KERNELS

#endif
