#include "ImageFormats.h"

#include "itkBMPImageIOFactory.h"
#include "itkGDCMImageIOFactory.h"
#include "itkImageIOFactory.h"
#include "itkJPEGImageIOFactory.h"
#include "itkMetaImageIOFactory.h"
#include "itkNiftiImageIOFactory.h"
#include "itkNrrdImageIOFactory.h"
#include "itkPNGImageIOFactory.h"
#include "itkTIFFImageIOFactory.h"
#include "omError.h"

#include <mutex>

namespace itk::om
{
ImageIOBase::Pointer
FindFormat(const std::filesystem::path & path, IOFileModeEnum mode)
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
         reading ? ": it is damaged, or" : ": it is",
         " not a PNG, BMP, TIFF, JPEG, NRRD, MetaImage",
         reading ? ", NIfTI or DICOM" : " or NIfTI",
         " file.");
  }
  return format;
}

bool
Is(const ImageIOBase & format, std::initializer_list<std::string> names)
{
  return std::ranges::any_of(names,
                             [&](const std::string & name) { return name + "ImageIO" == format.GetNameOfClass(); });
}

bool
HasGeometry(const ImageIOBase & format)
{
  return !Is(format, { "PNG", "BMP", "TIFF", "JPEG" });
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

std::string
CauseOf(const ExceptionObject & error)
{
  std::string cause = error.GetDescription();
  if (const size_t end = cause.find("): "); cause.starts_with("ITK ERROR") && end != std::string::npos)
  {
    cause.erase(0, end + 3);
  }
  return cause.erase(cause.find_last_not_of('\n') + 1);
}
} // namespace itk::om
