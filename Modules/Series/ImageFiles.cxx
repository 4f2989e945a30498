#include "ImageFiles.h"

#include "itkBMPImageIOFactory.h"
#include "itkGDCMImageIOFactory.h"
#include "itkImageFileWriter.h"
#include "itkJPEGImageIOFactory.h"
#include "itkMetaImageIOFactory.h"
#include "itkNiftiImageIOFactory.h"
#include "itkNrrdImageIOFactory.h"
#include "itkPNGImageIOFactory.h"
#include "itkTIFFImageIOFactory.h"
#include "omError.h"

#include <cstring>

namespace itk::om
{
namespace
{
namespace fs = std::filesystem;

ImageIOBase::Pointer
FindFormat(const fs::path & path, IOFileModeEnum mode)
{
  static std::mutex                  mutex;
  const std::scoped_lock             lock(mutex);
  [[maybe_unused]] static const bool registered = []
  {
    PNGImageIOFactory::RegisterOneFactory();
    BMPImageIOFactory::RegisterOneFactory();
    TIFFImageIOFactory::RegisterOneFactory();
    JPEGImageIOFactory::RegisterOneFactory();
    NrrdImageIOFactory::RegisterOneFactory();
    MetaImageIOFactory::RegisterOneFactory();
    NiftiImageIOFactory::RegisterOneFactory();
    GDCMImageIOFactory::RegisterOneFactory();
    return true;
  }();
  const auto format = ImageIOFactory::CreateImageIO(path.string().c_str(), mode);
  const bool reading = mode == IOFileModeEnum::ReadMode;
  if (!format || (!reading && format->GetNameOfClass() == std::string("GDCMImageIO")))
  {
    Fail(reading ? "Cannot read " : "Cannot write ",
         path.string(),
         ": it is not a PNG, BMP, TIFF, JPEG, NRRD, MetaImage",
         reading ? ", NIfTI or DICOM" : " or NIfTI",
         " file.");
  }
  return format;
}

bool
Is(const ImageIOBase & format, std::initializer_list<std::string> names)
{
  return std::any_of(
    names.begin(), names.end(), [&](const std::string & name) { return name + "ImageIO" == format.GetNameOfClass(); });
}

/** ITK's BMP and JPEG readers fill in what a truncated file lacks. */
void
VerifyWhole(const ImageIOBase & format, std::ifstream & file)
{
  if (!Is(format, { "BMP", "JPEG" }))
  {
    return;
  }
  std::ostringstream contents;
  contents << file.rdbuf();
  const std::string bytes = contents.str();
  size_t            statedSize = 0;
  for (size_t i = 5; i >= 2; --i)
  {
    statedSize = statedSize << 8 | static_cast<unsigned char>(bytes.at(i));
  }
  const bool lastScanEnds = bytes.find("\xff\xd9", bytes.rfind("\xff\xda")) != std::string::npos;
  if (Is(format, { "BMP" }) ? bytes.size() < statedSize : !lastScanEnds)
  {
    Fail("the file is truncated.");
  }
}

bool
HasGeometry(const ImageIOBase & format)
{
  return !Is(format, { "PNG", "BMP", "TIFF", "JPEG" });
}

bool
Holds(const ImageIOBase & format, PixelType type)
{
  if (Is(format, { "BMP", "JPEG" }))
  {
    return type == PixelType::UInt8;
  }
  if (Is(format, { "PNG" }))
  {
    return type == PixelType::UInt8 || type == PixelType::UInt16;
  }
  return type != PixelType::Double || !Is(format, { "TIFF" });
}

IOComponentEnum
ComponentOf(PixelType type)
{
  IOComponentEnum component{};
  WithPixelType(type, [&](auto pixel) { component = ImageIOBase::MapPixelType<decltype(pixel)>::CType; });
  return component;
}

void
SelectEverything(ImageIOBase & format)
{
  ImageIORegion region(format.GetNumberOfDimensions());
  for (unsigned int axis = 0; axis < format.GetNumberOfDimensions(); ++axis)
  {
    region.SetSize(axis, format.GetDimensions(axis));
  }
  format.SetIORegion(region);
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
  if (image.CountPixels() == 0)
  {
    Fail("it has no pixels.");
  }
  if (static_cast<size_t>(format.GetImageSizeInPixels()) != image.CountPixels())
  {
    Fail("it has more than three dimensions.");
  }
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
    std::vector<decltype(integer)> stored(format.GetImageSizeInComponents());
    format.Read(stored.data());
    std::copy(stored.begin(), stored.end(), values);
    return true;
  };
  return (read(TIntegers{}) || ...);
}

/** Runs `write`, and names the file if it fails. */
template <typename TWrite>
void
Write(const OutputFile & file, const TWrite & write)
{
  try
  {
    write();
    // Several of ITK's writers ignore a failed write.
    if (fs::space(file.DraftPath().parent_path()).available == 0)
    {
      Fail("the disk is full.");
    }
  }
  catch (const ExceptionObject & error)
  {
    Fail("Cannot write ", file.FinalPath().string(), ": ", error.GetDescription());
  }
}

void
WriteAsItIs(const Raster & image, ImageIOBase & format, const OutputFile & file)
{
  const bool flat = Is(format, { "PNG", "BMP", "JPEG" });
  if (flat && image.Dimension() == 3)
  {
    Fail("its format holds no volume. Use .nrrd, .mha, .nii or .tif.");
  }
  if (Is(format, { "JPEG" }) && image.channels % 2 == 0)
  {
    Fail("its format holds no alpha channel.");
  }
  const unsigned int axes = flat ? 2 : image.storedDimension;
  format.SetNumberOfDimensions(axes);
  for (unsigned int axis = 0; axis < axes; ++axis)
  {
    format.SetDimensions(axis, image.size[axis]);
    format.SetSpacing(axis, image.spacing[axis]);
    format.SetOrigin(axis, image.origin[axis]);
    format.SetDirection(axis, std::vector<double>(image.axes[axis].begin(), image.axes[axis].begin() + axes));
  }
  format.SetPixelType(
    image.isField ? IOPixelEnum::VECTOR
                  : std::array{ IOPixelEnum::SCALAR, IOPixelEnum::VECTOR, IOPixelEnum::RGB, IOPixelEnum::RGBA }.at(
                      image.channels - 1));
  format.SetNumberOfComponents(image.channels);
  format.SetComponentType(ComponentOf(image.type));
  format.SetFileName(file.DraftPath().string());
  SelectEverything(format);
  format.Write(image.values.memory.get());
}
} // namespace

Raster
ReadRaster(const std::string & path)
{
  std::ifstream file(path, std::ios::binary);
  if (!file || fs::is_directory(path))
  {
    Fail("Cannot read ", path, ": ", file ? "it is a folder" : std::strerror(errno), ".");
  }
  const auto format = FindFormat(path, IOFileModeEnum::ReadMode);
  try
  {
    VerifyWhole(*format, file);
    format->SetFileName(path);
    format->ReadImageInformation();
    SelectEverything(*format);
    const Raster header = ReadHeader(*format);
    Raster       image = header.Like(header.type, header.channels);
    if (ComponentOf(image.type) == format->GetComponentType())
    {
      format->Read(image.values.memory.get());
    }
    else if (!ReadWideIntegers<int, unsigned int, long, unsigned long, long long, unsigned long long>(
               *format, image.values.As<double>()))
    {
      Fail("its pixels are of an unknown type.");
    }
    return image;
  }
  catch (const ExceptionObject & error)
  {
    Fail("Cannot read ", path, ": ", error.GetDescription());
  }
}

Raster
ReadMask(const std::string & path, const Raster & image)
{
  const Raster values = Luminance(ReadRaster(path), PixelType::Float);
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
  return mask;
}

void
WriteRaster(const Raster & image, const OutputFile & file, std::array<double, 2> shown)
{
  const auto format = FindFormat(file.FinalPath(), IOFileModeEnum::WriteMode);
  Write(file,
        [&]
        {
          if (Holds(*format, image.type))
          {
            WriteAsItIs(image, *format, file);
          }
          else if (Holds(*format, PixelType::Float))
          {
            WriteAsItIs(Convert(image, PixelType::Float), *format, file);
          }
          else
          {
            const PixelType type = Holds(*format, PixelType::UInt16) ? PixelType::UInt16 : PixelType::UInt8;
            if (!IsReal(image.type) && BytesPerPixel(image.type) > BytesPerPixel(type))
            {
              Fail("its format would cut 16 bits to 8.");
            }
            shown = shown[0] < shown[1] ? shown : IsReal(image.type) ? RangeWithZero(image) : RangeOf(image.type);
            WriteAsItIs(Rescale(image, shown[0], shown[1], type), *format, file);
          }
        });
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

void
WritePicture(const Image<float, 2> * image, double white, const OutputFile & file)
{
  Raster raster;
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    raster.size[axis] = image->GetBufferedRegion().GetSize(axis);
    raster.spacing[axis] = image->GetSpacing()[axis];
    raster.origin[axis] = image->GetOrigin()[axis];
    raster.axes[axis] = { image->GetDirection()(0, axis), image->GetDirection()(1, axis), 0 };
  }
  raster.values.memory = { std::shared_ptr<void>(), const_cast<float *>(image->GetBufferPointer()) };
  WriteRaster(raster, file, { 0, white });
}

void
RequireReals(const fs::path & path)
{
  if (!Holds(*FindFormat(path, IOFileModeEnum::WriteMode), PixelType::Float))
  {
    Fail("Cannot write ", path.string(), ": its format holds no real values. Use .nrrd, .mha, .nii or .tif.");
  }
}

void
WriteVolume(Image<float, 3> * image, const OutputFile & file)
{
  constexpr size_t piecePixels = 1 << 27;
  image->UpdateOutputInformation();
  auto writer = ImageFileWriter<Image<float, 3>>::New();
  writer->SetInput(image);
  writer->SetImageIO(FindFormat(file.FinalPath(), IOFileModeEnum::WriteMode));
  writer->SetFileName(file.DraftPath().string());
  writer->SetNumberOfStreamDivisions(1 + image->GetLargestPossibleRegion().GetNumberOfPixels() / piecePixels);
  // An error while the source is at work is not the file's.
  bool               computing = false;
  ProcessObject &    source = *image->GetSource();
  const std::array   observers{ source.AddObserver(StartEvent(), [&](const EventObject &) { computing = true; }),
                              source.AddObserver(EndEvent(), [&](const EventObject &) { computing = false; }) };
  std::exception_ptr sourceError;
  Write(file,
        [&]
        {
          try
          {
            writer->Update();
          }
          catch (const ExceptionObject &)
          {
            if (!computing)
            {
              throw;
            }
            sourceError = std::current_exception();
          }
        });
  for (const auto observer : observers)
  {
    source.RemoveObserver(observer);
  }
  if (sourceError)
  {
    std::rethrow_exception(sourceError);
  }
}
} // namespace itk::om
