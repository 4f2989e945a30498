#ifndef Raster_h
#define Raster_h

#include "itkSize.h"
#include "omDevice.h"

#include <array>

namespace itk::om
{
/** An image whose dimension and pixel type are known only at run time. Channels are interleaved: grey or red, green and
 * blue, and then perhaps alpha. */
struct Raster
{
  unsigned int                         storedDimension = 2; ///< 3 also for a volume one slice deep
  Size<3>                              size{ { 1, 1, 1 } };
  std::array<double, 3>                spacing{ 1, 1, 1 };
  std::array<double, 3>                origin{};
  std::array<std::array<double, 3>, 3> axes{ { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } };
  PixelType                            type = PixelType::Float;
  unsigned int                         channels = 1;
  Buffer                               values;

  unsigned int
  Dimension() const
  {
    return size[2] > 1 ? 3 : 2;
  }

  size_t
  CountPixels() const
  {
    return size.CalculateProductOfElements();
  }

  TypedPixels
  AsPixels() const
  {
    return { { values.memory.get(), {} }, type };
  }

  /** The same geometry, with undefined values. */
  Raster
  Like(PixelType otherType, unsigned int otherChannels = 1) const;

  /** Calls visit(pointer to the values). */
  template <typename TVisit>
  void
  Visit(const TVisit & visit) const
  {
    WithPixelType(type, [&](auto pixel) { visit(values.As<decltype(pixel)>()); });
  }
};

/** Rec. 709 luminance, or the grey channel; alpha is ignored. Equal channels give exactly their value. */
Raster
Luminance(const Raster & image, PixelType type);

/** The image with another luminance, its hue and alpha kept. Saturation gives way where a channel would overflow. */
Raster
WithLuminance(const Raster & image, const Raster & luminance);

Raster
Convert(const Raster & image, PixelType type);

/** The values from `black` to `white` over the whole range of an unsigned type. NaN becomes black. */
Raster
Rescale(const Raster & image, double black, double white, PixelType type);

/** Of the finite values, and of 0. */
std::array<double, 2>
RangeWithZero(const Raster & image);
} // namespace itk::om

#endif
