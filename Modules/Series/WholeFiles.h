#ifndef WholeFiles_h
#define WholeFiles_h

// Several of ITK's readers fill in the pixels that a file lacks. These two throw instead.
#include "itkImageIOBase.h"

namespace itk::om
{
/** After the header has been read. */
void
VerifyWhole(const ImageIOBase & format);

void
ReadWhole(ImageIOBase & format, void * values);
} // namespace itk::om

#endif
