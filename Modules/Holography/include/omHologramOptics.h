#ifndef omHologramOptics_h
#define omHologramOptics_h

#include "itkHologramEnums.h"
#include "omDevice.h"

#include <array>

namespace itk::om
{
/** The sensor and the light. All lengths share one unit. */
struct OpticalMetrology_EXPORT Optics
{
  std::array<int, 2>    size{};
  std::array<double, 2> pitch{};
  double                wavelength = 0; ///< in the medium
  double                epsilon = 0.01; ///< the window's value at the kernel's radius; but see mostEpsilon
  HologramEnums::Border border = HologramEnums::Border::Mean;
  HologramEnums::Method method = HologramEnums::Method::Wavelet;

  /** Where the frame is smaller than the Nyquist radius, the window's end may rise to this instead of narrowing. */
  double mostEpsilon = 0;

  /** Where the fringes from this depth become too fine for the pixels. */
  double
  NyquistRadius(double depth) const;

  /** The Nyquist radius, or half the frame if that is less. */
  double
  KernelRadius(double depth) const;

  /** The window's value at the kernel's radius. */
  double
  WindowEnd(double depth) const;

  /** The standard deviation of the Gaussian that the window blurs a plane with. */
  double
  Blur(double depth) const;

  /** The Rayleigh range of that blur. */
  double
  DepthOfFocus(double depth) const;

  /** Half the depth of focus: fine enough to interpolate between planes. */
  double
  PlaneSpacing(double depth) const;

  bool
  operator==(const Optics & other) const;
};

/** A request for planes, both ends included. */
struct OpticalMetrology_EXPORT DepthRange
{
  double       minimum = 0;
  double       maximum = 0;
  unsigned int planes = 0; ///< 0: as many as the optics resolve

  std::vector<double>
  EvenDepths(const Optics & optics) const;
};

// Each throws an exception that names the value at fault.
OpticalMetrology_EXPORT void
VerifyPositive(const char * name, double value);
OpticalMetrology_EXPORT void
VerifySize(size_t width, size_t height);
OpticalMetrology_EXPORT void
VerifyLight(double wavelength, const std::array<double, 2> & pitch);
/** `windowed`: whether the kernel has a window, which needs a depth of some pixels' worth of fringes. */
OpticalMetrology_EXPORT void
VerifyOptics(const Optics & optics, const DepthRange & range, bool windowed);

struct HologramInput
{
  TypedPixels hologram;
  TypedPixels background; ///< may be empty

  /** Whether every device can read it. */
  bool
  IsOnHost() const
  {
    return !hologram.pixels.device.memory && !background.pixels.device.memory;
  }
};
} // namespace itk::om

#endif
