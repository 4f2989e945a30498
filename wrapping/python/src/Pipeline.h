#ifndef Pipeline_h
#define Pipeline_h

#include "Objects.h"

namespace itk::om::py
{
/** Update() or UpdateLargestPossibleRegion(), without the interpreter lock. A signal handler that raises, as Ctrl-C's
 * does, aborts it. */
void
RunPipeline(PyObject * filter, bool largestRegion, bool keepOnDevice);
} // namespace itk::om::py

#endif
