#ifndef ImageFiles_h
#define ImageFiles_h

#include "OutputFile.h"
#include "itkImage.h"

#include <array>

namespace itk::om
{
/** One grey picture; colour becomes luminance, and alpha is ignored. The file's own pixel size, which for
 * most formats is a meaningless dpi tag, gives way to `pitch`. */
Image<float, 2>::Pointer
ReadPicture(const std::string & path, const std::array<double, 2> & pitch);

/** Whether the format that the name implies holds real values. Throws if it implies none. */
bool
HoldsReals(const std::filesystem::path & path);

/** Throws unless the name implies a format that holds real values. */
void
RequireReals(const std::filesystem::path & path);

/** In a format of integers, `white` becomes the largest value, 16 bits deep where the format allows. */
void
WritePicture(const Image<float, 2> * image, double white, const OutputFile & file);

/** Asks the pipeline for a few planes at a time where the format can be written so. */
void
WriteVolume(Image<float, 3> * image, const OutputFile & file);
} // namespace itk::om

#endif
