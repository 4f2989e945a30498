#include "Arrays.h"

#include "Conversions.h"
#include "WrappedImages.h"

namespace itk::om::py
{
namespace
{
/** Pixels that an object lends through the buffer protocol. */
template <typename TPixel>
class LentPixels : public ImportImageContainer<SizeValueType, TPixel>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(LentPixels);
  using Pointer = SmartPointer<LentPixels>;
  itkFactorylessNewMacro(LentPixels);

  const Py_buffer &
  Borrow(PyObject * array)
  {
    if (PyObject_GetBuffer(array, &m_View, PyBUF_C_CONTIGUOUS) != 0)
    {
      throw Raised{};
    }
    this->SetImportPointer(static_cast<TPixel *>(m_View.buf), m_View.len / sizeof(TPixel));
    return m_View;
  }

protected:
  LentPixels() = default;
  ~LentPixels() override
  {
    if (Py_IsInitialized())
    {
      const Locked locked;
      PyBuffer_Release(&m_View);
    }
  }

private:
  Py_buffer m_View{};
};
} // namespace

PyObject *
ViewBuffer(const std::string & type, PyObject * array)
{
  return WithImageType(type,
                       [&](auto * kind)
                       {
                         using ImageType = std::remove_pointer_t<decltype(kind)>;
                         const auto        pixels = LentPixels<typename ImageType::PixelType>::New();
                         const Py_buffer & view = pixels->Borrow(array);
                         const auto        image = ImageType::New();
                         SetShape(*image, { view.shape, view.shape + view.ndim }, view.itemsize);
                         image->SetPixelContainer(pixels);
                         return WrapImage<ImageType>(image);
                       });
}

PyObject *
DescribePixels(PyObject * image)
{
  return WithImage(
    image,
    [](auto * typed)
    { return Checked(Py_BuildValue("NN", PyLong_FromVoidPtr(typed->GetBufferPointer()), To(ShapeOf(*typed)))); });
}

PyObject *
CountBytes(PyObject * image)
{
  return WithImage(image,
                   [](auto * typed)
                   { return To(typed->GetBufferedRegion().GetNumberOfPixels() * sizeof(*typed->GetBufferPointer())); });
}

PyObject *
SharePixels(PyObject * image)
{
  return WithImage(image,
                   [](auto * typed)
                   {
                     const auto shared = std::remove_pointer_t<decltype(typed)>::New();
                     shared->Graft(typed);
                     return WrapImage(shared.GetPointer());
                   });
}

PyObject *
RecyclePixels(PyObject * output, PyObject * spare)
{
  return WithImage(output,
                   [&](auto * image)
                   {
                     using ImageType = std::remove_pointer_t<decltype(image)>;
                     auto * other = From<ImageType *>(spare);
                     if (image->GetPixelContainer()->GetReferenceCount() > 1)
                     {
                       const typename ImageType::PixelContainerPointer held = image->GetPixelContainer();
                       const bool free = other->GetPixelContainer()->GetReferenceCount() == 1;
                       image->SetPixelContainer(free ? other->GetPixelContainer()
                                                     : ImageType::PixelContainer::New().GetPointer());
                       other->SetPixelContainer(held);
                     }
                     Py_RETURN_NONE;
                   });
}
} // namespace itk::om::py
