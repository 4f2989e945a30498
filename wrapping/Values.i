// The values that ITK's own wrapping would leave as opaque pointers.
%{
#include "Conversions.h"
%}

%define OM_BY_VALUE(Type...)
%typemap(in) const Type & (Type value) {
  try { value = itk::om::py::From<Type>($input); } catch (const itk::om::py::Raised &) { SWIG_fail; }
  $1 = &value;
}
%typemap(freearg) const Type & ""
%typemap(out) const Type & {
  try { $result = itk::om::py::To(*$1); } catch (const itk::om::py::Raised &) { SWIG_fail; }
}
%typemap(out) Type {
  try { $result = itk::om::py::To<Type>($1); } catch (const itk::om::py::Raised &) { SWIG_fail; }
}
%enddef

OM_BY_VALUE(std::array<double, 2>)
OM_BY_VALUE(std::array<double, 5>)
OM_BY_VALUE(std::string) // a saved series, as bytes
OM_BY_VALUE(std::vector<std::array<double, 2> >)
OM_BY_VALUE(std::vector<itk::HologramDisc>)
OM_BY_VALUE(std::vector<itk::HologramParticle>)
OM_BY_VALUE(std::vector<itk::TrackPoint>)
OM_BY_VALUE(std::vector<itkPointD2>)
OM_BY_VALUE(std::vector<itkPointD3>)
