#include "TransferTables.h"

#include "LineFft.h"
#include "Stream.h"
#include "itkMath.h"

namespace itk::om
{
namespace
{
using Math::pi;

class TableWriter
{
public:
  TableWriter(const Frame & frame, int planes)
    : m_Frame(frame)
    , m_PlanesPerTransform(frame.transfer == AngularField ? 1 : 2)
  {
    m_Tables.heads.resize(TableStart(frame, DivideUp(planes, m_PlanesPerTransform)));
    m_Tables.tails.resize(m_Tables.heads.size());
  }

  int
  Size(int axis) const
  {
    return axis == 0 ? m_Frame.paddedWidth : m_Frame.paddedHeight;
  }

  void
  Set(int plane, int axis, int frequency, const std::array<double, 3> & entry)
  {
    const size_t index =
      TableStart(m_Frame, plane / m_PlanesPerTransform) + (axis == 0 ? 0 : TableY(m_Frame)) + frequency;
    float4 & head = m_Tables.heads[index];
    float2 & tail = m_Tables.tails[index];
    auto     slots =
      plane % m_PlanesPerTransform == 0 ? std::tie(head.x, head.y, head.z) : std::tie(head.w, tail.x, tail.y);
    slots = std::tuple(static_cast<float>(entry[0]), static_cast<float>(entry[1]), static_cast<float>(entry[2]));
  }

  TransferTables
  Take()
  {
    return std::move(m_Tables);
  }

private:
  Frame          m_Frame;
  int            m_PlanesPerTransform;
  TransferTables m_Tables;
};

/** psi(x, y) = s (Im(c(x) c(y)) - K g(x) g(y)), where g is the window, c is g times the chirp exp(i x^2 / a^2),
 * a^2 = wavelength z / pi, and K makes the samples sum to zero. A plane is 1 + (hologram * psi) / pi. */
void
WriteWavelet(const Optics & optics, double depth, int plane, const std::array<LineFft, 2> & ffts, TableWriter & writer)
{
  const double                                    a2 = optics.wavelength * depth / pi;
  const double                                    radius = optics.KernelRadius(depth);
  const double                                    end = optics.WindowEnd(depth);
  std::array<std::vector<std::complex<float>>, 2> lines; // for each axis c, then g
  std::complex<double>                            chirpSum = 1;
  double                                          windowSum = 1;
  for (int axis = 0; axis < 2; ++axis)
  {
    const int size = writer.Size(axis);
    lines[axis].resize(size_t{ 2 } * size);
    std::complex<double> chirps = 0;
    double               windows = 0;
    for (int i = WaveletHalfWidth(optics, depth, axis); i >= 0; --i)
    {
      const double r2 = std::pow(i * optics.pitch[axis], 2);
      const double window = std::pow(end, r2 / (radius * radius));
      const auto   chirp = std::polar(window, r2 / a2);
      lines[axis][i] = lines[axis][(size - i) % size] = chirp;
      lines[axis][size + i] = lines[axis][size + (size - i) % size] = static_cast<float>(window);
      chirps += (i == 0 ? 1.0 : 2.0) * chirp;
      windows += (i == 0 ? 1.0 : 2.0) * window;
    }
    chirpSum *= chirps;
    windowSum *= windows;
    ffts[axis].RunOnLines(lines[axis].data(), 2);
  }

  // The spectrum of an even real sequence is real, so Re c and Im c stay apart.
  const double s = optics.pitch[0] * optics.pitch[1] / (pi * a2);
  const double k = chirpSum.imag() / windowSum;
  for (int f = 0, size = writer.Size(0); f <= size / 2; ++f)
  {
    writer.Set(plane, 0, f, { s * lines[0][f].imag(), s * lines[0][f].real(), -s * k * lines[0][size + f].real() });
  }
  for (int f = 0, size = writer.Size(1); f <= size / 2; ++f)
  {
    writer.Set(plane, 1, f, { lines[1][f].real(), lines[1][f].imag(), lines[1][size + f].real() });
  }
}

/** With `windowed`, the planes get the same blur as the wavelet's. */
void
WriteAngular(const Optics & optics, double depth, int plane, bool windowed, TableWriter & writer)
{
  const double waves = depth / optics.wavelength;
  const double decay = windowed ? 2 * std::pow(pi * optics.Blur(depth) / optics.wavelength, 2) : 0;
  for (int axis = 0; axis < 2; ++axis)
  {
    for (int f = 0, size = writer.Size(axis); f <= size / 2; ++f)
    {
      const double t = std::pow(optics.wavelength * f / (size * optics.pitch[axis]), 2);
      const double turns = waves * t / 2;
      writer.Set(plane, axis, f, { turns - std::round(turns), t, axis == 0 ? waves : decay });
    }
  }
}
} // namespace

int
WaveletHalfWidth(const Optics & optics, double depth, int axis)
{
  return static_cast<int>(optics.KernelRadius(depth) / optics.pitch[axis] - 1e-6);
}

TransferTables
MakeTransferTables(const Optics & optics, const Frame & frame, const std::vector<double> & depths, int threads)
{
  const int                    planes = static_cast<int>(depths.size());
  TableWriter                  writer(frame, planes);
  const std::array<LineFft, 2> ffts{ LineFft(frame.paddedWidth), LineFft(frame.paddedHeight) };
#pragma omp parallel for num_threads(threads)
  for (int plane = 0; plane < planes; ++plane)
  {
    if (frame.transfer == WaveletPair)
    {
      WriteWavelet(optics, depths[plane], plane, ffts, writer);
    }
    else
    {
      WriteAngular(optics, depths[plane], plane, frame.transfer == AngularPair, writer);
    }
  }
  return writer.Take();
}
} // namespace itk::om
