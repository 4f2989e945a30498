#include "LineFft.h"

#include <hwy/aligned_allocator.h>
#include <limits>
#include <numbers>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "LineFft.cxx"
#include <hwy/foreach_target.h>

#include "VectorReal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace itk::om::HWY_NAMESPACE
{
namespace
{
#pragma push_macro("OM_FUNCTION")
#undef OM_FUNCTION
#define OM_FUNCTION HWY_INLINE
#define OM_NEEDS_DFT(size) ((size) <= 16)
#include "Butterflies.h"
#pragma pop_macro("OM_FUNCTION")

using Twiddle = std::complex<float>;

HWY_INLINE Complex
Rotate(const Complex & value, const Twiddle & twiddle)
{
  return Multiply(value, Splat(twiddle.real()), Splat(twiddle.imag()));
}

/** Decimation in frequency, for `blocks` consecutive blocks. */
template <int VRadix, void (*VDft)(Real *, Real *)>
void
RunStage(const LineFft::Stage & stage, Complex * HWY_RESTRICT data, int blocks)
{
  const std::ptrdiff_t stride = stage.length / VRadix;
  const auto           butterfly = [](Complex * at, std::ptrdiff_t step, const auto & finish) HWY_ATTR
  {
    Real re[VRadix];
    Real im[VRadix];
    HWY_UNROLL(16)
    for (int n = 0; n < VRadix; ++n)
    {
      re[n] = at[n * step].re;
      im[n] = at[n * step].im;
    }
    VDft(re, im);
    at[0] = { re[0], im[0] };
    HWY_UNROLL(16)
    for (int k = 1; k < VRadix; ++k)
    {
      at[k * step] = finish(Complex{ re[k], im[k] }, k);
    }
  };
  for (int block = 0; block < blocks; ++block, data += stage.length)
  {
    if (stride == 1)
    {
      butterfly(data, 1, [](const Complex & value, int) HWY_ATTR { return value; });
      continue;
    }
    const Twiddle * twiddles = stage.twiddles.data();
    for (int j = 0; j < stride; ++j, twiddles += VRadix - 1)
    {
      butterfly(
        data + j, stride, [&](const Complex & value, int k) HWY_ATTR { return Rotate(value, twiddles[k - 1]); });
    }
  }
}

/** Depth first, so that all but the first stages work in the first-level cache. */
void
RunStages(const LineFft::Stage * stage, const LineFft::Stage * end, float * elements)
{
  static constexpr decltype(&RunStage<2, Dft2>) byRadix[] = {
    RunStage<2, Dft2>,   RunStage<3, Dft3>,   RunStage<4, Dft4>,   RunStage<5, Dft5>,   RunStage<6, Dft6>,
    RunStage<7, Dft7>,   RunStage<8, Dft8>,   RunStage<9, Dft9>,   RunStage<10, Dft10>, RunStage<11, Dft11>,
    RunStage<12, Dft12>, RunStage<13, Dft13>, RunStage<14, Dft14>, RunStage<15, Dft15>, RunStage<16, Dft16>
  };
  constexpr size_t cachedBytes = 24 << 10;
  auto *           data = reinterpret_cast<Complex *>(elements);
  const int        length = stage->length;
  if (length * sizeof(Complex) <= cachedBytes)
  {
    for (; stage != end; ++stage)
    {
      byRadix[stage->radix - 2](*stage, data, length / stage->length);
    }
    return;
  }
  byRadix[stage->radix - 2](*stage, data, 1);
  for (int start = 0; start < length; start += stage[1].length)
  {
    RunStages(stage + 1, end, reinterpret_cast<float *>(data + start));
  }
}

/** out[i] = in[positions[i]] * factors[i] */
void
Gather(const float * in, const int * positions, const Twiddle * factors, int count, float * out)
{
  for (int i = 0; i < count; ++i)
  {
    reinterpret_cast<Complex *>(out)[i] = Rotate(reinterpret_cast<const Complex *>(in)[positions[i]], factors[i]);
  }
}

int
CountLanes()
{
  return lanes;
}
} // namespace
} // namespace itk::om::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::om
{
HWY_EXPORT(RunStages);
HWY_EXPORT(Gather);
HWY_EXPORT(CountLanes);

namespace
{
constexpr double twoPi = 2 * std::numbers::pi;

struct Factors
{
  std::vector<int> radices;
  double           cost = std::numeric_limits<double>::infinity(); ///< for each element
};

/** The cheapest radices up to `largest` whose product is `size`, in ascending order. */
Factors
Factorize(int size, int largest = 16)
{
  // A stage's time for each element, relative to radix 4. Large radices spill registers; 11 and 13 multiply more.
  static constexpr double stageCost[] = { 0,   0,    0.85, 0.95, 1,   1.15, 1.15, 1.4, 1.25,
                                          1.6, 1.55, 2.1,  1.6,  2.4, 2.0,  2.05, 1.9 };
  Factors                 best;
  if (size == 1)
  {
    best.cost = 0;
  }
  for (int radix = std::min(largest, size); radix > 1; --radix)
  {
    if (size % radix == 0)
    {
      Factors factors = Factorize(size / radix, radix);
      factors.cost += stageCost[radix];
      factors.radices.push_back(radix);
      if (factors.cost < best.cost)
      {
        best = std::move(factors);
      }
    }
  }
  return best;
}
} // namespace

LineFft::LineFft(int size)
  : m_Positions(size)
{
  if (!IsSmooth(size))
  {
    this->PlanBluestein(size);
    return;
  }
  int length = size;
  for (const int radix : Factorize(size).radices)
  {
    Stage & stage = m_Stages.emplace_back(Stage{ radix, length, {} });
    for (int j = 0; j < length / radix; ++j)
    {
      for (int k = 1; k < radix; ++k)
      {
        stage.twiddles.emplace_back(std::polar(1.0, twoPi * j * k / length));
      }
    }
    for (int k = 0; k < size; ++k)
    {
      m_Positions[k] += k / (size / length) % radix * (length / radix);
    }
    length /= radix;
  }
}

void
LineFft::PlanBluestein(int size)
{
  std::ranges::iota(m_Positions, 0);
  const int padded = FastSize(2 * size - 1);
  m_Padded = std::make_unique<LineFft>(padded);
  m_Chirps = MakeChirps(size, size, *m_Padded);
  // Transforming twice mirrors a line, which these positions undo.
  for (int k = 0; k < size; ++k)
  {
    m_Mirrored.push_back(m_Padded->Positions()[(padded - k) % padded]);
  }
}

Chirps
MakeChirps(int size, int outputs, const LineFft & padded)
{
  Chirps chirps{ {}, std::vector<std::complex<float>>(padded.Size()) };
  for (long long n = 0; n < size; ++n)
  {
    chirps.factors.emplace_back(std::polar(1.0, twoPi / 2 * static_cast<double>(n * n % (2LL * size)) / size));
  }
  for (int lag = 1 - size; lag < outputs; ++lag)
  {
    chirps.spectrum[(padded.Size() + lag) % padded.Size()] =
      std::conj(chirps.factors[std::abs(lag)]) / static_cast<float>(padded.Size());
  }
  padded.RunOnLines(chirps.spectrum.data(), 1);
  return chirps;
}

int
LineFft::Lanes()
{
  return HWY_DYNAMIC_DISPATCH(CountLanes)();
}

bool
LineFft::IsSmooth(int size)
{
  return std::isfinite(Factorize(size).cost);
}

int
LineFft::FastSize(int minimum)
{
  constexpr double costAroundStages = 3; // loading, filtering, transposing
  int              best = 0;
  double           bestCost = std::numeric_limits<double>::infinity();
  for (int size = minimum; best == 0 || size < minimum + minimum / 8; ++size)
  {
    // More than linear, because a longer axis also gives the other one more lines.
    const double cost = (Factorize(size).cost + costAroundStages) * size * std::sqrt(size);
    if (cost < bestCost)
    {
      best = size;
      bestCost = cost;
    }
  }
  return best;
}

void
LineFft::Run(float * elements, float * scratch) const
{
  if (!m_Stages.empty())
  {
    HWY_DYNAMIC_DISPATCH(RunStages)(m_Stages.data(), m_Stages.data() + m_Stages.size(), elements);
  }
  else if (m_Padded)
  {
    const size_t floats = size_t{ 2 } * Lanes();
    float *      product = scratch + m_Padded->Size() * floats;
    HWY_DYNAMIC_DISPATCH(Gather)(elements, this->Positions(), m_Chirps.factors.data(), this->Size(), scratch);
    std::fill(scratch + this->Size() * floats, product, 0.0f);
    m_Padded->Run(scratch, nullptr);
    HWY_DYNAMIC_DISPATCH(Gather)(scratch, m_Padded->Positions(), m_Chirps.spectrum.data(), m_Padded->Size(), product);
    m_Padded->Run(product, nullptr);
    HWY_DYNAMIC_DISPATCH(Gather)(product, m_Mirrored.data(), m_Chirps.factors.data(), this->Size(), elements);
  }
}

void
LineFft::RunOnLines(std::complex<float> * lines, int count) const
{
  const size_t              lanes = Lanes();
  const size_t              size = this->Size();
  hwy::AlignedVector<float> elements(2 * lanes * (size + this->ScratchSize()));
  for (size_t first = 0; first < size_t(count); first += lanes, lines += lanes * size)
  {
    const size_t used = std::min(lanes, count - first);
    for (size_t lane = 0; lane < used; ++lane)
    {
      for (size_t n = 0; n < size; ++n)
      {
        elements[2 * lanes * n + lane] = lines[lane * size + n].real();
        elements[2 * lanes * n + lanes + lane] = lines[lane * size + n].imag();
      }
    }
    this->Run(elements.data(), elements.data() + 2 * lanes * size);
    for (size_t lane = 0; lane < used; ++lane)
    {
      for (size_t k = 0; k < size; ++k)
      {
        const float * element = &elements[2 * lanes * m_Positions[k] + lane];
        lines[lane * size + k] = { element[0], element[lanes] };
      }
    }
  }
}
} // namespace itk::om
#endif
