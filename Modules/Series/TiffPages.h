#ifndef TiffPages_h
#define TiffPages_h

// Single pages of a TIFF file, which ITK's reader would hold all at once.
#include "Raster.h"

namespace itk::om
{
/** Where each page begins, without thumbnails. Empty if the file is no TIFF. If it is cut short, the last is
 * unreadable.
 */
std::vector<uint64_t>
ListTiffPages(const std::string & path);

Raster
ReadTiffPage(const std::string & path, uint64_t offset);
} // namespace itk::om

#endif
