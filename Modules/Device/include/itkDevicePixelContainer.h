#ifndef itkDevicePixelContainer_h
#define itkDevicePixelContainer_h

#include "itkImportImageContainer.h"
#include "omDevice.h"

#include <atomic>
#include <mutex>

namespace itk
{
/** \class DevicePixelContainer
 * \brief The pixels of a DeviceImage: on the host or on a device, never on both.
 *
 * While they are on a device the host container is empty. Once they are on the host they may be written through any
 * pointer, so the device's memory is kept only as an allocation for the next time.
 *
 * \ingroup OpticalMetrology
 */
template <typename TPixel>
class ITK_TEMPLATE_EXPORT DevicePixelContainer : public ImportImageContainer<SizeValueType, TPixel>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(DevicePixelContainer);

  using Self = DevicePixelContainer;
  using Superclass = ImportImageContainer<SizeValueType, TPixel>;
  using Pointer = SmartPointer<Self>;

  itkFactorylessNewMacro(Self);
  itkOverrideGetNameOfClassMacro(DevicePixelContainer);

  bool
  IsOnDevice() const
  {
    return m_OnDevice;
  }

  const om::Buffer &
  GetDeviceBuffer() const
  {
    return m_Buffer;
  }

  /** Replaces the pixels by `count` in a buffer that another library owns and may go on writing to. Each read first
   * waits for all work on its device. The address must be a multiple of 16. */
  void
  Borrow(const om::Buffer & buffer, SizeValueType count)
  {
    m_Buffer = buffer;
    m_Borrowed = true;
    this->LeaveHost(count);
  }

  void
  WaitForLender() const
  {
    if (m_Borrowed)
    {
      m_Buffer.device->Synchronize();
    }
  }

  /** Replaces the pixels by `count` undefined ones on the device. */
  void
  AllocateOnDevice(om::Device & device, SizeValueType count)
  {
    m_OnDevice = false;
    this->ReserveOwn(device, count);
    this->LeaveHost(count);
  }

  void
  MoveToDevice(om::Device & device)
  {
    if (m_OnDevice && m_Buffer.device == &device)
    {
      return;
    }
    this->MoveToHost();
    this->ReserveOwn(device, this->Size());
    device.Upload(m_Buffer, this->GetBufferPointer(), this->Size() * sizeof(TPixel));
    this->LeaveHost(this->Size());
  }

  /** Several threads may call this at once, as the iterators of a threaded filter do. */
  void
  MoveToHost()
  {
    if (!m_OnDevice)
    {
      return;
    }
    const std::scoped_lock lock(m_Mutex);
    if (m_OnDevice)
    {
      this->WaitForLender();
      this->Reserve(m_Count);
      m_Buffer.device->Download(this->GetBufferPointer(), m_Buffer, m_Count * sizeof(TPixel));
      m_OnDevice = false;
    }
  }

  void
  DiscardDevicePixels()
  {
    m_OnDevice = false;
  }

  /** For host memory that a device is about to fill again. It stays pinned until it is freed. */
  void
  PinFor(om::Device & device)
  {
    if (!m_Pin)
    {
      m_Pin = device.Pin(this->GetBufferPointer(), this->Capacity() * sizeof(TPixel));
    }
  }

protected:
  DevicePixelContainer() = default;
  ~DevicePixelContainer() override = default;

  void
  DeallocateManagedMemory() override
  {
    m_Pin.reset();
    Superclass::DeallocateManagedMemory();
  }

private:
  void
  ReserveOwn(om::Device & device, SizeValueType count)
  {
    m_Buffer = m_Borrowed ? om::Buffer{} : std::move(m_Buffer);
    m_Borrowed = false;
    device.Reserve(m_Buffer, count * sizeof(TPixel));
  }
  void
  LeaveHost(SizeValueType count)
  {
    this->Initialize();
    m_Count = count;
    m_OnDevice = true;
  }

  std::shared_ptr<void> m_Pin;
  om::Buffer            m_Buffer;
  bool                  m_Borrowed{ false };
  SizeValueType         m_Count{ 0 };
  std::atomic<bool>     m_OnDevice{ false };
  std::mutex            m_Mutex;
};
} // namespace itk

#endif
