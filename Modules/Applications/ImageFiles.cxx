#include "ImageFiles.h"

#include "itkBMPImageIOFactory.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"
#include "itkJPEGImageIOFactory.h"
#include "itkMetaImageIOFactory.h"
#include "itkNiftiImageIOFactory.h"
#include "itkNrrdImageIOFactory.h"
#include "itkPNGImageIOFactory.h"
#include "itkTIFFImageIOFactory.h"
#include "itkVectorImage.h"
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
    return true;
  }();
  const auto format = ImageIOFactory::CreateImageIO(path.string().c_str(), mode);
  if (!format)
  {
    Fail(mode == IOFileModeEnum::ReadMode ? "Cannot read " : "Cannot write ",
         path.string(),
         ": it is not a PNG, BMP, TIFF, JPEG, NRRD, MetaImage or NIfTI file.");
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

Image<float, 2>::Pointer
ToGrey(const VectorImage<float, 3> & source)
{
  const auto size = source.GetLargestPossibleRegion().GetSize();
  auto       grey = Image<float, 2>::New();
  grey->SetRegions(MakeSize(size[0], size[1]));
  grey->Allocate();
  const size_t  channels = source.GetNumberOfComponentsPerPixel();
  const float * in = source.GetBufferPointer();
  float *       out = grey->GetBufferPointer();
  for (size_t i = 0; i < size[0] * size[1]; ++i, in += channels)
  {
    // Rec. 709, written so that equal channels give exactly their value.
    out[i] = channels < 3 ? in[0] : in[1] + 0.2126f * (in[0] - in[1]) + 0.0722f * (in[2] - in[1]);
  }
  return grey;
}

void
CopyGeometry(const ImageBase<3> & from, ImageBase<2> & to)
{

  to.SetOrigin(MakePoint(from.GetOrigin()[0], from.GetOrigin()[1]));
  // A slice that is tilted out of the xy plane has no direction in 2D.
  if (std::abs(from.GetDirection()[2][2]) > 1 - 1e-6)
  {
    to.SetDirection(ImageBase<2>::DirectionType(from.GetDirection().GetVnlMatrix().extract(2, 2)));
  }
}

template <typename TImage>
void
Write(const TImage * image, const OutputFile & file, unsigned int pieces = 1)
{
  auto writer = ImageFileWriter<TImage>::New();
  writer->SetInput(image);
  writer->SetImageIO(FindFormat(file.FinalPath(), IOFileModeEnum::WriteMode));
  writer->SetFileName(file.DraftPath().string());
  writer->SetNumberOfStreamDivisions(pieces);
  try
  {
    writer->Update();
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

template <typename TPixel>
void
WriteScaled(const Image<float, 2> * image, double white, const OutputFile & file)
{
  auto scaled = Image<TPixel, 2>::New();
  scaled->SetRegions(image->GetBufferedRegion());
  scaled->Allocate();
  const float * values = image->GetBufferPointer();
  std::transform(values,
                 values + image->GetBufferedRegion().GetNumberOfPixels(),
                 scaled->GetBufferPointer(),
                 [white](float value)
                 {
                   return static_cast<TPixel>(
                     std::lround(std::clamp(value / white, 0.0, 1.0) * std::numeric_limits<TPixel>::max()));
                 });
  Write(scaled.GetPointer(), file);
}
} // namespace

Image<float, 2>::Pointer
ReadPicture(const std::string & path, const std::array<double, 2> & pitch)
{
  std::ifstream file(path, std::ios::binary);
  if (!file || fs::is_directory(path))
  {
    Fail("Cannot read ", path, ": ", file ? "it is a folder" : std::strerror(errno), ".");
  }
  const auto format = FindFormat(path, IOFileModeEnum::ReadMode);
  auto       reader = ImageFileReader<VectorImage<float, 3>>::New();
  reader->SetImageIO(format);
  reader->SetFileName(path);
  try
  {
    VerifyWhole(*format, file);
    reader->UpdateOutputInformation();
    const auto size = reader->GetOutput()->GetLargestPossibleRegion().GetSize();
    if (const auto pictures = format->GetImageSizeInPixels() / std::max<SizeValueType>(1, size[0] * size[1]);
        pictures != 1)
    {
      Fail("it holds ", pictures, " pictures, not one.");
    }
    if (format->GetPixelType() == IOPixelEnum::COMPLEX)
    {
      Fail("its pixels are complex.");
    }
    reader->Update();
  }
  catch (const ExceptionObject & error)
  {
    Fail("Cannot read ", path, ": ", error.GetDescription());
  }

  auto picture = ToGrey(*reader->GetOutput());
  if (!Is(*format, { "PNG", "BMP", "TIFF", "JPEG" }))
  {
    CopyGeometry(*reader->GetOutput(), *picture);
  }
  picture->SetSpacing(pitch.data());
  return picture;
}

bool
HoldsReals(const fs::path & path)
{
  return !Is(*FindFormat(path, IOFileModeEnum::WriteMode), { "PNG", "BMP", "JPEG" });
}

void
RequireReals(const fs::path & path)
{
  if (!HoldsReals(path))
  {
    Fail("Cannot write ", path.string(), ": its format holds no real values. Use .nrrd, .mha, .nii or .tif.");
  }
}

void
WritePicture(const Image<float, 2> * image, double white, const OutputFile & file)
{
  if (HoldsReals(file.FinalPath()))
  {
    Write(image, file);
  }
  else if (Is(*FindFormat(file.FinalPath(), IOFileModeEnum::WriteMode), { "PNG" }))
  {
    WriteScaled<unsigned short>(image, white, file);
  }
  else
  {
    WriteScaled<unsigned char>(image, white, file);
  }
}

void
WriteVolume(Image<float, 3> * image, const OutputFile & file)
{
  constexpr size_t piecePixels = 1 << 27;
  image->UpdateOutputInformation();
  Write(image, file, 1 + image->GetLargestPossibleRegion().GetNumberOfPixels() / piecePixels);
}
} // namespace itk::om
