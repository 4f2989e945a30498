#include "Arrays.h"
#include "WrappedImages.h"
#include "itkDeviceImage.h"

#include <dlpack/dlpack.h>
#include <numeric>

namespace itk::om::py
{
namespace
{
constexpr const char * unusedCapsule = "dltensor";

bool
IsDense(const DLTensor & tensor)
{
  int64_t stride = 1;
  for (int axis = tensor.ndim - 1; axis >= 0 && tensor.strides; --axis)
  {
    if (tensor.shape[axis] > 1 && tensor.strides[axis] != stride)
    {
      return false;
    }
    stride *= tensor.shape[axis];
  }
  return true;
}

void
Release(DLManagedTensor * tensor)
{
  if (tensor->deleter && Py_IsInitialized())
  {
    const Locked locked;
    tensor->deleter(tensor);
  }
}

template <typename TScalar>
DLDataType
DataTypeOf()
{
  const DLDataTypeCode code = !std::is_arithmetic_v<TScalar>      ? kDLComplex
                              : std::is_floating_point_v<TScalar> ? kDLFloat
                              : std::is_signed_v<TScalar>         ? kDLInt
                                                                  : kDLUInt;
  return { uint8_t(code), 8 * sizeof(TScalar), 1 };
}

/** A tensor, and what it points into. */
struct Exported
{
  Shape                     shape;
  Shape                     strides; ///< DLPack 1.2 requires them
  LightObject::ConstPointer pixels;
  DLManagedTensor           managed{ { nullptr, { kDLCUDA, 0 }, 0, {}, nullptr, nullptr, 0 }, nullptr, nullptr };
};

template <typename TImage>
using OnDevice = DeviceImage<typename TImage::PixelType, TImage::ImageDimension>;
} // namespace

PyObject *
ViewTensor(const std::string & type, PyObject * capsule)
{
  auto * managed = static_cast<DLManagedTensor *>(PyCapsule_GetPointer(capsule, unusedCapsule));
  if (!managed)
  {
    throw Raised{};
  }
  const DLTensor & tensor = managed->dl_tensor;
  char *           address = static_cast<char *>(tensor.data) + tensor.byte_offset;
  // The kernels load 16 bytes at a time.
  if (!IsDense(tensor) || reinterpret_cast<uintptr_t>(address) % 16 != 0)
  {
    Py_RETURN_NONE;
  }
  Device & device = Device::Get(Backend::Cuda, std::to_string(tensor.device.device_id));
  return WithImageType(type,
                       [&](auto * kind)
                       {
                         using ImageType = std::remove_pointer_t<decltype(kind)>;
                         const auto image = OnDevice<ImageType>::New();
                         SetShape<ImageType>(
                           *image, { tensor.shape, tensor.shape + tensor.ndim }, tensor.dtype.bits / 8);
                         const size_t count = image->GetBufferedRegion().GetNumberOfPixels();
                         const auto   pixels = OnDevice<ImageType>::DeviceContainer::New();
                         PyCapsule_SetName(capsule, "used_dltensor");
                         pixels->Borrow({ { address, [managed](void *) { Release(managed); } },
                                          count * sizeof(typename ImageType::PixelType),
                                          &device },
                                        count);
                         image->SetPixelContainer(pixels);
                         return WrapImage<ImageType>(image);
                       });
}

PyObject *
OutputToDevice(PyObject * filter, PyObject * output)
{
  struct Access : ProcessObject
  {
    using ProcessObject::SetPrimaryOutput;
  };
  auto * process = static_cast<ProcessObject *>(Unwrap(filter, "itkProcessObject *"));
  return WithImage(output,
                   [&](auto * kind)
                   {
                     using ImageType = std::remove_pointer_t<decltype(kind)>;
                     const auto image = OnDevice<ImageType>::New();
                     (process->*&Access::SetPrimaryOutput)(image);
                     return WrapImage<ImageType>(image);
                   });
}

PyObject *
ExportTensor(PyObject * image, unsigned int device)
{
  return WithImage(
    image,
    [&](auto * typed)
    {
      using Pixel = typename std::remove_pointer_t<decltype(typed)>::PixelType;
      const auto * pixels = dynamic_cast<const DevicePixelContainer<Pixel> *>(typed->GetPixelContainer());
      if (!pixels || !pixels->IsOnDevice())
      {
        Raise(PyExc_BufferError, "The pixels are not on the device.");
      }
      auto * exported = new Exported{ ShapeOf(*typed), ShapeOf(*typed), pixels };
      std::exclusive_scan(
        exported->shape.rbegin(), exported->shape.rend(), exported->strides.rbegin(), int64_t{ 1 }, std::multiplies());
      exported->managed = { { pixels->GetDeviceBuffer().memory.get(),
                              { kDLCUDA, int(device) },
                              int(exported->shape.size()),
                              DataTypeOf<typename Elements<Pixel>::Scalar>(),
                              exported->shape.data(),
                              exported->strides.data(),
                              0 },
                            exported,
                            [](DLManagedTensor * self) { delete static_cast<Exported *>(self->manager_ctx); } };
      return Checked(PyCapsule_New(&exported->managed,
                                   unusedCapsule,
                                   [](PyObject * capsule)
                                   {
                                     if (PyCapsule_IsValid(capsule, unusedCapsule))
                                     {
                                       Release(
                                         static_cast<DLManagedTensor *>(PyCapsule_GetPointer(capsule, unusedCapsule)));
                                     }
                                   }));
    });
}
} // namespace itk::om::py
