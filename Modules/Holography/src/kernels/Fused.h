// A 2D transform in two passes over memory, with the filtering and the cropping inside them.
//
// A line has 16 x OM_VARIANT x 16 elements and is transformed in local memory by decimation in frequency, in place, so
// one barrier between stages is enough. Spectra and intermediate results lie in strips of as many columns as a group
// of the column pass takes: [x / strip][y][x % strip].
#include "kernels/FusedSchedule.h"
#include "kernels/PerPixel.h"

#define OM_NEEDS_DFT(size) ((size) == 16 || (size) == OM_VARIANT)
#include "Butterflies.h"

enum
{
  Radix = OM_VARIANT,
  Length = 256 * Radix,
  Block = 16 * Radix,
  BlockPitch = OM_BLOCK_PITCH(Radix),
  ColumnLines = OM_COLUMNS_PER_GROUP(Radix, OM_LOCAL_BYTES),
  ColumnPitch = OM_LINE_PITCH(Radix, ColumnLines),
  ColumnItems = OM_COLUMN_GROUP_SIZE(Radix, ColumnLines),
  RowLines = OM_ROWS_PER_GROUP(Radix, OM_LOCAL_BYTES),
  RowPitch = OM_LINE_PITCH(Radix, RowLines),
  RowItems = OM_ROW_GROUP_SIZE(Radix, RowLines)
};

// A loop over butterflies whose bounds the compiler knows.
#define OM_FOR_BUTTERFLIES(index, count, items)                                                                        \
  _Pragma("unroll 1") for (unsigned first = 0, index = ItemId();                                                       \
                           first < (count) && ((count) % (items) == 0 || index < (count));                             \
                           first += (items), index += (items))

/** Stores element k of a butterfly at to[k * step], rotated by k * turns. */
OM_FUNCTION void
StoreRotated(const float * re, const float * im, int count, float turns, OM_LOCAL float2 * to, int step)
{
  float2 twiddles[Radix > 16 ? Radix : 16];
  twiddles[1] = Rotation(turns);
  to[0] = Float2(re[0], im[0]);
  OM_UNROLL
  for (int k = 1; k < count; ++k)
  {
    to[k * step] = Product(Float2(re[k], im[k]), NextTwiddle(twiddles, k));
  }
}

/** Takes the elements j + n Block of a line. */
OM_FUNCTION void
FirstStage(const float2 * values, unsigned j, OM_LOCAL float2 * line)
{
  float re[16], im[16];
  OM_UNROLL
  for (int n = 0; n < 16; ++n)
  {
    re[n] = values[n].x;
    im[n] = values[n].y;
  }
  Dft16(re, im);
  StoreRotated(re, im, 16, (float)j * (1.0f / Length), line + j, BlockPitch);
}

OM_FUNCTION void
LoadLocal(OM_LOCAL const float2 * from, int step, int count, float * re, float * im)
{
  OM_UNROLL
  for (int n = 0; n < count; ++n)
  {
    const float2 value = from[n * step];
    re[n] = value.x;
    im[n] = value.y;
  }
}

OM_FUNCTION void
MiddleStage(OM_LOCAL float2 * lines, unsigned count, int pitch, unsigned items)
{
  Barrier();
  OM_FOR_BUTTERFLIES (b, 256 * count, items)
  {
    OM_LOCAL float2 * at = lines + b / 256 * pitch + b / 16 % 16 * BlockPitch + b % 16;
    float             re[Radix], im[Radix];
    LoadLocal(at, 16, Radix, re, im);
    OM_DFT(OM_VARIANT)(re, im);
    StoreRotated(re, im, Radix, (float)(b % 16) * (1.0f / Block), at, 16);
  }
  Barrier();
}

/** Yields the elements j + k Block of the line's transform. */
OM_FUNCTION void
LastStage(OM_LOCAL const float2 * line, unsigned j, float * re, float * im)
{
  LoadLocal(line + j % 16 * BlockPitch + j / 16 * 16, 1, 16, re, im);
  Dft16(re, im);
}

OM_FUNCTION void
LoadFiltered(OM_GLOBAL const float2 * from,
             int                      transfer,
             const float *            x,
             OM_GLOBAL const float4 * heads,
             OM_GLOBAL const float2 * tails,
             int                      j,
             float2 *                 values)
{
  OM_UNROLL
  for (int n = 0; n < 16; ++n)
  {
    const int folded = n < 8 ? n * Block + j : (16 - n) * Block - j;
    values[n] = Filtered(from[n * Block * ColumnLines], transfer, x, heads, tails, folded);
  }
}

/** Transforms strip GroupY(). Forward, from the rows' transforms to the spectrum. Otherwise from the spectrum, filtered
 * for transform GroupX(), to the rows that the target needs. */
OM_KERNEL_RESIDENT(ColumnItems, OM_COLUMN_GROUPS_RESIDENT(Radix, ColumnItems))
ColumnPass(OM_GLOBAL const float2 * __restrict__ in,
           OM_GLOBAL const float4 * __restrict__ heads,
           OM_GLOBAL const float2 * __restrict__ tails,
           OM_GLOBAL float2 * __restrict__ out,
           Frame  frame,
           Batch  batch,
           Target target,
           int    forward)
{
  OM_LARGE_LOCAL_ARRAY(float2, lines, ColumnLines * ColumnPitch);
  const unsigned    column = (unsigned)ItemId() % ColumnLines;
  OM_LOCAL float2 * line = lines + column * ColumnPitch;
  const size_t      strip = (size_t)GroupY() * ColumnLines;

  OM_FOR_BUTTERFLIES (b, Block * ColumnLines, ColumnItems)
  {
    const int j = b / ColumnLines;
    float2    values[16];
    if (forward)
    {
      OM_UNROLL
      for (int n = 0; n < 16; ++n)
      {
        const int y = SourceIndex(j + n * Block, frame.height, Length, frame.border);
        values[n] = y < 0 ? Float2(0, 0) : in[strip * frame.height + y * ColumnLines + column];
      }
    }
    else
    {
      const size_t             table = TableStart(frame, batch.table + GroupX());
      const size_t             tableY = table + TableY(frame);
      OM_GLOBAL const float2 * from = in + strip * Length + b;
      float                    x[6];
      LoadEntry(heads + table, tails + table, Fold((int)strip + column, frame.paddedWidth), x);
      // A constant argument lets the common case compile to straight-line code.
      if (frame.transfer == WaveletPair)
      {
        LoadFiltered(from, WaveletPair, x, heads + tableY, tails + tableY, j, values);
      }
      else
      {
        LoadFiltered(from, frame.transfer, x, heads + tableY, tails + tableY, j, values);
      }
    }
    FirstStage(values, j, line);
  }

  MiddleStage(lines, ColumnLines, ColumnPitch, ColumnItems);

  OM_FOR_BUTTERFLIES (b, Block * ColumnLines, ColumnItems)
  {
    float re[16], im[16];
    LastStage(line, b / ColumnLines, re, im);
    if (forward)
    {
      OM_UNROLL
      for (int k = 0; k < 16; ++k)
      {
        out[strip * Length + b + k * Block * ColumnLines] = SpectrumOf(re[k], im[k], frame);
      }
    }
    else
    {
      const int          start = (int)b - target.y * ColumnLines;
      OM_GLOBAL float2 * to = out + ((size_t)GroupX() * frame.paddedWidth + strip) * target.height + start;
      OM_UNROLL
      for (int k = 0; k < 16; ++k)
      {
        if ((unsigned)(start + k * Block * ColumnLines) < (unsigned)target.height * ColumnLines)
        {
          to[k * Block * ColumnLines] = Float2(re[k], im[k]);
        }
      }
    }
  }
}

OM_FUNCTION size_t
StripIndex(unsigned x, int row, int rows, int strip)
{
  const unsigned within = x & (strip - 1);
  return (size_t)(x - within) * rows + row * strip + within;
}

OM_FUNCTION void
StoreRow(Rows rows, int store, int column, int width, const float * re, const float * im)
{
  rows.first += store == StoreComplex ? 2 * column : column;
  rows.second += column;
  OM_UNROLL
  for (int k = 0; k < 16; ++k)
  {
    if ((unsigned)(column + k * Block) < (unsigned)width)
    {
      StorePixel(rows, store, k * Block, re[k], im[k]);
    }
  }
}

/** Transforms the rows of group GroupX(). Forward, from the image to the strips. Otherwise from the strips of transform
 * GroupY() to the image. */
OM_KERNEL_RESIDENT(RowItems, OM_ROW_GROUPS_RESIDENT(Radix, RowItems))
RowPass(OM_GLOBAL float2 * __restrict__ strips,
        OM_GLOBAL float * __restrict__ image,
        OM_GLOBAL const float4 * __restrict__ level,
        Frame  frame,
        Batch  batch,
        Target target,
        int    strip,
        int    forward)
{
  OM_LARGE_LOCAL_ARRAY(float2, lines, RowLines * RowPitch);
  strips += (size_t)GroupY() * Length * target.height;
  const int step = Block * target.height;

  OM_FOR_BUTTERFLIES (b, Block * RowLines, RowItems)
  {
    const int row = min(GroupX() * RowLines + (int)(b % RowLines), target.height - 1);
    const int j = b / RowLines;
    float2    values[16];
    if (forward)
    {
      // Loads first, and without branches, so that they are all under way at once.
      int sources[16];
      OM_UNROLL
      for (int n = 0; n < 16; ++n)
      {
        sources[n] = SourceIndex(j + n * Block, frame.width, Length, frame.border);
        values[n].x = image[(size_t)row * frame.width + max(sources[n], 0)];
      }
      const float inverseMean = level->w;
      OM_UNROLL
      for (int n = 0; n < 16; ++n)
      {
        values[n] = Float2(sources[n] < 0 ? 0.0f : Contrast(values[n].x, inverseMean), 0);
      }
    }
    else
    {
      // With two rows to a group, the next group needs the rest of each cache line.
      OM_GLOBAL const float2 * from = strips + StripIndex(j, row, target.height, strip);
      OM_UNROLL
      for (int n = 0; n < 16; ++n)
      {
        values[n] = RowLines > 2 ? LoadOnce(from + n * step) : from[n * step];
      }
    }
    FirstStage(values, j, lines + b % RowLines * RowPitch);
  }

  MiddleStage(lines, RowLines, RowPitch, RowItems);

  OM_FOR_BUTTERFLIES (b, Block * RowLines, RowItems)
  {
    // Neighbouring items write neighbouring addresses: along a row in the image, across rows in a strip.
    const int line = forward ? b % RowLines : b / Block;
    const int j = forward ? b / RowLines : b % Block;
    const int row = GroupX() * RowLines + line;
    float     re[16], im[16];
    LastStage(lines + line * RowPitch, j, re, im);
    if (row < target.height && forward)
    {
      OM_GLOBAL float2 * to = strips + StripIndex(j, row, target.height, strip);
      OM_UNROLL
      for (int k = 0; k < 16; ++k)
      {
        to[k * step] = Float2(re[k], im[k]);
      }
    }
    else if (row < target.height)
    {
      const Rows rows = RowsOf(image, target, PlaneOf(target, batch, GroupY()), row);
      if (target.store == StorePair)
      {
        StoreRow(rows, StorePair, j - target.x, target.width, re, im);
      }
      else
      {
        StoreRow(rows, target.store, j - target.x, target.width, re, im);
      }
    }
  }
}
