#ifndef Tables_h
#define Tables_h

#include "Objects.h"

namespace itk::om::py
{
/** In the order of their values. */
PyObject *
SpeckleStatusNames();

/** A tuple of bias, standard deviation and count for each component of a displacement or strain image. */
PyObject *
NoiseFloorOf(PyObject * field);
} // namespace itk::om::py

#endif
