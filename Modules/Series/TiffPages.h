#ifndef TiffPages_h
#define TiffPages_h

// ITK's reader would hold all pages at once, and misreads grey with alpha, palettes and files with thumbnails.
#include "Raster.h"

namespace itk::om
{
/** Where each page begins, without thumbnails. Empty if the file is no TIFF. If it is cut short, the last is
 * unreadable.
 */
std::vector<uint64_t>
ListTiffPages(const std::string & path);

/** Several pages make a volume. */
Raster
ReadTiffPages(const std::string & path, const std::vector<uint64_t> & offsets);
} // namespace itk::om

#endif
