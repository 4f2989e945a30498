#include "itkMath.h"
#include "omError.h"
#include "omHologramOptics.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace itk::om
{
namespace
{
using Math::pi;
constexpr size_t       maximumSide = 1 << 15;
constexpr size_t       maximumPixels = 1 << 28;
constexpr double       maximumPlanes = 100000;
constexpr const char * unitHint = " Are the pixel size, the wavelength and the depths all in the same unit?";
} // namespace

double
Optics::NyquistRadius(double depth) const
{
  return wavelength * std::abs(depth) / (2 * std::max(pitch[0], pitch[1]));
}

double
Optics::KernelRadius(double depth) const
{
  return std::min({ size[0] * pitch[0] / 2, size[1] * pitch[1] / 2, this->NyquistRadius(depth) });
}

double
Optics::WindowEnd(double depth) const
{
  const double share = depth == 0 ? 1 : this->KernelRadius(depth) / this->NyquistRadius(depth);
  return std::max(epsilon, std::min(mostEpsilon, std::pow(epsilon, share * share)));
}

double
Optics::Blur(double depth) const
{
  // The window is epsilon^((f / highest)^2) in frequency, and fringes at radius r have the frequency r / (wavelength
  // z).
  const double nyquist = 0.5 / std::max(pitch[0], pitch[1]);
  const double highest = depth == 0 ? nyquist : nyquist * this->KernelRadius(depth) / this->NyquistRadius(depth);
  return std::sqrt(-std::log(this->WindowEnd(depth)) / 2) / (pi * std::min(highest, 1 / wavelength));
}

double
Optics::DepthOfFocus(double depth) const
{
  return 2 * pi * std::pow(this->Blur(depth), 2) / wavelength;
}

double
Optics::PlaneSpacing(double depth) const
{
  return this->DepthOfFocus(depth) / 2;
}

bool
Optics::operator==(const Optics & other) const
{
  return std::tie(size, pitch, wavelength, epsilon, border, method, mostEpsilon) ==
         std::tie(
           other.size, other.pitch, other.wavelength, other.epsilon, other.border, other.method, other.mostEpsilon);
}

std::vector<double>
DepthRange::EvenDepths(const Optics & optics) const
{
  const double finest = optics.PlaneSpacing(std::clamp(0.0, minimum, maximum));
  const double count = planes > 0 ? planes : 1 + std::ceil((maximum - minimum) / finest);
  if (count > maximumPlanes)
  {
    Fail("The depths from ",
         minimum,
         " to ",
         maximum,
         " would take ",
         count,
         " planes; the limit is ",
         maximumPlanes,
         ".");
  }
  std::vector<double> depths(static_cast<size_t>(count), minimum);
  for (size_t plane = 1; plane < depths.size(); ++plane)
  {
    depths[plane] += (maximum - minimum) * static_cast<double>(plane) / (count - 1);
  }
  return depths;
}

void
VerifyPositive(const char * name, double value)
{
  if (!std::isfinite(value) || value <= 0)
  {
    Fail("The ", name, " is ", value, ", but must be positive.");
  }
}

void
VerifySize(size_t width, size_t height)
{
  if (std::min(width, height) < 1 || std::max(width, height) > maximumSide || width * height > maximumPixels)
  {
    Fail(
      "The hologram has ", width, " x ", height, " pixels; it must have from 1 to 2^28, and at most 32768 on a side.");
  }
}

void
VerifyLight(double wavelength, const std::array<double, 2> & pitch)
{
  constexpr double mostPixelsPerWavelength = 30; // a microscope at high magnification has about 10
  for (const double step : pitch)
  {
    VerifyPositive("pixel size", step);
    if (wavelength > mostPixelsPerWavelength * step)
    {
      Fail("The wavelength, ", wavelength, ", spans ", wavelength / step, " pixels of size ", step, ".", unitHint);
    }
  }
}

void
VerifyOptics(const Optics & optics, const DepthRange & range, bool windowed)
{
  VerifySize(optics.size[0], optics.size[1]);
  VerifyLight(optics.wavelength, optics.pitch);
  if (!(optics.epsilon > 0 && optics.epsilon < 1))
  {
    Fail("Epsilon is ", optics.epsilon, ", but must lie between 0 and 1.");
  }
  if (!std::isfinite(range.maximum - range.minimum) || range.maximum < range.minimum)
  {
    Fail("The depth range is ", range.minimum, " to ", range.maximum, ", but must be finite and ascending.");
  }
  if (range.planes > 0 && (range.planes == 1) != (range.minimum == range.maximum))
  {
    Fail("The number of planes is ",
         range.planes,
         ", which does not fit the depth range ",
         range.minimum,
         " to ",
         range.maximum,
         ": both ends are planes.");
  }
  if (windowed)
  {
    VerifyPositive("minimum depth", range.minimum);
  }

  const double depth = windowed ? range.minimum : std::max(-range.minimum, range.maximum);
  const double pixel = std::max(optics.pitch[0], optics.pitch[1]);
  if (depth != 0 && optics.NyquistRadius(depth) <= pixel)
  {
    Fail("At depth ",
         depth,
         " with wavelength ",
         optics.wavelength,
         " the kernel is narrower than a pixel of size ",
         pixel,
         "; it needs a depth above ",
         pixel / optics.NyquistRadius(1),
         ".",
         unitHint);
  }
}
} // namespace itk::om
