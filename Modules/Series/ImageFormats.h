#ifndef ImageFormats_h
#define ImageFormats_h

// What reading and writing through ITK's formats share.
#include "itkImageIOBase.h"
#include "omPixelType.h"

#include <filesystem>

namespace itk::om
{
/** Throws if there is none. */
ImageIOBase::Pointer
FindFormat(const std::filesystem::path & path, IOFileModeEnum mode);

/** The names are those of ITK's classes, without "ImageIO". */
bool
Is(const ImageIOBase & format, std::initializer_list<std::string> names);

bool
HasGeometry(const ImageIOBase & format);

IOComponentEnum
ComponentOf(PixelType type);

void
SelectEverything(ImageIOBase & format);

/** The description without the class and address that ITK puts before it. */
std::string
CauseOf(const ExceptionObject & error);
} // namespace itk::om

#endif
