#ifndef FrameFiles_h
#define FrameFiles_h

#include "Raster.h"

namespace itk::om
{
/** A file, or one page of it. */
struct FrameFile
{
  std::string  path;
  unsigned int page = 0;   ///< from 1; 0 for the whole file
  uint64_t     offset = 0; ///< of the page

  /** For messages. */
  std::string
  Name() const;

  Raster
  Read() const;
};

/** A folder stands for its images in natural order, with 2 before 10. With `pages`, so does a TIFF file for its pages.
 */
std::vector<FrameFile>
ListFrames(const std::vector<std::string> & names, bool pages);

std::vector<std::string>
PathsOf(const std::vector<FrameFile> & frames);
} // namespace itk::om

#endif
