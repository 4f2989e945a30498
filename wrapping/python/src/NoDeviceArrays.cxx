// In place of DeviceArrays.cxx, in a build without CUDA.
#include "Arrays.h"

namespace itk::om::py
{
namespace
{
[[noreturn]] void
Refuse()
{
  Raise(PyExc_RuntimeError, "GPU arrays need CUDA, and OpticalMetrology was built without it.");
}
} // namespace

PyObject *
ViewTensor(const std::string &, PyObject *)
{
  Refuse();
}

PyObject *
OutputToDevice(PyObject *, PyObject *)
{
  Refuse();
}

PyObject *
ExportTensor(PyObject *, unsigned int)
{
  Refuse();
}
} // namespace itk::om::py
