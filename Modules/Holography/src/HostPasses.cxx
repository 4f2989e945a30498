#include "HostPasses.h"

#include <omp.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "HostPasses.cxx"
#include <hwy/foreach_target.h>

#include "VectorReal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace itk::om::HWY_NAMESPACE
{
namespace
{
#include "kernels/Transfer.h"

HWY_INLINE float *
Floats(Complex * elements)
{
  return reinterpret_cast<float *>(elements);
}

HWY_INLINE size_t
CountStrips(const Frame & frame)
{
  return DivideUp(frame.paddedWidth, lanes);
}

/** Takes one part of the results first to first + lanes of a transform, and returns them one line to a vector. */
HWY_INLINE void
GatherTransposed(const Complex * line, const LineFft & fft, int first, Real Complex::* part, Real * out)
{
  HWY_UNROLL(16)
  for (int i = 0; i < lanes; ++i)
  {
    out[i] = line[fft.Positions()[std::min(first + i, fft.Size() - 1)]].*part;
  }
  Transpose(out);
}

/** Hands the results first to first + lanes over to the other pass, as its elements `to`. */
HWY_INLINE void
Turn(const Complex * line, const LineFft & fft, int first, Complex * to)
{
  HWY_UNROLL(2)
  for (const auto part : { &Complex::re, &Complex::im })
  {
    Real turned[lanes];
    GatherTransposed(line, fft, first, part, turned);
    HWY_UNROLL(16)
    for (int i = 0; i < lanes; ++i)
    {
      to[i].*part = turned[i];
    }
  }
}

HWY_INLINE Complex *
StripOf(const HostJob & job, size_t strip)
{
  return job.buffers.spectrum.As<Complex>() + strip * hwy::RoundUpTo(job.frame.paddedHeight, lanes);
}

HWY_INLINE Complex *
BlockOf(const HostJob & job, size_t transform, size_t block)
{
  return job.buffers.work.As<Complex>() +
         (transform * DivideUp(job.target.height, lanes) + block) * CountStrips(job.frame) * lanes;
}

HWY_FLATTEN void
ForwardRows(const HostJob & job, int block, int, float * scratch)
{
  const Frame & frame = job.frame;
  auto *        line = reinterpret_cast<Complex *>(scratch);
  const Real    inverseMean = Splat(job.buffers.level.As<float4>()->w);
  for (int x = 0; x < frame.width; x += lanes)
  {
    Real turned[lanes];
    for (int i = 0; i < lanes; ++i)
    {
      const size_t y = std::min(block * lanes + i, frame.height - 1);
      turned[i] = hn::LoadN(tag, job.buffers.image.As<float>() + y * frame.width + x, frame.width - x);
    }
    Transpose(turned);
    for (int i = 0; i < std::min(lanes, frame.width - x); ++i)
    {
      line[x + i] = { Contrast(turned[i], inverseMean), Splat(0) };
    }
  }
  for (int x = frame.width; x < frame.paddedWidth; ++x)
  {
    const int source = SourceIndex(x, frame.width, frame.paddedWidth, frame.border);
    line[x] = { source < 0 ? Splat(0) : line[source].re, Splat(0) };
  }
  job.alongX.Run(scratch, Floats(line + frame.paddedWidth));
  for (int x = 0; x < frame.paddedWidth; x += lanes)
  {
    Turn(line, job.alongX, x, StripOf(job, x / lanes) + size_t(block) * lanes);
  }
}

HWY_FLATTEN void
ForwardColumns(const HostJob & job, int strip, int, float * scratch)
{
  const Frame & frame = job.frame;
  auto *        line = reinterpret_cast<Complex *>(scratch);
  Complex *     spectrum = StripOf(job, strip);
  for (int y = 0; y < frame.paddedHeight; ++y)
  {
    const int source = SourceIndex(y, frame.height, frame.paddedHeight, frame.border);
    line[y] = source < 0 ? Complex{ Splat(0), Splat(0) } : spectrum[source];
  }
  job.alongY.Run(scratch, Floats(line + frame.paddedHeight));
  for (int y = 0; y < frame.paddedHeight; ++y)
  {
    spectrum[y] = line[job.alongY.Positions()[y]];
    ToSpectrum(frame, &spectrum[y].re, &spectrum[y].im);
  }
}

template <int VTransfer>
HWY_INLINE void
Filter(const HostJob & job, int strip, int transform, Complex * HWY_RESTRICT line)
{
  const Frame &  frame = job.frame;
  const size_t   table = TableStart(frame, job.batch.table + transform);
  const float4 * heads = job.buffers.heads.As<float4>() + table;
  const float2 * tails = job.buffers.tails.As<float2>() + table;

  HWY_ALIGN float byLane[6][lanes];
  for (int lane = 0; lane < lanes; ++lane)
  {
    float entry[6];
    LoadEntry(heads, tails, Fold(std::min(strip * lanes + lane, frame.paddedWidth - 1), frame.paddedWidth), entry);
    for (int i = 0; i < 6; ++i)
    {
      byLane[i][lane] = entry[i];
    }
  }
  Real x[6];
  for (int i = 0; i < 6; ++i)
  {
    x[i] = hn::Load(tag, byLane[i]);
  }

  const Complex * spectrum = StripOf(job, strip);
  const int       height = frame.paddedHeight;
  for (int f = 0, tableY = TableY(frame); f <= height / 2; ++f)
  {
    float entry[6];
    LoadEntry(heads, tails, tableY + f, entry);
    const Real y[] = { Splat(entry[0]), Splat(entry[1]), Splat(entry[2]),
                       Splat(entry[3]), Splat(entry[4]), Splat(entry[5]) };
    Complex    gain;
    Transfer(VTransfer, x, y, &gain.re, &gain.im);
    const int mirrored = f == 0 ? 0 : height - f;
    line[f] = Multiply(spectrum[f], gain.re, gain.im);
    line[mirrored] = Multiply(spectrum[mirrored], gain.re, gain.im);
  }
}

HWY_FLATTEN void
InvertColumns(const HostJob & job, int strip, int transform, float * scratch)
{
  auto * line = reinterpret_cast<Complex *>(scratch);
  switch (job.frame.transfer)
  {
    case WaveletPair:
      Filter<WaveletPair>(job, strip, transform, line);
      break;
    case AngularPair:
      Filter<AngularPair>(job, strip, transform, line);
      break;
    default:
      Filter<AngularField>(job, strip, transform, line);
  }
  job.alongY.Run(scratch, Floats(line + job.frame.paddedHeight));
  for (int row = 0; row < job.target.height; row += lanes)
  {
    Turn(line, job.alongY, job.target.y + row, BlockOf(job, transform, row / lanes) + size_t(strip) * lanes);
  }
}

/** Stores one part of a block's results as consecutive rows, every `step`th float. */
HWY_INLINE void
StoreRows(const HostJob & job, const Complex * line, Real Complex::* part, int rows, float * to, int step)
{
  const size_t width = job.target.width;
  for (size_t column = 0; column < width; column += lanes)
  {
    Real turned[lanes];
    GatherTransposed(line, job.alongX, job.target.x + int(column), part, turned);
    if (step == 1 && rows == lanes && column + lanes <= width)
    {
      HWY_UNROLL(16)
      for (int row = 0; row < lanes; ++row)
      {
        hn::StoreU(turned[row], tag, to + row * width + column);
      }
      continue;
    }
    HWY_ALIGN float values[lanes][lanes];
    HWY_UNROLL(16)
    for (int row = 0; row < lanes; ++row)
    {
      hn::Store(turned[row], tag, values[row]);
    }
    for (int row = 0; row < rows; ++row)
    {
      for (size_t i = 0; i < std::min<size_t>(lanes, width - column); ++i)
      {
        to[(row * width + column + i) * step] = values[row][i];
      }
    }
  }
}

HWY_FLATTEN void
InvertRows(const HostJob & job, int block, int transform, float * scratch)
{
  const Target target = job.target;
  Complex *    line = BlockOf(job, transform, block);
  job.alongX.Run(Floats(line), scratch);
  for (int column = 0; column < target.width; ++column)
  {
    Complex & value = line[job.alongX.Positions()[target.x + column]];
    Finish(target.store, &value.re, &value.im);
  }

  const int plane = PlaneOf(target, job.batch, transform);
  const int rows = std::min(lanes, target.height - block * lanes);
  const int step = target.store == StoreComplex ? 2 : 1;
  float *   first = job.buffers.output.As<float>() + RowStart(target, plane, block * lanes) * step;
  if (IsWanted(target, plane))
  {
    StoreRows(job, line, &Complex::re, rows, first, step);
  }
  if (target.store == StoreComplex)
  {
    StoreRows(job, line, &Complex::im, rows, first + 1, step);
  }
  else if (target.store == StorePair && IsWanted(target, plane + 1))
  {
    StoreRows(
      job, line, &Complex::im, rows, job.buffers.output.As<float>() + RowStart(target, plane + 1, block * lanes), step);
  }
}
} // namespace
} // namespace itk::om::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::om
{
HWY_EXPORT(ForwardRows);
HWY_EXPORT(ForwardColumns);
HWY_EXPORT(InvertColumns);
HWY_EXPORT(InvertRows);

namespace
{
class HostPasses final : public Passes
{
public:
  explicit HostPasses(const Frame & frame)
    : m_Frame(frame)
    , m_AlongX(frame.paddedWidth)
    , m_AlongY(frame.paddedHeight)
  {
  }

  size_t
  SpectrumBytes() const override
  {
    return this->Bytes(m_Frame.paddedHeight);
  }

  size_t
  WorkBytes() const override
  {
    return this->Bytes(m_Frame.height);
  }

  void
  Forward(Stream & stream, const PassBuffers & buffers) override
  {
    const HostJob job{ m_Frame, m_AlongX, m_AlongY, buffers, { 0, 0, 1 }, {} };
    this->Run(stream, HWY_DYNAMIC_POINTER(ForwardRows), job, m_Frame.height);
    this->Run(stream, HWY_DYNAMIC_POINTER(ForwardColumns), job, m_Frame.paddedWidth);
  }

  void
  Invert(Stream & stream, const PassBuffers & buffers, const Batch & batch, const Target & target) override
  {
    const HostJob job{ m_Frame, m_AlongX, m_AlongY, buffers, batch, target };
    this->Run(stream, HWY_DYNAMIC_POINTER(InvertColumns), job, m_Frame.paddedWidth);
    this->Run(stream, HWY_DYNAMIC_POINTER(InvertRows), job, target.height);
  }

private:
  size_t
  Bytes(int rows) const
  {
    return sizeof(float2) * hwy::RoundUpTo(m_Frame.paddedWidth, m_Lanes) * hwy::RoundUpTo(rows, m_Lanes);
  }

  /** Shares the batch's planes, and the lines of each, among the threads. */
  void
  Run(Stream & stream, void (*pass)(const HostJob &, int, int, float *), const HostJob & job, int lines)
  {
    const size_t elements =
      std::max(m_AlongX.Size() + m_AlongX.ScratchSize(), m_AlongY.Size() + m_AlongY.ScratchSize());
    const size_t floats = 2 * elements * m_Lanes;
    stream.GetDevice().Reserve(m_Scratch, sizeof(float) * floats * stream.GetThreads());
    const int bundles = DivideUp(lines, m_Lanes);
#  pragma omp parallel for num_threads(stream.GetThreads()) schedule(guided)
    for (int task = 0; task < bundles * job.batch.count; ++task)
    {
      pass(job, task % bundles, task / bundles, m_Scratch.As<float>() + floats * omp_get_thread_num());
    }
  }

  Frame   m_Frame;
  LineFft m_AlongX;
  LineFft m_AlongY;
  int     m_Lanes = LineFft::Lanes();
  Buffer  m_Scratch;
};
} // namespace

std::unique_ptr<Passes>
MakeHostPasses(const Frame & frame)
{
  return std::make_unique<HostPasses>(frame);
}
} // namespace itk::om
#endif
