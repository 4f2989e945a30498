#ifndef WrappedImages_h
#define WrappedImages_h

// The images that cross to Python, under the itk package's names.
#include "Objects.h"
#include "WrappedImageList.h"
#include "itkDisplacementFieldTransform.h"
#include "itkImage.h"
#include "itkImageSource.h"
#include "itkSymmetricSecondRankTensor.h"

#include <complex>

namespace itk::om::py
{
template <unsigned int VDimension>
inline constexpr const char * stockType<DisplacementFieldTransform<double, VDimension>> =
  VDimension == 2 ? "itkDisplacementFieldTransformD2 *" : "itkDisplacementFieldTransformD3 *";
template <>
inline constexpr const char * stockType<ImageBase<2>> = "itkImageBase2 *";
} // namespace itk::om::py

#define OM_NAME_IMAGE(name, source, ...)                                                                               \
  using name = __VA_ARGS__;                                                                                            \
  using source = itk::ImageSource<name>;                                                                               \
  template <>                                                                                                          \
  inline constexpr const char * itk::om::py::stockType<name> = #name " *";
OM_WRAPPED_IMAGES(OM_NAME_IMAGE)
#undef OM_NAME_IMAGE

namespace itk::om::py
{
/** Returns use(null pointer) for the image type of this name. */
template <typename TUse>
PyObject *
WithImageType(const std::string & name, const TUse & use)
{
#define OM_TRY_IMAGE(Type, ...)                                                                                        \
  if (name == #Type)                                                                                                   \
  {                                                                                                                    \
    return use(static_cast<Type *>(nullptr));                                                                          \
  }
  OM_WRAPPED_IMAGES(OM_TRY_IMAGE)
#undef OM_TRY_IMAGE
  Raise(PyExc_TypeError, "There is no image type " + name + ".");
}

/** Returns use(image) with the image that the object stands for. */
template <typename TUse>
PyObject *
WithImage(PyObject * object, const TUse & use)
{
  const Owned name = Own(PyType_GetName(Py_TYPE(object)));
  return WithImageType(
    PyUnicode_AsUTF8AndSize(name.get(), nullptr),
    [&](auto * type)
    { return use(static_cast<decltype(type)>(Unwrap(object, stockType<std::remove_pointer_t<decltype(type)>>))); });
}

template <typename TImage>
PyObject *
WrapImage(const TImage * image)
{
  return Wrap(image, stockType<TImage>);
}

/** An image's pixel as an array holds it: `count` values of `Scalar` on a last axis, which a scalar image lacks. */
template <typename TPixel>
struct Elements
{
  using Scalar = TPixel;
  static constexpr unsigned int count = 1;
};

template <typename TPixel>
  requires requires { typename TPixel::ComponentType; }
struct Elements<TPixel>
{
  using Scalar = typename TPixel::ComponentType;
  static constexpr unsigned int count = TPixel::Length;
};

/** The extents of an array, slowest first. */
using Shape = std::vector<int64_t>;

template <typename TImage>
Shape
ShapeOf(const TImage & image)
{
  const auto size = image.GetBufferedRegion().GetSize();
  Shape      shape(size.rbegin(), size.rend());
  if (constexpr unsigned int count = Elements<typename TImage::PixelType>::count; count > 1)
  {
    shape.push_back(count);
  }
  return shape;
}

/** Gives the image the regions of an array, or raises if it cannot have that shape or that size of element. */
template <typename TImage>
void
SetShape(TImage & image, const Shape & shape, size_t elementBytes)
{
  typename TImage::SizeType size{};
  std::copy_n(shape.begin(), std::min<size_t>(shape.size(), TImage::ImageDimension), size.rbegin());
  image.SetRegions(size);
  if (ShapeOf(image) != shape || elementBytes != sizeof(typename Elements<typename TImage::PixelType>::Scalar))
  {
    Raise(PyExc_ValueError, "The array's shape or type does not fit the filter's image.");
  }
}
} // namespace itk::om::py

#endif
