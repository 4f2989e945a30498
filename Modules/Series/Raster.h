#ifndef Raster_h
#define Raster_h

#include "itkImage.h"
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
  std::string                          unit; ///< of the spacing, if the file names one
  PixelType                            type = PixelType::Float;
  unsigned int                         channels = 1;
  bool                                 isField = false; ///< the channels are a vector's components instead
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

  /** Whether spacing, origin and axes agree to the precision of a file. */
  bool
  HasGeometryOf(const Raster & other) const;

  /** The same geometry, with undefined values. Throws if that is too large. */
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

/** The values of one channel of TPixel, shared and without their geometry. */
template <typename TPixel, unsigned int VDimension>
typename Image<TPixel, VDimension>::Pointer
AsImage(const Raster & raster)
{
  struct Shared : Image<TPixel, VDimension>::PixelContainer
  {
    Buffer values;
  };
  const SmartPointer<Shared> container = new Shared;
  container->UnRegister();
  container->values = raster.values;
  container->SetImportPointer(raster.values.As<TPixel>(), raster.CountPixels());

  Size<VDimension> size{};
  std::copy_n(raster.size.begin(), VDimension, size.begin());
  auto image = Image<TPixel, VDimension>::New();
  image->SetRegions(size);
  image->SetPixelContainer(container);
  return image;
}

/** Rec. 709 luminance, or the grey channel; alpha is ignored. Equal channels give exactly their value. */
Raster
Luminance(const Raster & image, PixelType type);

/** The image with another luminance, its hue and alpha kept. Saturation gives way where a channel would overflow. */
Raster
WithLuminance(const Raster & image, const Raster & luminance);

/** Of colour bytes: without an alpha that is opaque everywhere, and then grey if all pixels are. */
Raster
WithoutIdleChannels(const Raster & image);

/** Grey and alpha, as colour and alpha. */
Raster
WithColours(const Raster & image);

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
