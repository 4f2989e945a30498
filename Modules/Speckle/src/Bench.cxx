#include "Bench.h"

#include "itkMath.h"
#include "omError.h"

namespace itk::om
{
namespace
{
/** The taps of the even filter whose response at the angular frequency w is response(w). They sum to 1. */
template <typename TResponse>
Taps
DesignTaps(int radius, const TResponse & response)
{
  constexpr int frequencies = 64;
  Taps          taps{ radius, 1, {} };
  double        sum = 0;
  for (int k = 0; k <= radius; ++k)
  {
    double weight = 0;
    for (int i = 0; i < frequencies; ++i)
    {
      const double w = Math::pi * (i + 0.5) / frequencies;
      weight += response(w) * std::cos(k * w) / frequencies;
    }
    taps.weights[k] = float(weight);
    sum += k > 0 ? 2 * weight : weight;
  }
  for (float & weight : taps.weights)
  {
    weight /= sum;
  }
  return taps;
}

/** Of the quintic B-spline sampled at the pixels. */
double
SplineResponse(double w)
{
  return (66 + 52 * std::cos(w) + 2 * std::cos(2 * w)) / 120;
}

/** Pixels to spline coefficients. The exact filter's taps fall by 0.43 a pixel, so those left out are below 5e-5. */
const Taps &
Prefilter()
{
  static const Taps taps = DesignTaps(MostTaps, [](double w) { return 1 / SplineResponse(w); });
  return taps;
}

/** Fourth-order differences. The spline's own derivative weighs the finest detail more, where interpolation errs most,
 * and so doubles the bias. */
constexpr Taps derivative{ 2, -1, { 0, 8.0f / 12, -1.0f / 12 } };
} // namespace

Layout
Bench::LayoutOf(const SpeckleEngine::Job & job)
{
  Layout       layout{ job.dimension, {}, {}, { LeftMargin, SplineMargin, job.dimension == 3 ? SplineMargin : 0 }, 0 };
  const double pitch = DivideUp<Int64>(Int64{ job.size[0] } + LeftMargin + RightMargin, WidestVector) * WidestVector;
  const double rows = job.size[1] + 2.0 * layout.margin[1];
  if (pitch * (rows * (job.size[2] + 2.0 * layout.margin[2]) + int{ SpareRows }) > std::numeric_limits<int>::max())
  {
    Fail("The images are too large for speckle correlation: with their margins they must have under 2^31 pixels.");
  }
  const Int3 stride{ 1, int(pitch), int(pitch * rows) };
  for (int axis = 0; axis < 3; ++axis)
  {
    layout.size[axis] = job.size[axis];
    layout.stride[axis] = stride[axis];
    layout.origin += layout.margin[axis] * stride[axis];
  }
  return layout;
}

void
Bench::Set(const SpeckleEngine::Job & job, int threads, Progress progress)
{
  m_Stream->SetThreads(threads);
  m_Settings = job.settings;
  m_Layout = LayoutOf(job);
  m_Progress = std::move(progress);
  m_Done = 0;
}

Int3
Bench::Inside(Int3 at, int side) const
{
  for (int axis = 0; axis < this->Dimension(); ++axis)
  {
    at[axis] = std::clamp(at[axis], side / 2, m_Layout.size[axis] - 1 - side / 2);
  }
  return at;
}

std::optional<Site>
Bench::SiteOf(const std::array<double, 3> & point) const
{
  Site site{};
  for (int axis = 0; axis < this->Dimension(); ++axis)
  {
    const double pixel = std::floor(point[axis] + 0.5);
    const int    radius = this->Side() / 2;
    if (!(pixel >= radius && pixel < m_Layout.size[axis] - radius))
    {
      return std::nullopt;
    }
    site.at[axis] = int(pixel);
    site.offset[axis] = float(point[axis] - pixel);
  }
  return site;
}

void
Bench::Report(float fraction)
{
  m_Done = std::max(m_Done, fraction);
  m_Progress(m_Done);
}

double
Bench::WorkPerLaunch() const
{
  return this->GetDevice().IsHost() ? 4e9 * this->Threads() : this->Variant() == 1 ? 1e9 : 1e11;
}

int
Bench::Rows() const
{
  return (m_Layout.size[1] + 2 * m_Layout.margin[1]) * (m_Layout.size[2] + 2 * m_Layout.margin[2]);
}

size_t
Bench::FrameBytes() const
{
  return sizeof(float) * m_Layout.stride[1] * (this->Rows() + SpareRows);
}

void
Bench::Load(const TypedPixels & pixels, Frame & frame)
{
  Device & device = this->GetDevice();
  device.VerifyReads(pixels.type);
  const size_t count = this->Pixels().Size();
  const Buffer source = m_Stream->Import(pixels.pixels, count * BytesPerPixel(pixels.type), m_Upload);
  device.Reserve(m_Levels, 3 * sizeof(float));
  device.Reserve(frame.values, this->FrameBytes());
  this->Launch(OM_SEARCH_KERNEL(MeasureLevels), 1, source, int(pixels.type), int(count), m_Levels);
  this->Launch(OM_SEARCH_KERNEL(Standardize),
               this->Rows() + SpareRows,
               source,
               int(pixels.type),
               m_Levels,
               m_Layout,
               frame.values);
  frame.hasGaps = IsReal(pixels.type) && m_Stream->Fetch<unsigned>(m_Levels, 3)[2] != 0;
}

void
Bench::Filter(const Buffer & values, int axis, const Taps & taps, Buffer & result)
{
  this->GetDevice().Reserve(result, this->FrameBytes());
  this->Launch(OM_SEARCH_KERNEL(FilterLines), this->Rows(), values, m_Layout, axis, taps, result);
}

void
Bench::FilterAllAxes(const Buffer & values, const Taps & taps, Buffer & result)
{
  const Buffer * from = &values;
  for (int axis = 0; axis < this->Dimension(); ++axis)
  {
    Buffer & to = (this->Dimension() - axis) % 2 == 1 ? result : m_Between;
    this->Filter(*from, axis, taps, to);
    from = &to;
  }
}

void
Bench::PrepareReference(const Frame & frame, Reference & reference)
{
  reference.values = frame.values;
  reference.serial = ++m_Preparations;
  for (int axis = 0; axis < this->Dimension() && m_Settings.subpixel; ++axis)
  {
    this->Filter(frame.values, axis, derivative, reference.gradients[axis]);
  }
  const Lattice pixels = this->Pixels();
  if (frame.hasGaps)
  {
    reference.hostMask.resize(pixels.Size(), 1);
    const auto values = m_Stream->Fetch<float>(frame.values, this->FrameBytes() / sizeof(float));
    pixels.ForBox({},
                  pixels.count,
                  [&](size_t index, const Int3 & at)
                  {
                    reference.hostMask[index] &=
                      FloatBits(values[FrameIndex(&m_Layout, at[0], at[1], at[2])]) != FloatBits(-0.0f);
                  });
  }
  if (reference.hostMask.empty())
  {
    reference.mask = {};
    return;
  }
  this->GetDevice().Reserve(reference.mask, pixels.Size() + WidestVector);
  m_Stream->Upload(reference.mask, reference.hostMask.data(), pixels.Size());
}

void
Bench::PrepareTarget(Target & target)
{
  target.serial = ++m_Preparations;
  if (m_Settings.subpixel)
  {
    this->FilterAllAxes(target.values, Prefilter(), target.spline);
  }
}

std::vector<float>
Bench::FetchBlurred(const Buffer & values, float sigma)
{
  const int radius = std::min<int>(MostTaps, int(3 * sigma) + 1);
  Buffer    blurred;
  this->FilterAllAxes(
    values, DesignTaps(radius, [&](double w) { return std::exp(-0.5 * sigma * sigma * w * w); }), blurred);
  return m_Stream->Fetch<float>(blurred, this->FrameBytes() / sizeof(float));
}
} // namespace itk::om
