#include "Stream.h"
#include "itkHologramSimulationSource.h"
#include "itkMath.h"
#include "omError.h"
#include "omHologramOptics.h"

#include <complex>
#include <cstring>
#include <random>

namespace itk
{
namespace
{
using Math::pi;
constexpr int samples = 4; // for each pixel and axis

/** The standard's distributions differ between libraries; these do not. */
class Random
{
public:
  Random(uint32_t seed, uint32_t purpose)
  {
    std::seed_seq sequence{ seed, purpose };
    m_Engine.seed(sequence);
  }

  double
  Uniform(const std::array<double, 2> & range = { 0, 1 })
  {
    return range[0] + (range[1] - range[0]) * (static_cast<double>(m_Engine()) + 0.5) / 4294967296.0;
  }

  double
  Normal()
  {
    const double radius = std::sqrt(-2 * std::log(this->Uniform()));
    return radius * std::cos(2 * pi * this->Uniform());
  }

private:
  std::mt19937 m_Engine;
};

void
VerifyCount(size_t discs)
{
  if (discs > 100000)
  {
    om::Fail("There are ", discs, " discs; the limit is 100000.");
  }
}

double
SamplePosition(int sample, double pitch)
{
  return ((sample + 0.5) / samples - 0.5) * pitch;
}

/** Complex values with their parts apart, so that loops over them vectorise. */
struct Line
{
  std::vector<float> real;
  std::vector<float> imaginary;

  void
  Append(std::complex<double> value)
  {
    real.push_back(static_cast<float>(value.real()));
    imaginary.push_back(static_cast<float>(value.imag()));
  }
};

/** The wave that one disc takes from the beam: a slowly varying envelope times the chirp exp(i c r^2). */
class DiscWave
{
public:
  DiscWave(const HologramDisc & disc, const om::Optics & optics)
    : m_Y(disc.Y)
    , m_C(pi / (optics.wavelength * disc.Depth))
  {
    const auto farthest = [&](int axis, double at)
    { return std::max(std::abs(at), std::abs(at - optics.size[axis] * optics.pitch[axis])) + optics.pitch[axis]; };
    // The envelope oscillates over wavelength z / radius.
    const double step = optics.wavelength * disc.Depth / disc.Diameter / 64;
    const double entries = std::hypot(farthest(0, disc.X), farthest(1, disc.Y)) / step + 3;
    if (!(entries < 1e5))
    {
      om::Fail("A disc of diameter ",
               disc.Diameter,
               " at depth ",
               disc.Depth,
               " is too close, or too far to the side, to simulate.");
    }
    m_InverseStep = 1 / step;
    for (int i = 0; i < entries; ++i)
    {
      m_Envelope.emplace_back(this->Envelope(i * step, disc.Diameter / 2));
    }
    for (int x = 0; x < optics.size[0] * samples; ++x)
    {
      const double dx2 = std::pow(SamplePosition(x, optics.pitch[0]) - disc.X, 2);
      m_StepsX2.push_back(static_cast<float>(dx2 / (step * step)));
      m_ChirpX.Append(std::polar(1.0, m_C * dx2));
    }
  }

  void
  Subtract(double y, Line & row) const
  {
    const double              dy2 = std::pow(y - m_Y, 2);
    const auto                stepsY2 = static_cast<float>(dy2 * m_InverseStep * m_InverseStep);
    const std::complex<float> chirpY(std::polar(1.0, m_C * dy2));
    constexpr size_t          block = 256;
    for (size_t first = 0; first < m_StepsX2.size(); first += block)
    {
      const size_t count = std::min(block, m_StepsX2.size() - first);
      int          below[block];
      float        share[block];
      float        ends[block][4]; // the entries on both sides
      for (size_t i = 0; i < count; ++i)
      {
        const float steps = std::sqrt(m_StepsX2[first + i] + stepsY2);
        below[i] = static_cast<int>(steps);
        share[i] = steps - static_cast<float>(below[i]);
      }
      for (size_t i = 0; i < count; ++i)
      {
        std::memcpy(ends[i], &m_Envelope[below[i]], sizeof(ends[i]));
      }
      const float * chirpReal = &m_ChirpX.real[first];
      const float * chirpImaginary = &m_ChirpX.imaginary[first];
      float *       real = &row.real[first];
      float *       imaginary = &row.imaginary[first];
#pragma GCC ivdep
      for (size_t i = 0; i < count; ++i)
      {
        const std::complex envelope(ends[i][0] + (ends[i][2] - ends[i][0]) * share[i],
                                    ends[i][1] + (ends[i][3] - ends[i][1]) * share[i]);
        const auto         wave = Product(Product(envelope, chirpY), { chirpReal[i], chirpImaginary[i] });
        real[i] -= wave.real();
        imaginary[i] -= wave.imag();
      }
    }
  }

private:
  /** Without std::complex's checks for infinities. */
  static std::complex<float>
  Product(const std::complex<float> & a, const std::complex<float> & b)
  {
    return { a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real() };
  }

  /** Lommel's integral, -2 i c int_0^radius J0(2 c r rho) exp(i c rho^2) rho d rho, by three-point Gauss rules. */
  std::complex<double>
  Envelope(double r, double radius) const
  {
    const int            panels = 2 + static_cast<int>(m_C * radius * (r + radius));
    const double         half = radius / panels / 2;
    const double         node = std::sqrt(0.6);
    std::complex<double> sum;
    for (int panel = 0; panel < panels; ++panel)
    {
      for (const auto & [offset, weight] : { std::pair{ -node, 5.0 }, std::pair{ 0.0, 8.0 }, std::pair{ node, 5.0 } })
      {
        const double rho = (2 * panel + 1 + offset) * half;
        sum += weight / 9 * half * j0(2 * m_C * r * rho) * std::polar(rho, m_C * rho * rho);
      }
    }
    return std::complex(0.0, -2 * m_C) * sum;
  }

  double                           m_Y;
  double                           m_C;
  double                           m_InverseStep = 0;
  std::vector<std::complex<float>> m_Envelope;
  std::vector<float>               m_StepsX2;
  Line                             m_ChirpX;
};
} // namespace

void
HologramSimulationSource::SetDiscs(const DiscContainer & discs)
{
  m_Discs = discs;
  this->Modified();
}

void
HologramSimulationSource::ScatterDiscs(unsigned int                  count,
                                       const std::array<double, 2> & depths,
                                       const std::array<double, 2> & diameters)
{
  VerifyCount(count);
  Random     random(m_Seed, 0);
  const auto across = [&](unsigned int axis)
  { return m_Spacing[axis] * random.Uniform({ -0.5, static_cast<double>(m_Size[axis]) - 0.5 }); };
  DiscContainer discs(count);
  for (HologramDisc & disc : discs)
  {
    disc = { across(0), across(1), random.Uniform(depths), random.Uniform(diameters) };
  }
  this->SetDiscs(discs);
}

void
HologramSimulationSource::GenerateOutputInformation()
{
  om::VerifyPositive("wavelength", m_Wavelength);
  om::VerifyPositive("refractive index", m_RefractiveIndex);
  om::VerifyLight(m_Wavelength / m_RefractiveIndex, { m_Spacing[0], m_Spacing[1] });
  om::VerifySize(m_Size[0], m_Size[1]);
  VerifyCount(m_Discs.size());
  if (!std::isfinite(m_Noise) || m_Noise < 0)
  {
    om::Fail("The noise is ", m_Noise, ", but must be zero or more.");
  }
  for (const HologramDisc & disc : m_Discs)
  {
    om::VerifyPositive("depth of a disc", disc.Depth);
    om::VerifyPositive("diameter of a disc", disc.Diameter);
  }
  this->GetOutput()->SetLargestPossibleRegion(OutputImageRegionType(m_Size));
  this->GetOutput()->SetSpacing(m_Spacing);
}

void
HologramSimulationSource::EnlargeOutputRequestedRegion(DataObject * output)
{
  output->SetRequestedRegionToLargestPossibleRegion();
}

void
HologramSimulationSource::GenerateData()
{
  this->AllocateOutputs();
  const om::Optics      optics{ { int(m_Size[0]), int(m_Size[1]) },
                                { m_Spacing[0], m_Spacing[1] },
                                m_Wavelength / m_RefractiveIndex };
  std::vector<DiscWave> waves;
  waves.reserve(m_Discs.size());
  for (const HologramDisc & disc : m_Discs)
  {
    waves.emplace_back(disc, optics);
  }

  const om::Execution execution = om::ExecutionOf(this, om::Device::Get(om::Backend::Host));
  const om::Progress  progress = om::ProgressOf(this);
  const int           threads = om::UsableThreads(execution.threads);
  const int           height = optics.size[1];
  for (int band = 0, rows = 8 * threads; band < height; band += rows)
  {
    const int end = std::min(band + rows, height);
#pragma omp parallel for num_threads(threads)
    for (int y = band; y < end; ++y)
    {
      float * pixels = this->GetOutput()->GetBufferPointer() + y * m_Size[0];
      Random  random(m_Seed, 1 + y);
      std::generate_n(pixels, m_Size[0], [&] { return static_cast<float>(m_Noise * random.Normal()); });
      Line field;
      for (int sample = y * samples; sample < (y + 1) * samples; ++sample)
      {
        field.real.assign(m_Size[0] * samples, 1);
        field.imaginary.assign(m_Size[0] * samples, 0);
        for (const DiscWave & wave : waves)
        {
          wave.Subtract(SamplePosition(sample, m_Spacing[1]), field);
        }
        for (size_t x = 0; x < field.real.size(); ++x)
        {
          pixels[x / samples] += std::norm(std::complex(field.real[x], field.imaginary[x])) / (samples * samples);
        }
      }
    }
    progress(static_cast<float>(end) / static_cast<float>(height));
  }
}

void
HologramSimulationSource::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Size: " << m_Size << '\n';
  os << indent << "Spacing: " << m_Spacing << '\n';
  os << indent << "Wavelength: " << m_Wavelength << '\n';
  os << indent << "RefractiveIndex: " << m_RefractiveIndex << '\n';
  os << indent << "Noise: " << m_Noise << '\n';
  os << indent << "Seed: " << m_Seed << '\n';
  os << indent << "Discs: " << m_Discs.size() << '\n';
}
} // namespace itk
