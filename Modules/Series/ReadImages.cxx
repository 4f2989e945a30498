#include "ImageFiles.h"
#include "ImageFormats.h"
#include "NrrdIO.h"
#include "TiffPages.h"
#include "WholeFiles.h"
#include "itkBMPImageIO.h"
#include "omError.h"

#include <cstring>

namespace itk::om
{
namespace
{
/** ITK's reader drops it. */
std::string
NrrdUnitOf(const char * path)
{
  const std::unique_ptr<Nrrd, Nrrd * (*)(Nrrd *)>                      header(nrrdNew(), nrrdNuke);
  const std::unique_ptr<NrrdIoState, NrrdIoState * (*)(NrrdIoState *)> state(nrrdIoStateNew(), nrrdIoStateNix);
  nrrdIoStateSet(state.get(), nrrdIoStateSkipData, 1);
  if (nrrdLoad(header.get(), path, state.get()) != 0)
  {
    Fail("its header is damaged.");
  }
  const char * unit = header->spaceDim > 0 ? header->spaceUnits[0] : header->axis[header->dim - 1].units;
  return unit ? unit : "";
}

Raster
ReadHeader(const ImageIOBase & format)
{
  Raster image;
  image.storedDimension = std::clamp(format.GetNumberOfDimensions(), 2U, 3U);
  const unsigned int axes = std::min(format.GetNumberOfDimensions(), 3U);
  for (unsigned int axis = 0; axis < axes; ++axis)
  {
    image.size[axis] = format.GetDimensions(axis);
    if (HasGeometry(format))
    {
      // As in ITK's reader, a negative spacing turns its axis around.
      image.spacing[axis] = std::abs(format.GetSpacing(axis));
      image.origin[axis] = format.GetOrigin(axis);
      for (unsigned int i = 0; i < axes; ++i)
      {
        image.axes[axis][i] = format.GetDirection(axis)[i] * (format.GetSpacing(axis) < 0 ? -1 : 1);
      }
    }
  }
  if (std::ranges::contains(image.size, 0))
  {
    Fail("it has no pixels.");
  }
  for (unsigned int axis = axes; axis < format.GetNumberOfDimensions(); ++axis)
  {
    if (format.GetDimensions(axis) != 1)
    {
      Fail("it has more than three dimensions.");
    }
  }
  image.unit = Is(format, { "Nrrd" }) ? NrrdUnitOf(format.GetFileName()) : "";
  image.channels = format.GetNumberOfComponents();
  if (format.GetPixelType() == IOPixelEnum::COMPLEX || image.channels > 4)
  {
    Fail("its pixels are neither grey nor colour.");
  }
  image.type = PixelType::Double;
  ForEachPixelType(
    [&](auto pixel)
    {
      if (ComponentOf(PixelTypeOf<decltype(pixel)>::value) == format.GetComponentType())
      {
        image.type = PixelTypeOf<decltype(pixel)>::value;
      }
    });
  return image;
}

/** Reads the file's values as doubles if they are of one of these types. */
template <typename... TIntegers>
bool
ReadWideIntegers(ImageIOBase & format, double * values)
{
  const auto read = [&](auto integer)
  {
    if (format.GetComponentType() != ImageIOBase::MapPixelType<decltype(integer)>::CType)
    {
      return false;
    }
    Buffer stored;
    Device::Get(Backend::Host).Reserve(stored, format.GetImageSizeInBytes());
    ReadWhole(format, stored.memory.get());
    std::copy_n(stored.As<decltype(integer)>(), format.GetImageSizeInComponents(), values);
    return true;
  };
  return (read(TIntegers{}) || ...);
}
} // namespace

Raster
ReadRaster(const std::string & path)
{
  if (const std::ifstream file(path); !file || std::filesystem::is_directory(path))
  {
    Fail("Cannot read ", path, ": ", file ? "it is a folder" : std::strerror(errno), ".");
  }
  const auto format = FindFormat(path, IOFileModeEnum::ReadMode);
  if (Is(*format, { "TIFF" }))
  {
    return ReadTiffPages(path, ListTiffPages(path));
  }
  try
  {
    format->SetFileName(path);
    format->ReadImageInformation();
    SelectEverything(*format);
    const Raster header = ReadHeader(*format);
    Raster       image = header.Like(header.type, header.channels);
    VerifyWhole(*format);
    if (ComponentOf(image.type) == format->GetComponentType())
    {
      ReadWhole(*format, image.values.memory.get());
    }
    else if (!ReadWideIntegers<int, unsigned int, long, unsigned long, long long, unsigned long long>(
               *format, image.values.As<double>()))
    {
      Fail("its pixels are of an unknown type.");
    }
    // A camera's grey BMP has a palette.
    const auto * bmp = dynamic_cast<const BMPImageIO *>(format.GetPointer());
    return bmp && !bmp->GetColorPalette().empty() && image.channels == 3 ? WithoutIdleChannels(image) : image;
  }
  catch (const ExceptionObject & error)
  {
    Fail("Cannot read ", path, ": ", CauseOf(error));
  }
}

Raster
ReadMask(const std::string & path, const Raster & image)
{
  const Raster stored = ReadRaster(path);
  const Raster values = Luminance(stored, PixelType::Float);
  if (values.size != image.size)
  {
    Fail("The mask ", path, " has ", values.size, " pixels, but the image has ", image.size, ".");
  }
  Raster       mask = values.Like(PixelType::UInt8);
  const auto * first = values.values.As<float>();
  std::transform(first,
                 first + values.CountPixels(),
                 mask.values.As<unsigned char>(),
                 [](float value) { return std::abs(value) > 0; });
  stored.Visit(
    [&](const auto * samples)
    {
      const auto isClear = [&](size_t i) { return samples[(i + 1) * stored.channels - 1] == 0; };
      // Some programs leave an unused fourth channel 0.
      size_t shown = 0;
      for (size_t i = 0; i < mask.CountPixels() && stored.channels % 2 == 0; ++i)
      {
        shown += !isClear(i);
      }
      for (size_t i = 0; i < mask.CountPixels() && shown > 0; ++i)
      {
        mask.values.As<unsigned char>()[i] &= !isClear(i);
      }
    });
  return mask;
}

Image<float, 2>::Pointer
AsPicture(const Raster & stored, const std::string & path, const std::array<double, 2> & pitch)
{
  if (stored.Dimension() == 3)
  {
    Fail("Cannot read ", path, ": it holds ", stored.size[2], " pictures, not one.");
  }
  auto picture = AsImage<float, 2>(Luminance(stored, PixelType::Float));
  picture->SetSpacing(pitch.data());
  picture->SetOrigin(stored.origin.data());
  // A slice that is tilted out of the xy plane has no direction in 2D.
  if (std::abs(stored.axes[2][2]) > 1 - 1e-6)
  {
    ImageBase<2>::DirectionType direction;
    for (unsigned int i = 0; i < 4; ++i)
    {
      direction(i % 2, i / 2) = stored.axes[i / 2][i % 2];
    }
    picture->SetDirection(direction);
  }
  return picture;
}
} // namespace itk::om
