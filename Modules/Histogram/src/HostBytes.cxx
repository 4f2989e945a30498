#include "HostBytes.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "HostBytes.cxx"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::om::HWY_NAMESPACE
{
namespace
{
void
LookUp(const unsigned char * input, int count, const unsigned char * table, unsigned char * output)
{
  int done = 0;
#if HWY_TARGET != HWY_SSE2 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  // A shuffle looks up 16 entries, and gives 0 for a negative index. With 16 less for each step, a byte below 128 meets
  // the slices up to its own, so the slices hold their differences. The upper half is the same with the top bit
  // flipped.
  namespace hn = hwy::HWY_NAMESPACE;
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
} // namespace
} // namespace itk::om::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::om
{
HWY_EXPORT(LookUp);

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
} // namespace itk::om
#endif
