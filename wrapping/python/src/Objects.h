#ifndef Objects_h
#define Objects_h

// Python's objects and errors, in C++.
#include <Python.h>

#include "itkLightObject.h"

#include <memory>
#include <string>

namespace itk::om::py
{
/** Thrown once Python's error is set. */
struct Raised
{
};

[[noreturn]] inline void
Raise(PyObject * type, const std::string & message)
{
  PyErr_SetString(type, message.c_str());
  throw Raised{};
}

/** Sets Python's error from the exception that is being handled. */
void
SetError() noexcept;

inline PyObject *
Checked(PyObject * result)
{
  return result ? result : throw Raised{};
}

using Owned = std::unique_ptr<PyObject, void (*)(PyObject *)>;

inline Owned
Own(PyObject * result)
{
  return { Checked(result), Py_DecRef };
}

/** Holds the interpreter lock, from any thread. */
class Locked
{
public:
  Locked() = default;
  ITK_DISALLOW_COPY_AND_MOVE(Locked);
  ~Locked()
  {
    PyGILState_Release(m_State);
  }

private:
  PyGILState_STATE m_State = PyGILState_Ensure();
};

/** What SWIG's table calls a pointer to one of the itk package's classes. */
template <typename T>
inline constexpr const char * stockType = nullptr;

// These two are in Bindings.i, with SWIG's runtime. `type` is a pointer type in its table.

/** Null if the object is of another type. */
void *
Unwrap(PyObject * object, const char * type);

PyObject *
Wrap(const LightObject * object, const char * type);
} // namespace itk::om::py

#endif
