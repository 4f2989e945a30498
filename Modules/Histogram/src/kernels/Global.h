#ifndef kernels_Global_h
#define kernels_Global_h

// Equalisation with one histogram: vote, accumulate, map. The votes go to several copies of the histogram, which keeps
// groups apart and each count within 32 bits.
#include "kernels/Votes.h"

OM_BEGIN_KERNELS

/** A run of pixels. Group g takes `chunk` of them, a multiple of 16. */
typedef struct
{
  Int64 input; // the first one's index in each buffer
  Int64 mask;
  Int64 output;
  int   count;
  int   chunk;
  int   firstCopy;
  int   copies;
} Run;

OM_FUNCTION int
ChunkLength(Run run, int group)
{
  return min(run.count - group * run.chunk, run.chunk);
}

OM_FUNCTION OM_GLOBAL unsigned *
CopyOf(OM_GLOBAL unsigned * counts, Run run, int levels)
{
  return counts + (size_t)(run.firstCopy + GroupX() % run.copies) * levels;
}

OM_KERNEL(HistogramGroupSize)
VoteLevels(OM_GLOBAL const void *          input,
           OM_GLOBAL const unsigned char * mask,
           OM_GLOBAL unsigned *            counts,
           Levels                          levels,
           Run                             run,
           int                             masked)
{
  FixType(&levels);
  const int first = GroupX() * run.chunk;
  const int length = ChunkLength(run, GroupX());
  OM_LOCAL_ARRAY(unsigned, nearby, NearLevels);
  Ballot ballot = OpenBallot(CopyOf(counts, run, levels.count), nearby, input, run.input + first, &levels);
  OM_FOR_TEAMS (at, first, first + length, BlockLength)
  {
    VoteBlock(&ballot,
              input,
              run.input + at,
              mask,
              run.mask + at,
              masked,
              1,
              min(first + length - at, (int)BlockLength),
              &levels);
  }
  CloseBallot(&ballot);
}

/** The entry of a level with `rank` of the `ranked` pixels at or below it. Those of the lowest level are not ranked. */
OM_FUNCTION float
GlobalEntry(const Levels * levels, int level, Int64 rank, Int64 ranked)
{
  const float range = TableRange(levels);
  rank = max(rank, (Int64)0);
  if (ranked == 0)
  {
    return max(0.0f, min((float)(level + levels->lowest) - levels->floatMinimum, range));
  }
  if (HasRealPixels(levels))
  {
    return Divide((float)rank, (float)ranked);
  }
  if (levels->count == Bins)
  {
    return (float)rank * Divide(range, (float)ranked);
  } // as OpenCV rounds
  // The nearest integer, halves to even. An estimate saves the slow 64-bit division.
  Int64 whole = (Int64)((float)rank / (float)ranked * range);
  Int64 rest = rank * (Int64)range - whole * ranked;
  whole += (rest >= ranked) - (rest < 0);
  rest = rank * (Int64)range - whole * ranked;
  return (float)(whole + (2 * rest + (whole & 1) > ranked));
}

enum
{
  TableBlock = 1024, // the levels that a group accumulates
  TableParts = TeamSize > 1 ? 16 : 1
};

/** Pixels so far, and those of the first level that had any. */
typedef struct
{
  Int64 sum;
  Int64 lowest;
} Tally;

OM_FUNCTION Tally
AddTallies(Tally before, Int64 sum, Int64 lowest)
{
  const Tally both = { before.sum + sum, before.lowest ? before.lowest : lowest };
  return both;
}

/** Leaves in `sums` the running sum of `length` levels, and returns their tally. It works in parts side by side. */
OM_FUNCTION Tally
Accumulate(OM_GLOBAL const unsigned * counts,
           int                        levels,
           int                        copies,
           int                        first,
           int                        length,
           OM_LOCAL Int64 *           sums,
           OM_LOCAL Tally *           parts)
{
  const int partLength = length / TableParts;
  for (int copy = 0; copy < copies; ++copy)
  {
    OM_FOR_ITEMS (i, length)
    {
      sums[i] = (copy > 0 ? sums[i] : 0) + counts[(size_t)copy * levels + first + i];
    }
  }
  Barrier();
  OM_FOR_ITEMS (part, TableParts)
  {
    Tally tally = { 0, 0 };
    for (int i = part * partLength; i < (part + 1) * partLength; ++i)
    {
      tally.sum += sums[i];
      sums[i] = tally.sum;
    }
    for (int i = part * partLength; tally.sum > 0 && tally.lowest == 0; ++i)
    {
      tally.lowest = sums[i];
    }
    parts[part] = tally;
  }
  Barrier();
  Tally all = parts[0];
  for (int part = 1; part < TableParts; ++part)
  {
    OM_FOR_ITEMS (i, partLength)
    {
      sums[part * partLength + i] += all.sum;
    }
    all = AddTallies(all, parts[part].sum, parts[part].lowest);
  }
  Barrier();
  return all;
}

OM_KERNEL(HistogramGroupSize)
TallyBlocks(OM_GLOBAL const unsigned * counts, OM_GLOBAL Tally * blocks, Levels levels, int copies)
{
  OM_LOCAL_ARRAY(Int64, sums, TableBlock);
  OM_LOCAL_ARRAY(Tally, parts, TableParts);
  const Tally tally = Accumulate(counts, levels.count, copies, GroupX() * TableBlock, TableBlock, sums, parts);
  if (ItemId() == 0)
  {
    blocks[GroupX()] = tally;
  }
}

OM_KERNEL(HistogramGroupSize)
MakeGlobalTable(OM_GLOBAL const unsigned * counts,
                OM_GLOBAL const Tally *    blocks,
                OM_GLOBAL float *          table,
                Levels                     levels,
                int                        copies)
{
  OM_LOCAL_ARRAY(Int64, sums, TableBlock);
  OM_LOCAL_ARRAY(Tally, parts, TableParts);
  const int first = GroupX() * TableBlock;
  Accumulate(counts, levels.count, copies, first, TableBlock, sums, parts);
  Int64 before = 0;
  Tally all = { 0, 0 };
  for (int block = 0; block < levels.count / TableBlock; ++block)
  {
    before = block == GroupX() ? all.sum : before;
    all = AddTallies(all, blocks[block].sum, blocks[block].lowest);
  }
  // In a small image most levels are empty, and have the entry before them.
  Int64 sum = -1;
  float entry = 0;
  OM_FOR_ITEMS (i, TableBlock)
  {
    if (sums[i] != sum || all.sum == all.lowest)
    {
      sum = sums[i];
      entry = GlobalEntry(&levels, first + i, before + sum - all.lowest, all.sum - all.lowest);
    }
    table[first + i] = entry;
  }
}

OM_KERNEL(HistogramGroupSize)
MapLevels(OM_GLOBAL const void * __restrict__ input,
          OM_GLOBAL const float * __restrict__ table,
          OM_GLOBAL void * __restrict__ output,
          Levels levels,
          Run    run)
{
  FixType(&levels);
  const int first = GroupX() * run.chunk;
  const int length = ChunkLength(run, GroupX());
  OM_FOR_TEAMS (at, first, first + length, BlockLength)
  {
    const int count = min(first + length - at, (int)BlockLength);
    int       found[PerItem];
    float     entries[PerItem];
    FindLevels(input, run.input + at, 1, count, &levels, found);
    OM_FOR_BLOCK (k, count)
    {
      entries[k] = table[max(found[k], 0)];
    }
    StoreEntries(input, run.input + at, output, run.output + at, count, &levels, found, entries);
  }
}

// Bytes have kernels of their own, which take 16 at a time.

OM_KERNEL(HistogramGroupSize)
VoteBytes(OM_GLOBAL const unsigned char * input, OM_GLOBAL unsigned * counts, Levels levels, Run run)
{
  const int length = ChunkLength(run, GroupX());
  input += run.input + GroupX() * run.chunk;
  counts = CopyOf(counts, run, Bins);
#ifdef OM_HOST
  ByteCounter counter;
  counter.Count(input, length);
  counter.AddTo(counts, LevelOfByte(&levels, 0));
#else
  // Each of 32 neighbouring items has a bank of its own, so no image makes them wait for each other.
  OM_LOCAL_ARRAY(unsigned, banks, Bins * 32);
  OM_LOCAL unsigned * own = banks + ItemId() % 32;
  OM_UNROLL
  for (int i = 0; i < 32; ++i)
  {
    banks[i * Bins + ItemId()] = 0;
  }
  Barrier();
  for (int i = ItemId(); i < length / 16; i += 4 * HistogramGroupSize)
  {
    uint4 loaded[4];
    OM_UNROLL
    for (int k = 0; k < 4; ++k)
    {
      loaded[k] = ((OM_GLOBAL const uint4 *)input)[min(i + k * HistogramGroupSize, length / 16 - 1)];
    }
    OM_UNROLL
    for (int k = 0; k < 4 && i + k * HistogramGroupSize < length / 16; ++k)
    {
      const unsigned words[] = { loaded[k].x, loaded[k].y, loaded[k].z, loaded[k].w };
      OM_UNROLL
      for (int b = 0; b < 16; ++b)
      {
        AtomicAdd((OM_LOCAL unsigned *)((OM_LOCAL char *)own + ByteOf(words[b / 4], b % 4) * 128), 1u);
      }
    }
  }
  OM_FOR_ITEMS (i, length % 16)
  {
    AtomicAdd(own + input[length - 1 - i] * 32, 1u);
  }
  Barrier();
  unsigned sum = 0;
  OM_UNROLL
  for (int bank = 0; bank < 32; ++bank)
  {
    sum += banks[ItemId() * 32 + ((ItemId() ^ bank) & 31)];
  }
  if (sum > 0)
  {
    AtomicAdd(counts + LevelOfByte(&levels, ItemId()), sum);
  }
#endif
}

/** Each group makes the table for itself, which is faster than another launch. */
OM_KERNEL(HistogramGroupSize)
MapBytes(OM_GLOBAL const unsigned char * __restrict__ input,
         OM_GLOBAL const unsigned * counts,
         OM_GLOBAL unsigned char * __restrict__ output,
         Levels levels,
         Run    run,
         int    copies)
{
  OM_LOCAL_ARRAY(unsigned char, bytes, Bins);
  OM_LOCAL_ARRAY(Int64, sums, Bins);
  OM_LOCAL_ARRAY(Tally, parts, TableParts);
  const Tally all = Accumulate(counts, Bins, copies, 0, Bins, sums, parts);
  OM_FOR_ITEMS (level, Bins)
  {
    bytes[LevelOfByte(&levels, level)] =
      ValueUInt8(&levels, GlobalEntry(&levels, level, sums[level] - all.lowest, all.sum - all.lowest));
  }
  Barrier();
  const int length = ChunkLength(run, GroupX());
  input += run.input + GroupX() * run.chunk;
  output += run.output + GroupX() * run.chunk;
#ifdef OM_HOST
  LookUpBytes(input, length, bytes, output);
#else
  // Backward, since what the vote read last is still in the cache.
  for (int i = length / 16 - 1 - ItemId(); i >= 0; i -= 4 * HistogramGroupSize)
  {
    uint4 loaded[4];
    OM_UNROLL
    for (int k = 0; k < 4; ++k)
    {
      loaded[k] = LoadOnce((OM_GLOBAL const uint4 *)input + max(i - k * HistogramGroupSize, 0));
    }
    OM_UNROLL
    for (int k = 0; k < 4 && i >= k * HistogramGroupSize; ++k)
    {
      const unsigned words[] = { loaded[k].x, loaded[k].y, loaded[k].z, loaded[k].w };
      unsigned       mapped[] = { 0, 0, 0, 0 };
      OM_UNROLL
      for (int b = 0; b < 16; ++b)
      {
        mapped[b / 4] |= (unsigned)bytes[ByteOf(words[b / 4], b % 4)] << b % 4 * 8;
      }
      const uint4 stored = { mapped[0], mapped[1], mapped[2], mapped[3] };
      StoreOnce((OM_GLOBAL uint4 *)output + (i - k * HistogramGroupSize), stored);
    }
  }
  OM_FOR_ITEMS (i, length % 16)
  {
    output[length - 1 - i] = bytes[input[length - 1 - i]];
  }
#endif
}

OM_END_KERNELS

#endif
