#include "ValueRange.h"

#include "Chunks.h"
#include "WideKernels.h"
#include "omError.h"

#include <mutex>

namespace itk::om
{
extern const Program RangeProgram;

namespace
{
using Range = std::array<double, 2>;

/** Descending if no pixel counts. */
Range
FindValueRange(Slicer & slicer, const EqualizationJob & job)
{
  const size_t bytes = BytesPerPixel(job.input.type);
  const bool   crosses = slicer.Crosses(job.input.pixels) || slicer.Crosses(job.mask);
  std::array   ends{ std::numeric_limits<Int64>::max(), std::numeric_limits<Int64>::min() };
  std::mutex   mutex;
  slicer.Sweep({ job.size.CalculateProductOfElements(), 1, crosses ? bytes : 0, 0.2f },
               [&](Lane & lane, size_t first, size_t end)
               {
                 const View     input = lane.Read(0, job.input.pixels, bytes, first, end);
                 const View     mask = lane.Read(1, job.mask, 1, first, end);
                 const Chunks   chunks(lane.GetStream(), end - first);
                 const Buffer & buffer = lane.Scratch(0, 2 * sizeof(Int64) * chunks.groups);
                 lane.GetStream().Launch(OM_WIDE_KERNEL_OF(RangeProgram, FindRange, 0),
                                         { chunks.groups, 1, RangeGroupSize },
                                         input.buffer,
                                         mask.buffer,
                                         buffer,
                                         input.origin + Int64(first),
                                         mask.origin + Int64(first),
                                         bool(job.mask),
                                         int(job.input.type),
                                         int(end - first),
                                         chunks.size);
                 const auto             found = lane.GetStream().Fetch<std::array<Int64, 2>>(buffer, chunks.groups);
                 const std::scoped_lock lock(mutex);
                 for (const auto & [least, greatest] : found)
                 {
                   ends = { std::min(ends[0], least), std::max(ends[1], greatest) };
                 }
               });
  const auto value = [isDouble = job.input.type == PixelType::Double](Int64 ordered)
  {
    return isDouble ? DoubleFromBits(Ordered(ordered, true))
                    : std::bit_cast<float>(static_cast<int>(Ordered(ordered, false)));
  };
  return { value(ends[0]), value(ends[1]) };
}

Range
OutputRange(const EqualizationJob & job, const Range & values)
{
  const Range ofType = RangeOf(job.input.type);
  const bool  real = IsReal(job.input.type);
  const Range range{ job.outputMinimum.value_or(real ? values[0] : ofType[0]),
                     job.outputMaximum.value_or(real ? values[1] : ofType[1]) };
  for (const double end : range)
  {
    if (!(end >= ofType[0] && end <= ofType[1]) || (!real && end != std::round(end)))
    {
      Fail("The output range ends at ", end, ", which the pixel type cannot hold.");
    }
  }
  if (range[1] < range[0])
  {
    Fail("The output range is ", range[0], " to ", range[1], ", but must ascend.");
  }
  return range;
}

void
SpreadRealLevels(const Range & values, bool tiled, Levels & levels)
{
  levels.count = tiled ? 1 << 16 : 1 << 18;
  levels.evenLevels = tiled ? levels.count : levels.count / 2;
  const double scale = levels.evenLevels / (values[1] / 2 - values[0] / 2);
  const auto   asFloat = [](double value)
  { return static_cast<float>(std::clamp(value, RangeOf(PixelType::Float)[0], RangeOf(PixelType::Float)[1])); };
  levels.halfLowest = DoubleBits(values[0] / 2);
  levels.scale = DoubleBits(std::min(scale, std::numeric_limits<double>::max()));
  levels.floatHalfLowest = asFloat(values[0]) / 2;
  levels.floatScale = asFloat(scale);
  // A limit on contrast is about evenly spaced levels.
  levels.firstKey = FloatKey(asFloat(values[0]));
  levels.keys = tiled ? 0 : FloatKey(asFloat(values[1])) - levels.firstKey;
  while (levels.keys >> levels.keyShift >= unsigned(levels.count / 2))
  {
    ++levels.keyShift;
  }
}
} // namespace

Levels
ChooseLevels(Slicer & slicer, const EqualizationJob & job)
{
  const bool  real = IsReal(job.input.type);
  const bool  deepTiles = job.limit && BytesPerPixel(job.input.type) > 1;
  const Range ofType = RangeOf(job.input.type);
  Range       values = real || deepTiles || job.mask ? FindValueRange(slicer, job) : ofType;
  if (values[1] < values[0] && job.mask)
  {
    Fail("The mask is empty, or has no finite pixel under it.");
  }

  Levels levels{};
  levels.type = int(job.input.type);
  levels.unchanged = real && !(values[0] < values[1]);
  const Range output = levels.unchanged ? Range{} : OutputRange(job, values);
  levels.outputMinimum = DoubleBits(output[0]);
  levels.outputMaximum = DoubleBits(output[1]);
  if (job.input.type != PixelType::Double)
  {
    levels.floatMinimum = static_cast<float>(output[0]);
    levels.floatMaximum = static_cast<float>(output[1]);
  }
  if (real)
  {
    SpreadRealLevels(levels.unchanged ? Range{ 0, 1 } : values, job.limit.has_value(), levels);
    return levels;
  }
  // For tiles, the bits that the camera filled: from 0, or from a negative minimum.
  values = deepTiles ? Range{ std::min(values[0], 0.0), values[1] } : ofType;
  levels.lowest = int(values[0]);
  for (levels.count = Bins; levels.count <= values[1] - values[0];)
  {
    levels.count *= 2;
  }
  return levels;
}
} // namespace itk::om
