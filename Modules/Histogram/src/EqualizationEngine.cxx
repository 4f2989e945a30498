#include "Chunks.h"
#include "ValueRange.h"
#include "WideKernels.h"
#include "omError.h"

namespace itk::om
{
extern const Program GlobalEqualizationProgram;
extern const Program TiledEqualizationProgram;

namespace
{
/** The three steps, with the sweeps that they share. */
class Equalizer
{
public:
  Equalizer(const Execution & execution, const EqualizationJob & job, const Progress & progress)
    : m_Job(job)
    , m_Bytes(BytesPerPixel(job.input.type))
    , m_Count(job.size.CalculateProductOfElements())
    , m_Slicer(execution, progress)
    , m_Stream(m_Slicer.Main().GetStream())
  {
    m_Job.input.pixels = m_Slicer.Resident(job.input.pixels, m_Bytes * m_Count, m_Slicer.Main().Scratch(3));
    m_Job.mask = m_Slicer.Resident(job.mask, m_Count, m_Slicer.Main().Scratch(4));
    m_Levels = ChooseLevels(m_Slicer, m_Job);
  }

  void
  RunGlobal()
  {
    // A set of copies for each 2^30 pixels, which no run straddles.
    const int    copies = m_Stream.GetDevice().IsHost() ? Chunks(m_Stream, m_Count).mostGroups : m_Bytes == 1 ? 1 : 4;
    const int    allCopies = copies * int(1 + (m_Count >> 30));
    const Buffer counts = this->Zeroed(size_t(allCopies) * m_Levels.count);
    const auto   runOf = [&](const Chunks & chunks, size_t first, size_t end, const View & input, const View & other)
    {
      const auto start = Int64(first);
      return Run{ input.origin + start,
                  other.origin + start,
                  other.origin + start,
                  int(end - first),
                  chunks.size,
                  copies * int(first >> 30),
                  copies };
    };
    this->Vote(1,
               [&](Stream & stream, size_t first, size_t end, const View & input, const View & mask)
               {
                 const Chunks chunks(stream, end - first);
                 const Grid   grid{ chunks.groups, 1, HistogramGroupSize };
                 const Run    run = runOf(chunks, first, end, input, mask);
                 if (m_Bytes == 1 && !m_Job.mask)
                 {
                   stream.Launch(
                     OM_KERNEL_OF(GlobalEqualizationProgram, VoteBytes), grid, input.buffer, counts, m_Levels, run);
                 }
                 else
                 {
                   stream.Launch(OM_WIDE_KERNEL_OF(GlobalEqualizationProgram, VoteLevels, m_Levels.type),
                                 grid,
                                 input.buffer,
                                 mask.buffer,
                                 counts,
                                 m_Levels,
                                 run,
                                 bool(m_Job.mask));
                 }
               });

    const Grid   blocks{ DivideUp<int>(m_Levels.count, TableBlock), 1, HistogramGroupSize };
    const Buffer sums = m_Slicer.Main().Scratch(0, sizeof(Tally) * blocks.groupsX);
    const Buffer table = m_Slicer.Main().Scratch(2, sizeof(float) * m_Levels.count);
    if (m_Bytes > 1)
    {
      m_Stream.Launch(OM_WIDE_KERNEL_OF(GlobalEqualizationProgram, TallyBlocks, m_Levels.type),
                      blocks,
                      counts,
                      sums,
                      m_Levels,
                      allCopies);
      m_Stream.Launch(OM_WIDE_KERNEL_OF(GlobalEqualizationProgram, MakeGlobalTable, m_Levels.type),
                      blocks,
                      counts,
                      sums,
                      table,
                      m_Levels,
                      allCopies);
    }

    this->Map(1,
              [&](Stream & stream, size_t first, size_t end, const View & input, const View & output)
              {
                const Chunks chunks(stream, end - first);
                const Grid   grid{ chunks.groups, 1, HistogramGroupSize };
                const Run    run = runOf(chunks, first, end, input, output);
                if (m_Bytes == 1)
                {
                  stream.Launch(OM_KERNEL_OF(GlobalEqualizationProgram, MapBytes),
                                grid,
                                input.buffer,
                                counts,
                                output.buffer,
                                m_Levels,
                                run,
                                allCopies);
                }
                else
                {
                  stream.Launch(OM_WIDE_KERNEL_OF(GlobalEqualizationProgram, MapLevels, m_Levels.type),
                                grid,
                                input.buffer,
                                table,
                                output.buffer,
                                m_Levels,
                                run);
                }
              });
  }

  void
  RunTiled(const ContrastLimit & limit)
  {
    const Tiling       whole = this->Tile(limit);
    const int          tiles = whole.tiles[0] * whole.tiles[1] * whole.tiles[2];
    const unsigned int axis = m_Job.dimension - 1;
    const size_t       layer = m_Count / m_Job.size[axis];
    const auto         boxOf = [&](size_t first, size_t end, const View & input, const View & other)
    {
      Tiling tiling = whole;
      tiling.input = input.origin;
      tiling.mask = tiling.output = other.origin;
      tiling.first[axis] = int(first);
      tiling.end[axis] = int(end);
      return tiling;
    };
    const bool   isHost = m_Stream.GetDevice().IsHost();
    const Buffer counts = this->Zeroed(size_t(tiles) * m_Levels.count);
    this->Vote(layer,
               [&](Stream & stream, size_t first, size_t end, const View & input, const View & mask)
               {
                 Tiling    tiling = boxOf(first, end, input, mask);
                 const int rows = whole.tileSize[whole.byColumns ? 0 : 1] * whole.tileSize[2];
                 const int parts = DivideUp(6 * stream.GetDevice().GetProperties().units, tiles);
                 tiling.rowsPerGroup = isHost ? rows : 8 * DivideUp(rows, 8 * parts);
                 stream.Launch(OM_WIDE_KERNEL_OF(TiledEqualizationProgram, VoteTiles, m_Levels.type),
                               { tiles, DivideUp(rows, tiling.rowsPerGroup), HistogramGroupSize },
                               input.buffer,
                               mask.buffer,
                               counts,
                               m_Levels,
                               tiling,
                               bool(m_Job.mask));
               });

    m_Stream.Launch(OM_WIDE_KERNEL_OF(TiledEqualizationProgram, MakeTileTables, m_Levels.type),
                    { tiles, 1, HistogramGroupSize },
                    counts,
                    m_Levels,
                    whole);
    Buffer tables = counts;
    if (m_Bytes == 1)
    {
      const int cells = (whole.tiles[0] + 1) * (whole.tiles[1] + 1) * whole.tiles[2];
      tables = m_Slicer.Main().Scratch(2, sizeof(unsigned) * cells * Bins);
      m_Stream.Launch(OM_WIDE_KERNEL_OF(TiledEqualizationProgram, PackTables, m_Levels.type),
                      { cells, 1, HistogramGroupSize },
                      counts,
                      tables,
                      whole);
    }

    this->Map(layer,
              [&](Stream & stream, size_t first, size_t end, const View & input, const View & output)
              {
                Tiling    tiling = boxOf(first, end, input, output);
                const int rows = int((end - first) * (layer / m_Job.size[0]));
                const int blocks = DivideUp<int>(whole.size[0], BlockLength);
                // A GPU needs a few thousand groups.
                const int least = m_Bytes == 1 ? 8 * MostRowsAtOnce : 8;
                tiling.rowsPerGroup =
                  isHost ? 64 : least * int(std::clamp<Int64>((Int64{ rows } * blocks >> 11) / least, 1, 64 / least));
                stream.Launch(OM_WIDE_KERNEL_OF(TiledEqualizationProgram, MapTiles, m_Levels.type),
                              { blocks * DivideUp(rows, tiling.rowsPerGroup), 1, HistogramGroupSize },
                              input.buffer,
                              tables,
                              output.buffer,
                              m_Levels,
                              tiling);
              });
  }

private:
  Buffer
  Zeroed(size_t counts)
  {
    const Buffer & buffer = m_Slicer.Main().Scratch(1, sizeof(unsigned) * counts);
    m_Stream.Zero(buffer, sizeof(unsigned) * counts);
    return buffer;
  }

  /** Calls launch(stream, first, end, input, mask) for runs of layers of `layer` pixels. */
  template <typename TLaunch>
  void
  Vote(size_t layer, const TLaunch & launch)
  {
    const bool crosses = m_Slicer.Crosses(m_Job.input.pixels) || m_Slicer.Crosses(m_Job.mask);
    m_Slicer.Sweep({ m_Count / layer, layer, crosses ? m_Bytes : 0, 0.6f },
                   [&](Lane & lane, size_t first, size_t end)
                   {
                     launch(lane.GetStream(),
                            first,
                            end,
                            lane.Read(0, m_Job.input.pixels, m_Bytes, first * layer, end * layer),
                            lane.Read(1, m_Job.mask, 1, first * layer, end * layer));
                   });
  }

  /** Likewise, with the output in place of the mask. */
  template <typename TLaunch>
  void
  Map(size_t layer, const TLaunch & launch)
  {
    const bool crosses = m_Slicer.Crosses(m_Job.input.pixels) || m_Slicer.Crosses(m_Job.output);
    m_Slicer.Sweep({ m_Count / layer, layer, crosses ? m_Bytes : 0, 1 },
                   [&](Lane & lane, size_t first, size_t end)
                   {
                     const View input = lane.Read(0, m_Job.input.pixels, m_Bytes, first * layer, end * layer);
                     lane.Write(m_Job.output,
                                m_Bytes,
                                first * layer,
                                end * layer,
                                [&](const View & output) { launch(lane.GetStream(), first, end, input, output); });
                   });
    m_Stream.Finish();
  }

  /** As in OpenCV: if the tiles do not divide some axis, every axis is padded by tiles - size % tiles. */
  Tiling
  Tile(const ContrastLimit & limit) const
  {
    bool   divides = true;
    double entries = m_Levels.count;
    for (unsigned int axis = 0; axis < m_Job.dimension; ++axis)
    {
      if (limit.tiles[axis] == 0)
      {
        Fail("The number of tiles along axis ", axis, " is 0.");
      }
      divides = divides && m_Job.size[axis] % limit.tiles[axis] == 0;
      entries *= static_cast<double>(limit.tiles[axis]);
    }
    if (entries > 1 << 28)
    {
      Fail(entries / m_Levels.count,
           " tiles of ",
           m_Levels.count,
           " levels are too many; their product may be 2^28 at most.");
    }
    if (!(limit.clipLimit >= 0))
    {
      Fail("The clip limit is ", limit.clipLimit, ", but must be zero or more.");
    }

    Tiling tiling{};
    double area = 1;
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const bool used = axis < m_Job.dimension;
      tiling.size[axis] = tiling.end[axis] = int(m_Job.size[axis]);
      tiling.tiles[axis] = used ? int(limit.tiles[axis]) : 1;
      tiling.tileSize[axis] = tiling.size[axis] / tiling.tiles[axis] + (used && !divides);
      tiling.inverseTileSize[axis] = 1.0f / float(tiling.tileSize[axis]);
      area *= tiling.tileSize[axis];
    }
    if (area > std::numeric_limits<int>::max())
    {
      Fail("A tile has ", area, " pixels, but must have fewer than 2^31. Use more tiles.");
    }
    const double share = limit.clipLimit > 0 ? std::min(limit.clipLimit / int{ Bins }, 1.0) : 1;
    tiling.byColumns = tiling.tileSize[0] < 16 && tiling.tileSize[1] > 4 * tiling.tileSize[0];
    tiling.limit = int(share * area);
    tiling.limitShare = Int64(std::ceil(std::ldexp(share, 32)));
    return tiling;
  }

  EqualizationJob m_Job;
  size_t          m_Bytes;
  size_t          m_Count;
  Slicer          m_Slicer;
  Stream &        m_Stream;
  Levels          m_Levels{};
};
} // namespace

void
Equalize(const Execution & execution, const EqualizationJob & job, const Progress & progress)
{
  execution.device->VerifyReads(job.input.type);
  if (job.size.CalculateProductOfElements() == 0)
  {
    return;
  }
  if (job.limit)
  {
    VerifySides(job.size);
  }
  Equalizer equalizer(execution, job, progress);
  job.limit ? equalizer.RunTiled(*job.limit) : equalizer.RunGlobal();
}
} // namespace itk::om
