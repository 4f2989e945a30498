// The type Real on the host: one of Highway's vectors. Included once for each target; see kernels/ScalarReal.h.
#if defined(VectorReal_inl_h) == defined(HWY_TARGET_TOGGLE)
#  ifdef VectorReal_inl_h
#    undef VectorReal_inl_h
#  else
#    define VectorReal_inl_h
#  endif

#  include "kernels/Prelude.h"

#  include <hwy/contrib/math/math-inl.h>
#  include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::om::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> tag;
using Real = hn::Vec<decltype(tag)>;
constexpr int lanes = static_cast<int>(hn::MaxLanes(tag));

/** One element of each of `lanes` complex lines. */
struct Complex
{
  Real re;
  Real im;
};

HWY_INLINE Real
Splat(float value)
{
  return hn::Set(tag, value);
}
HWY_INLINE Real
LaneIndex()
{
  return hn::Iota(tag, 0);
}
HWY_INLINE Real
LoadReal(const float * address)
{
  return hn::LoadU(tag, address);
}
HWY_INLINE Real
LoadReal(const unsigned char * address)
{
  return hn::ConvertTo(
    tag, hn::PromoteTo(hn::RebindToSigned<decltype(tag)>(), hn::LoadU(hn::Rebind<uint8_t, decltype(tag)>(), address)));
}
HWY_INLINE void
StoreReal(float * address, Real value)
{
  hn::StoreU(value, tag, address);
}
HWY_INLINE float
SumLanes(Real value)
{
  return hn::ReduceSum(tag, value);
}
HWY_INLINE Real
Exp(Real value)
{
  return hn::Exp(tag, value);
}
HWY_INLINE Real
Atan2(Real y, Real x)
{
  return hn::Atan2(tag, y, x);
}
HWY_INLINE Real
IfPositive(Real test, Real value)
{
  return hn::IfThenElseZero(test > Splat(0), value);
}
HWY_INLINE void
CosSin(Real turns, Real * cosine, Real * sine)
{
  hn::SinCos(tag, turns * Splat(6.283185307f), *sine, *cosine);
}

HWY_INLINE Complex
Multiply(const Complex & a, Real re, Real im)
{
  return { a.re * re - a.im * im, a.re * im + a.im * re };
}

/** Transposes lanes x lanes floats. */
HWY_INLINE void
Transpose(Real * rows)
{
#  if HWY_TARGET != HWY_SCALAR
  // Within each block of four lanes first, where shuffles are cheapest.
  const hn::Repartition<double, decltype(tag)> pairs;
  HWY_UNROLL(4)
  for (int i = 0; i < lanes; i += 4)
  {
    const auto a = hn::BitCast(pairs, hn::InterleaveLower(tag, rows[i], rows[i + 1]));
    const auto b = hn::BitCast(pairs, hn::InterleaveUpper(tag, rows[i], rows[i + 1]));
    const auto c = hn::BitCast(pairs, hn::InterleaveLower(tag, rows[i + 2], rows[i + 3]));
    const auto d = hn::BitCast(pairs, hn::InterleaveUpper(tag, rows[i + 2], rows[i + 3]));
    rows[i] = hn::BitCast(tag, hn::InterleaveLower(pairs, a, c));
    rows[i + 1] = hn::BitCast(tag, hn::InterleaveUpper(pairs, a, c));
    rows[i + 2] = hn::BitCast(tag, hn::InterleaveLower(pairs, b, d));
    rows[i + 3] = hn::BitCast(tag, hn::InterleaveUpper(pairs, b, d));
  }
#    if HWY_MAX_BYTES > 16
  HWY_UNROLL(16)
  for (int i = 0; i < lanes; ++i)
  {
    if ((i & 4) == 0)
    {
      const Real even = hn::InterleaveEvenBlocks(tag, rows[i], rows[i + 4]);
      rows[i + 4] = hn::InterleaveOddBlocks(tag, rows[i], rows[i + 4]);
      rows[i] = even;
    }
  }
#    endif
#    if HWY_MAX_BYTES > 32
  HWY_UNROLL(8)
  for (int i = 0; i < 8; ++i)
  {
    const Real lower = hn::ConcatLowerLower(tag, rows[i + 8], rows[i]);
    rows[i + 8] = hn::ConcatUpperUpper(tag, rows[i + 8], rows[i]);
    rows[i] = lower;
  }
#    endif
#  endif
}
} // namespace itk::om::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
