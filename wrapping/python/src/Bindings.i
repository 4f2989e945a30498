// SWIG reads the filters' own headers. Their classes derive from the itk package's, and take and give its images.
%module(package="itk_opticalmetrology") bindings
#pragma SWIG nowarn=315,401,503,560 // unknown names and operators, from headers that are not read

%{
#include "Arrays.h"
#include "Conversions.h"
#include "Pipeline.h"
#include "Tables.h"
#include "WrappedImages.h"
#include "itkSingleton.h"

using itkLightObject = itk::LightObject;
using itkObject = itk::Object;
using itkProcessObject = itk::ProcessObject;
using namespace itk; // SWIG leaves the names that it does not know unqualified
namespace py = itk::om::py;

void *
py::Unwrap(PyObject * object, const char * type)
{
  void * pointer = nullptr;
  swig_type_info * const info = SWIG_TypeQuery(type);
  return info && SWIG_IsOK(SWIG_ConvertPtr(object, &pointer, info, 0)) ? pointer : nullptr;
}

PyObject *
py::Wrap(const itk::LightObject * object, const char * type)
{
  if (!object)
  {
    Py_RETURN_NONE;
  }
  // The proxy's destructor, which is the itk package's, unregisters it.
  object->Register();
  return SWIG_NewPointerObj(const_cast<itk::LightObject *>(object), SWIG_TypeQuery(type), SWIG_POINTER_OWN);
}
%}

// Share the itk package's modification clock, factories and settings.
%init %{
  auto ** api = static_cast<void **>(PyCapsule_Import("itk._ITKCommonPython._C_API", 0));
  if (!api)
  {
    return nullptr;
  }
  itk::SingletonIndex::SetInstance(reinterpret_cast<itk::SingletonIndex * (*)()>(api[0])());
  itk::ObjectFactoryBase::Initialize();
%}

%nodefaultctor;
%nodefaultdtor;
%feature("compactdefaultargs");
%import "StockClasses.i"
%import "StockSources.i"

// C++ overloading, in Conversions.h, decides how each value crosses.
%define OM_GUARDED(statement...)
  try { statement; } catch (...) { py::SetError(); SWIG_fail; }
%enddef
%exception { OM_GUARDED($action) }
%typemap(in) SWIGTYPE * self {
  if (!SWIG_IsOK(SWIG_ConvertPtr($input, (void **)&$1, $descriptor, 0)) || !$1)
    SWIG_exception_fail(SWIG_TypeError, "in method '$symname', self has the wrong type");
}
%typemap(in) SWIGTYPE, enum SWIGTYPE, SWIGTYPE *, bool, unsigned int, double { OM_GUARDED($1 = py::From<$1_ltype>($input)) }
%typemap(in) const SWIGTYPE & ($*1_ltype value) { OM_GUARDED(value = py::From<$*1_ltype>($input)) $1 = &value; }
%typemap(out) SWIGTYPE, enum SWIGTYPE, SWIGTYPE * { OM_GUARDED($result = py::To(static_cast<std::add_const_t<$1_ltype> &>($1))) }
%typemap(out) const SWIGTYPE & { OM_GUARDED($result = py::To(*$1)) }

// What SWIG needs to know of ITK.
#define ITK_MANUAL_INSTANTIATION
#define ITK_TEMPLATE_EXPORT
#define OpticalMetrology_EXPORT
#define ITK_MACROEND_NOOP_STATEMENT static_assert(true, "")
#define ITK_DISALLOW_COPY_AND_MOVE(name)
#define itkOverrideGetNameOfClassMacro(name)
#define itkSetMacro(name, type) void Set##name(type value)
#define itkSetEnumMacro(name, type) void Set##name(type value)
#define itkSetInputMacro(name, type) void Set##name(const type * image)
#define itkSetStringMacro(name) void Set##name(const std::string & value)
#define itkGetConstMacro(name, type) type Get##name() const
#define itkGetEnumMacro(name, type) type Get##name() const
#define itkGetConstReferenceMacro(name, type) const type & Get##name() const
#define itkGetInputMacro(name, type) const type * Get##name() const
#define itkGetStringMacro(name) const char * Get##name() const
#define itkBooleanMacro(name) void name##On(); void name##Off()
%define itkNewMacro(name)
  %extend {
    static PyObject * __New_orig__() { return py::Wrap($parentclassname::New(), "$parentclassname *"); }
  }
%enddef

namespace itk
{
typedef itkObject Object;
namespace om { enum class Backend; }
template <class TInput, class TOutput> class ImageToImageFilter;
template <class TOutput> class ImageSource;
template <class TPixel, unsigned int VDimension> class Image;

template <> class ImageSource<Image<float, 2>> : public itkImageSourceIF2 {};
}
%template(RootSourceIF2) itk::ImageSource<itk::Image<float, 2>>;

%define OM_ROOT(name, Input, Output, Source)
namespace itk
{
template <> class ImageToImageFilter<Input, Output> : public Source
{
public:
  void SetInput(const Input * image);
  const Input * GetInput() const;
};
}
%template(name) itk::ImageToImageFilter<Input, Output>;
%enddef

%define OM_FACTORY(name)
%inline %{
/** Makes New() of the CPU class return this subclass, if a device works. */
struct itk##name
{
  static void RegisterOneFactory() { itk::name::RegisterOneFactory(); }
};
%}
%enddef

%rename("itk%s", regextarget=1, %$isclass) "(Enums|SimulationSource|Autofocus|Background|Distribution|Tracker)$";
%rename("$ignore", %$isvariable) "";
%ignore itk::operator<<;
%ignore itk::HologramDisc;
%ignore UpdateOutputData;
// Pixels on a device would be missing under the itk package's GetPixel().
%ignore UpdateOnDevice;
%include "Filters.i"

%include "Arrays.h"
%include "Pipeline.h"
%include "Tables.h"
