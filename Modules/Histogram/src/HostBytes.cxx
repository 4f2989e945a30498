#include "HostBytes.h"

#include <cstring>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "HostBytes.cxx"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::om::HWY_NAMESPACE
{
namespace
{
namespace hn = hwy::HWY_NAMESPACE;

void
LookUp(const unsigned char * input, int count, const unsigned char * table, unsigned char * output)
{
  int done = 0;
#if HWY_TARGET != HWY_SSE2 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  // A shuffle looks up 16 entries, and gives 0 for a negative index. With 16 less for each step, a byte below 128 meets
  // the slices up to its own, so the slices hold their differences. The upper half is the same with the top bit
  // flipped.
  const hn::ScalableTag<int8_t> tag;
  constexpr int                 lanes = hn::MaxLanes(tag);
  const auto *                  entries = reinterpret_cast<const int8_t *>(table);
  hn::Vec<decltype(tag)>        slices[16];
  for (int slice = 0; slice < 16; ++slice)
  {
    slices[slice] = hn::LoadDup128(tag, entries + 16 * slice) ^
                    (slice % 8 ? hn::LoadDup128(tag, entries + 16 * slice - 16) : hn::Zero(tag));
  }
  for (; done + lanes <= count; done += lanes)
  {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const int8_t *>(input) + done);
    auto       index = bytes & hn::Set(tag, 127);
    auto       lower = hn::Zero(tag);
    auto       upper = hn::Zero(tag);
    HWY_UNROLL(8)
    for (int slice = 0; slice < 8; ++slice)
    {
      lower = lower ^ hn::TableLookupBytesOr0(slices[slice], index);
      upper = upper ^ hn::TableLookupBytesOr0(slices[slice + 8], index);
      index = index - hn::Set(tag, 16);
    }
    hn::StoreU(hn::IfNegativeThenElse(bytes, upper, lower), tag, reinterpret_cast<int8_t *>(output) + done);
  }
#endif
  std::transform(input + done, input + count, output + done, [table](unsigned char byte) { return table[byte]; });
}

/** The four tables around each cell between tile centres, a byte each, so that one gather serves a pixel. */
void
PackTables(const float * tables, int tilesX, Between y, std::vector<int32_t> & packed)
{
  packed.resize(size_t(tilesX + 1) * Bins);
  for (int cell = 0; cell <= tilesX; ++cell)
  {
    const auto table = [&](int row, int column)
    { return tables + (size_t(row) * tilesX + std::clamp(column, 0, tilesX - 1)) * Bins; };
    const float * corners[] = {
      table(y.before, cell - 1), table(y.before, cell), table(y.after, cell - 1), table(y.after, cell)
    };
    for (int level = 0; level < Bins; ++level)
    {
      const auto entry = [&](int corner)
      { return static_cast<uint32_t>(static_cast<int32_t>(corners[corner][level])) << 8 * corner; };
      packed[size_t(cell) * Bins + level] = static_cast<int32_t>(entry(0) | entry(1) | entry(2) | entry(3));
    }
  }
}

void
BlendRows(const unsigned char * input,
          const float *         tables,
          unsigned char *       output,
          const Levels &        levels,
          const Tiling &        tiling,
          int                   first,
          int                   end)
{
  const hn::ScalableTag<float>                floats;
  const hn::RebindToSigned<decltype(floats)>  integers;
  const hn::Rebind<uint8_t, decltype(floats)> bytes;
  constexpr int                               lanes = hn::MaxLanes(floats);
  const int                                   width = tiling.size[0];

  std::vector<float>   weights(width + lanes);
  std::vector<int32_t> cells(width + lanes);
  for (int x = 0; x < width; ++x)
  {
    const Between between = Locate(&tiling, 0, x);
    weights[x] = between.weight;
    cells[x] = Bins * (between.after == 0 ? 0 : between.before + 1);
  }

  std::vector<int32_t> packed;
  Between              packedFor{ -1, -1, 0 };
  const auto           one = hn::Set(floats, 1);
  const auto           minimum = hn::Set(integers, static_cast<int>(levels.floatMinimum));
  for (int y = first; y < end; ++y)
  {
    const Between alongY = Locate(&tiling, 1, y);
    if (alongY.before != packedFor.before || alongY.after != packedFor.after)
    {
      PackTables(tables, tiling.tiles[0], packedFor = alongY, packed);
    }
    const auto weightY = hn::Set(floats, alongY.weight);
    const auto map = [&, packed = packed.data(), cells = cells.data(), weights = weights.data()](int x, auto pixels)
                       HWY_ATTR
    {
      const auto corners =
        hn::GatherIndex(integers, packed, hn::PromoteTo(integers, pixels) + hn::LoadU(integers, cells + x));
      const auto low = [&](auto value) HWY_ATTR { return hn::ConvertTo(floats, value & hn::Set(integers, 0xff)); };
      const auto weight = hn::LoadU(floats, weights + x);
      const auto above = OM_BLEND(low(corners), low(hn::ShiftRight<8>(corners)), weight, one);
      const auto below = OM_BLEND(low(hn::ShiftRight<16>(corners)), low(hn::ShiftRight<24>(corners)), weight, one);
      return hn::DemoteTo(bytes, hn::NearestInt(OM_BLEND(above, below, weightY, one)) + minimum);
    };
    const unsigned char * from = input + (tiling.input + Int64{ y } * width);
    unsigned char *       to = output + (tiling.output + Int64{ y } * width);
    int                   x = 0;
    for (; x + lanes <= width; x += lanes)
    {
      hn::StoreU(map(x, hn::LoadU(bytes, from + x)), bytes, to + x);
    }
    hn::StoreN(map(x, hn::LoadN(bytes, from + x, width - x)), bytes, to + x, width - x);
  }
}
} // namespace
} // namespace itk::om::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::om
{
HWY_EXPORT(LookUp);
HWY_EXPORT(BlendRows);

void
ByteCounter::Count(const unsigned char * bytes, int count)
{
  const unsigned char * const end = bytes + count;
  constexpr int               block = 64;
  while (end - bytes >= 8)
  {
    const int length = static_cast<int>(std::min<std::ptrdiff_t>(block, (end - bytes) / 8 * 8));
    // Flat areas, as around an object or in a saturated sky, count at once.
    if (length == block && std::memcmp(bytes, bytes + 1, 8) == 0 && std::memcmp(bytes, bytes + 8, block - 8) == 0)
    {
      m_Counts[0][*bytes] += block;
      bytes += block;
      continue;
    }
    for (const unsigned char * const last = bytes + length; bytes < last; bytes += 8)
    {
      uint32_t words[2];
      std::memcpy(words, bytes, sizeof(words));
      OM_UNROLL
      for (int i = 0; i < 8; ++i)
      {
        ++m_Counts[i][words[i / 4] >> i % 4 * 8 & 0xff];
      }
    }
  }
  std::for_each(bytes, end, [this](unsigned char byte) { ++m_Counts[0][byte]; });
}

void
ByteCounter::AddTo(unsigned * counts, int flip) const
{
  for (int byte = 0; byte < Bins; ++byte)
  {
    for (const auto & histogram : m_Counts)
    {
      counts[byte ^ flip] += histogram[byte];
    }
  }
}

void
LookUpBytes(const unsigned char * input, int count, const unsigned char * table, unsigned char * output)
{
  HWY_DYNAMIC_DISPATCH(LookUp)(input, count, table, output);
}

void
BlendBytes(const unsigned char * input,
           const float *         tables,
           unsigned char *       output,
           const Levels &        levels,
           const Tiling &        tiling,
           int                   first,
           int                   end)
{
  HWY_DYNAMIC_DISPATCH(BlendRows)(input, tables, output, levels, tiling, first, end);
}
} // namespace itk::om
#endif
