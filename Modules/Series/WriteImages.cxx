#include "ImageFiles.h"
#include "ImageFormats.h"
#include "itkImageFileWriter.h"
#include "omError.h"

#include <fstream>

namespace itk::om
{
namespace
{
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

/** Runs `write`, and names the file if it fails. */
template <typename TWrite>
void
Write(const OutputFile & file, const TWrite & write)
{
  try
  {
    write();
  }
  catch (const ExceptionObject & error)
  {
    file.VerifyRoom();
    Fail("Cannot write ", file.FinalPath().string(), ": ", CauseOf(error));
  }
  file.VerifyRoom(); // several of ITK's writers ignore a failed write
}

/** ITK leaves a stray value in the fourth byte of each entry of a grey BMP's palette. The format wants 0, and Pillow
 * otherwise takes the file for a colour picture. */
void
ClearReservedBytes(const std::filesystem::path & bmp)
{
  constexpr int palette = 54; // after the two headers
  std::fstream  stream(bmp, std::ios::in | std::ios::out | std::ios::binary);
  for (int entry = 0; entry < 256; ++entry)
  {
    stream.seekp(palette + 4 * entry + 3).put(0);
  }
  if (!stream.flush())
  {
    Fail("its palette could not be written.");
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
  if (Is(format, { "TIFF", "BMP" }) && image.channels == 2)
  {
    WriteAsItIs(WithColours(image), format, file); // ITK would label two channels as RGB
    return;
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
  if (Is(format, { "BMP" }) && image.channels == 1)
  {
    ClearReservedBytes(file.DraftPath());
  }
}
} // namespace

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
RequireReals(const std::filesystem::path & path)
{
  if (!Holds(*FindFormat(path, IOFileModeEnum::WriteMode), PixelType::Float))
  {
    Fail("Cannot write ", path.string(), ": its format holds no real values. Use .nrrd, .mha, .nii or .tif.");
  }
}

void
RequireGeometry(const std::filesystem::path & path)
{
  if (!HasGeometry(*FindFormat(path, IOFileModeEnum::WriteMode)))
  {
    Fail("Cannot write ", path.string(), ": its format holds no origin, which a field needs. Use .nrrd, .mha or .nii.");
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
