#ifndef Pipeline_h
#define Pipeline_h

#include "Objects.h"

namespace itk::om::py
{
/** Update() or UpdateLargestPossibleRegion(), without the interpreter lock. A signal handler that raises, as Ctrl-C's
 * does, aborts it. */
void
RunPipeline(PyObject * filter, bool largestRegion, bool keepOnDevice);

/** A function that calls `observer`, and hands a KeyboardInterrupt in it to RunPipeline(). The itk package would print
 * it, after which Python 3.14 ends as if interrupted even if the program has caught it. */
PyObject *
Interruptible(PyObject * observer);
} // namespace itk::om::py

#endif
