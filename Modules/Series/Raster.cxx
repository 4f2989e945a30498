#include "Raster.h"

#include "omError.h"

#include <algorithm>
#include <cmath>

namespace itk::om
{
namespace
{
template <typename TPixel>
TPixel
Saturate(double value)
{
  using Limits = std::numeric_limits<TPixel>;
  return static_cast<TPixel>(
    Limits::is_integer ? std::nearbyint(std::clamp<double>(value, Limits::lowest(), Limits::max())) : value);
}

template <typename TPixel>
double
LuminanceOf(const TPixel * pixel, unsigned int channels)
{
  return channels < 3 ? pixel[0]
                      : pixel[1] + 0.2126 * (1.0 * pixel[0] - pixel[1]) + 0.0722 * (1.0 * pixel[2] - pixel[1]);
}

/** A raster like `image` whose value i is make(values of image, i). */
template <typename TMake>
Raster
Generate(const Raster & image, PixelType type, unsigned int channels, const TMake & make)
{
  Raster result = image.Like(type, channels);
  image.Visit(
    [&](const auto * in)
    {
      result.Visit(
        [&](auto * out)
        {
          for (size_t i = 0, count = image.CountPixels() * channels; i < count; ++i)
          {
            out[i] = Saturate<std::decay_t<decltype(*out)>>(make(in, i));
          }
        });
    });
  return result;
}
} // namespace

bool
Raster::HasGeometryOf(const Raster & other) const
{
  const auto agree = [](const auto & ours, const auto & theirs, double scale)
  {
    return std::equal(ours.begin(),
                      ours.end(),
                      theirs.begin(),
                      [&](double a, double b) { return std::abs(a - b) <= 1e-5 * (scale + std::abs(a)); });
  };
  return agree(spacing, other.spacing, 0) && agree(origin, other.origin, spacing[0]) &&
         agree(axes[0], other.axes[0], 1) && agree(axes[1], other.axes[1], 1) && agree(axes[2], other.axes[2], 1);
}

Raster
Raster::Like(PixelType otherType, unsigned int otherChannels) const
{
  Raster result = *this;
  result.type = otherType;
  result.channels = otherChannels;
  result.values = {};
  if (1.0 * size[0] * size[1] * size[2] > 0x1p36)
  {
    Fail("An image of ", size, " pixels is too large; the limit is 2^36.");
  }
  try
  {
    Device::Get(Backend::Host).Reserve(result.values, this->CountPixels() * otherChannels * BytesPerPixel(otherType));
  }
  catch (const ExceptionObject &)
  {
    Fail("An image of ", size, " pixels is too large for the memory.");
  }
  return result;
}

Raster
Luminance(const Raster & image, PixelType type)
{
  if (image.channels == 1 && image.type == type)
  {
    return image;
  }
  return Generate(image,
                  type,
                  1,
                  [channels = image.channels](const auto * values, size_t i)
                  { return LuminanceOf(values + i * channels, channels); });
}

Raster
WithLuminance(const Raster & image, const Raster & luminance)
{
  if (image.channels == 1)
  {
    return luminance;
  }
  const Raster       result = image.Like(image.type, image.channels);
  const unsigned int colours = image.channels < 3 ? 1 : 3;
  const auto [lowest, highest] = RangeOf(image.type);
  image.Visit(
    [&, lowest = lowest, highest = highest](const auto * in)
    {
      using Pixel = std::decay_t<decltype(*in)>;
      auto * out = result.values.As<Pixel>();
      for (size_t i = 0; i < image.CountPixels(); ++i, in += image.channels, out += image.channels)
      {
        // Hue is the direction away from grey; scaling along it keeps both the hue and the new luminance.
        const double before = LuminanceOf(in, image.channels);
        const double after = luminance.values.As<Pixel>()[i];
        double       gain = before > 0 && after >= 0 ? after / before : 1;
        for (unsigned int c = 0; c < colours; ++c)
        {
          if (const double away = in[c] - before; away != 0)
          {
            gain = std::min(gain, ((away > 0 ? highest : lowest) - after) / away);
          }
        }
        for (unsigned int c = 0; c < image.channels; ++c)
        {
          out[c] = c < colours ? Saturate<Pixel>(after + gain * (in[c] - before)) : in[c];
        }
      }
    });
  return result;
}

Raster
WithoutIdleChannels(const Raster & image)
{
  bool         grey = true;
  bool         opaque = true;
  const auto * pixel = image.values.As<unsigned char>();
  for (size_t i = 0; i < image.CountPixels(); ++i, pixel += image.channels)
  {
    grey &= pixel[0] == pixel[1] && pixel[1] == pixel[2];
    opaque &= image.channels == 3 || pixel[3] == 255;
  }
  const size_t kept = !opaque ? 4 : grey ? 1 : 3;
  return Generate(image,
                  image.type,
                  kept,
                  [&](const auto * values, size_t i) { return values[i / kept * image.channels + i % kept]; });
}

Raster
WithColours(const Raster & image)
{
  return Generate(image, image.type, 4, [](const auto * values, size_t i) { return values[i / 4 * 2 + (i % 4 == 3)]; });
}

Raster
Convert(const Raster & image, PixelType type)
{
  return Generate(image, type, image.channels, [](const auto * values, size_t i) { return values[i]; });
}

Raster
Rescale(const Raster & image, double black, double white, PixelType type)
{
  const double gain = white > black ? RangeOf(type)[1] / (white - black) : 0;
  return Generate(image,
                  type,
                  image.channels,
                  [=](const auto * values, size_t i) { return std::fmax((values[i] - black) * gain, 0.0); });
}

std::array<double, 2>
RangeWithZero(const Raster & image)
{
  std::array<double, 2> range{};
  image.Visit(
    [&](const auto * values)
    {
      std::for_each(values,
                    values + image.CountPixels() * image.channels,
                    [&](double value)
                    {
                      if (std::isfinite(value))
                      {
                        range = { std::min(range[0], value), std::max(range[1], value) };
                      }
                    });
    });
  return range;
}
} // namespace itk::om
