#ifndef ImageFiles_h
#define ImageFiles_h

#include "OutputFile.h"
#include "Raster.h"
#include "itkImage.h"

namespace itk::om
{
/** Integers of 32 bits or more become double. A dpi tag is no pixel size, and is ignored. */
Raster
ReadRaster(const std::string & path);

/** 1 where the file is neither 0 nor transparent. Throws unless it has the size of `image`. */
Raster
ReadMask(const std::string & path, const Raster & image);

/** As it is where the format holds its type. Otherwise the values from `shown[0]` to `shown[1]` are scaled to the
 * format's integers, 16 bits deep where it allows; an empty range stands for that of the values. */
void
WriteRaster(const Raster & image, const OutputFile & file, std::array<double, 2> shown = {});

/** One picture's luminance, with this pixel size. `path` is for messages. */
Image<float, 2>::Pointer
AsPicture(const Raster & stored, const std::string & path, const std::array<double, 2> & pitch);

/** In a format of integers, `white` becomes the largest value. */
void
WritePicture(const Image<float, 2> * image, double white, const OutputFile & file);

/** Throws unless the name implies a format that holds real values. */
void
RequireReals(const std::filesystem::path & path);

/** Throws unless the name implies a format that holds origin, spacing and direction. */
void
RequireGeometry(const std::filesystem::path & path);

/** Asks the image's source for a few planes at a time where the format can be written so. */
void
WriteVolume(Image<float, 3> * image, const OutputFile & file);
} // namespace itk::om

#endif
