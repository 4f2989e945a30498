#ifndef omImageAccess_h
#define omImageAccess_h

// What an ITK class needs in order to hand its images to an engine.
#include "itkDeviceImage.h"
#include "itkMultiThreaderBase.h"
#include "itkProcessObject.h"
#include "omSystem.h"

namespace itk::om
{

inline Progress
ProgressOf(ProcessObject * filter)
{
  return [filter](float fraction)
  {
    filter->UpdateProgress(fraction);
    if (filter->GetAbortGenerateData())
    {
      throw ProcessAborted(__FILE__, __LINE__);
    }
  };
}

inline Execution
ExecutionOf(const ProcessObject * filter, Device & device)
{
  const auto threads =
    std::min(filter->GetNumberOfWorkUnits(), filter->GetMultiThreader()->GetMaximumNumberOfThreads());
  return { &device, static_cast<int>(threads), DeviceTeam::HelpersOf(device) };
}

inline void
RequestWholeInputs(ProcessObject & filter)
{
  for (const auto & input : filter.GetInputs())
  {
    if (input)
    {
      input->SetRequestedRegionToLargestPossibleRegion();
    }
  }
}

/** An input's buffered pixels, left on `device` if they are there. */
template <typename TPixel, unsigned int VDimension>
Pixels
InputPixels(const Image<TPixel, VDimension> * image, const Device & device)
{
  const auto * container = dynamic_cast<const DevicePixelContainer<TPixel> *>(image->GetPixelContainer());
  if (container && container->IsOnDevice() && container->GetDeviceBuffer().device == &device)
  {
    container->WaitForLender();
    return { nullptr, container->GetDeviceBuffer() };
  }
  return { const_cast<TPixel *>(image->GetBufferPointer()), {} };
}

template <typename TPixel, unsigned int VDimension>
TypedPixels
TypedInput(const Image<TPixel, VDimension> * image, const Device & device)
{
  return { InputPixels(image, device), PixelTypeOf<TPixel>::value };
}

/** A region as an engine takes it: in 3D, and counted from the first pixel of the whole. */
template <unsigned int VDimension>
ImageRegion<3>
RegionWithin(const ImageRegion<VDimension> & region, const ImageRegion<VDimension> & whole)
{
  ImageRegion<3> result(Size<3>::Filled(1));
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    result.SetIndex(axis, region.GetIndex(axis) - whole.GetIndex(axis));
    result.SetSize(axis, region.GetSize(axis));
  }
  return result;
}

/** Allocates an output's requested region: on a GPU if the image can live there, otherwise on the host. */
template <typename TPixel, unsigned int VDimension>
Pixels
OutputPixels(Image<TPixel, VDimension> * image, Device & device)
{
  image->SetBufferedRegion(image->GetRequestedRegion());
  if (auto * deviceImage = dynamic_cast<DeviceImage<TPixel, VDimension> *>(image); deviceImage && !device.IsHost())
  {
    return { nullptr, deviceImage->AllocateOnDevice(device) };
  }
  // Pinning costs more than one download, so it waits until an image is filled a second time.
  const bool plain = !device.IsHost() && typeid(*image) == typeid(Image<TPixel, VDimension>);
  if (plain && image->GetPixelContainer()->Capacity() == 0)
  {
    image->SetPixelContainer(DevicePixelContainer<TPixel>::New());
  }
  auto *     container = dynamic_cast<DevicePixelContainer<TPixel> *>(image->GetPixelContainer());
  const bool reused = image->GetPixelContainer()->Capacity() >= image->GetBufferedRegion().GetNumberOfPixels();
  if (container)
  {
    container->DiscardDevicePixels();
  }
  image->Allocate();
  if (container && reused)
  {
    container->PinFor(device);
  }
  if (!reused)
  {
    PreferHugePages(image->GetBufferPointer(), image->GetBufferedRegion().GetNumberOfPixels() * sizeof(TPixel));
  }
  return { image->GetBufferPointer(), {} };
}
} // namespace itk::om

#endif
