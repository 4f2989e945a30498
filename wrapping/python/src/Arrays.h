#ifndef Arrays_h
#define Arrays_h

// Images on the memory of arrays, and the reverse. Each keeps the other's memory alive.
#include "Objects.h"

namespace itk::om::py
{
/** An image of the itk package's class `type` on a contiguous buffer. */
PyObject *
ViewBuffer(const std::string & type, PyObject * array);

/** The address and shape of an image's pixels. */
PyObject *
DescribePixels(PyObject * image);

PyObject *
CountBytes(PyObject * image);

/** A new image on the same pixels, in no pipeline. */
PyObject *
SharePixels(PyObject * image);

/** Before an update: if anything else still holds the output's pixels, gives it those of `spare`, an image of its type,
 * or else new ones.  */
PyObject *
RecyclePixels(PyObject * output, PyObject * spare);

/** The same as ViewBuffer for a DLPack capsule of CUDA memory. None if that is strided or not aligned. */
PyObject *
ViewTensor(const std::string & type, PyObject * capsule);

/** Makes a DeviceImage the filter's output, in place of `output`. */
PyObject *
OutputToDevice(PyObject * filter, PyObject * output);

/** A DLPack capsule of an image whose pixels are on this CUDA device. */
PyObject *
ExportTensor(PyObject * image, unsigned int device);
} // namespace itk::om::py

#endif
