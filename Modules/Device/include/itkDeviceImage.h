#ifndef itkDeviceImage_h
#define itkDeviceImage_h

#include "itkDevicePixelContainer.h"
#include "itkImage.h"

#include <algorithm>

namespace itk
{
namespace om
{
/** While one lives, updating these images from this thread leaves their pixels on the device. */
class OpticalMetrology_EXPORT KeepOnDevice
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(KeepOnDevice);

  explicit KeepOnDevice(std::vector<const DataObject *> images);
  ~KeepOnDevice();

  /** Only the innermost scope counts: it belongs to the consumer that asks for the update. */
  static bool
  Applies(const DataObject * image);

private:
  std::vector<const DataObject *> m_Images;
  const KeepOnDevice *            m_Outer;
};
} // namespace om

/** \class DeviceImage
 * \brief An image whose pixels stay on the device between this module's GPU filters.
 *
 * Update(), any other consumer in a pipeline, GetBufferPointer(), iterators and this class's pixel accessors download
 * the pixels. Image::GetPixel() is not virtual: call Update() before using it through a pointer to the base class.
 *
 * \ingroup OpticalMetrology
 */
template <typename TPixel, unsigned int VImageDimension = 2>
class ITK_TEMPLATE_EXPORT DeviceImage : public Image<TPixel, VImageDimension>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(DeviceImage);

  using Self = DeviceImage;
  using Superclass = Image<TPixel, VImageDimension>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using ConstWeakPointer = WeakPointer<const Self>;
  using typename Superclass::IndexType;
  using DeviceContainer = DevicePixelContainer<TPixel>;

  template <typename UPixelType, unsigned int VDimension = VImageDimension>
  using RebindImageType = DeviceImage<UPixelType, VDimension>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(DeviceImage);

  bool
  IsOnDevice() const
  {
    const DeviceContainer * container = this->GetDeviceContainer();
    return container && container->IsOnDevice();
  }

  /** Null while the image has a container from elsewhere, as after grafting a plain image. */
  DeviceContainer *
  GetDeviceContainer() const
  {
    return dynamic_cast<DeviceContainer *>(const_cast<Self *>(this)->GetPixelContainer());
  }

  /** Like Update(), but pixels that a GPU filter made stay on its device. */
  void
  UpdateOnDevice()
  {
    const om::KeepOnDevice keep({ this });
    this->Update();
  }

  /** Uploads the pixels and frees their host memory. */
  void
  MoveToDevice(om::Device & device)
  {
    if (DeviceContainer * container = this->GetDeviceContainer())
    {
      container->MoveToDevice(device);
      return;
    }
    const typename Superclass::PixelContainerPointer host = this->GetPixelContainer();
    auto                                             container = DeviceContainer::New();
    container->SetImportPointer(host->GetBufferPointer(), host->Size());
    container->MoveToDevice(device);
    this->SetPixelContainer(container);
  }

  void
  MoveToHost() const
  {
    if (DeviceContainer * container = this->GetDeviceContainer())
    {
      container->MoveToHost();
    }
  }

  /** Like Allocate(), on a device. */
  const om::Buffer &
  AllocateOnDevice(om::Device & device)
  {
    if (!this->GetDeviceContainer())
    {
      this->SetPixelContainer(DeviceContainer::New());
    }
    this->GetDeviceContainer()->AllocateOnDevice(device, this->GetBufferedRegion().GetNumberOfPixels());
    return this->GetDeviceContainer()->GetDeviceBuffer();
  }

  void
  Allocate(bool initializePixels = false) override
  {
    if (DeviceContainer * container = this->GetDeviceContainer())
    {
      container->DiscardDevicePixels();
    }
    Superclass::Allocate(initializePixels);
  }

  void
  UpdateOutputData() override
  {
    Superclass::UpdateOutputData();
    if (!om::KeepOnDevice::Applies(this))
    {
      this->MoveToHost();
    }
  }

  TPixel *
  GetBufferPointer() override
  {
    this->MoveToHost();
    return Superclass::GetBufferPointer();
  }

  const TPixel *
  GetBufferPointer() const override
  {
    this->MoveToHost();
    return Superclass::GetBufferPointer();
  }

  TPixel &
  GetPixel(const IndexType & index)
  {
    return this->GetBufferPointer()[this->ComputeOffset(index)];
  }

  const TPixel &
  GetPixel(const IndexType & index) const
  {
    return this->GetBufferPointer()[this->ComputeOffset(index)];
  }

  TPixel &
  operator[](const IndexType & index)
  {
    return this->GetPixel(index);
  }

  const TPixel &
  operator[](const IndexType & index) const
  {
    return this->GetPixel(index);
  }

  void
  SetPixel(const IndexType & index, const TPixel & value)
  {
    this->GetPixel(index) = value;
  }

  void
  FillBuffer(const TPixel & value)
  {
    std::fill_n(this->GetBufferPointer(), this->GetBufferedRegion().GetNumberOfPixels(), value);
  }

protected:
  DeviceImage() = default;
  ~DeviceImage() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "OnDevice: " << this->IsOnDevice() << '\n';
  }
};
} // namespace itk

#endif
