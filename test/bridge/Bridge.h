#ifndef test_Bridge_h
#define test_Bridge_h

// A C interface to the public filters, so that Python can check and time them beside its own libraries.
#include "itkDeviceImage.h"
#include "omPixelType.h"

#include <chrono>
#include <omp.h>

namespace bridge
{
using itk::om::Backend;

/** How to run a filter. */
struct Run
{
  Backend  backend;
  int      threads;
  int      onDevice; ///< whether the images stay there
  int      repeats;
  double * seconds; ///< by the wall clock, for each update
};

struct Array
{
  void *             pixels;
  itk::om::PixelType type;
  unsigned int       dimension;
  int                index[3];
  int                size[3];
  double             spacing[3];
};

template <unsigned int VDimension>
itk::ImageRegion<VDimension>
RegionOf(const Array & array)
{
  itk::ImageRegion<VDimension> region;
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    region.SetIndex(axis, array.index[axis]);
    region.SetSize(axis, array.size[axis]);
  }
  return region;
}

template <typename TPixel, unsigned int VDimension>
typename itk::Image<TPixel, VDimension>::Pointer
Import(const Array & array, const Run & run)
{
  using Moved = itk::DeviceImage<TPixel, VDimension>;
  const typename itk::Image<TPixel, VDimension>::Pointer image =
    run.onDevice ? Moved::New().GetPointer() : itk::Image<TPixel, VDimension>::New().GetPointer();
  image->SetRegions(RegionOf<VDimension>(array));
  image->SetSpacing(array.spacing);
  image->GetPixelContainer()->SetImportPointer(static_cast<TPixel *>(array.pixels),
                                               image->GetBufferedRegion().GetNumberOfPixels());
  if (run.onDevice && run.backend != Backend::Host)
  {
    static_cast<Moved &>(*image).MoveToDevice(itk::om::Device::Get(run.backend));
  }
  return image;
}

/** Updates a filter that is a GPU subclass, or its CPU parent. */
template <typename TFilter>
void
Update(TFilter & filter, const Run & run)
{
  omp_set_num_threads(run.threads);
  filter.GetMultiThreader()->SetMaximumNumberOfThreads(run.threads);
  filter.SetNumberOfWorkUnits(run.threads);
  filter.SetGPUEnabled(run.backend != Backend::Host);
  for (int repeat = 0; repeat < run.repeats; ++repeat)
  {
    if (repeat > 0)
    {
      filter.GetInput()->Modified();
    }
    const auto start = std::chrono::steady_clock::now();
    run.onDevice ? filter.UpdateOnDevice() : filter.Update();
    run.seconds[repeat] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
}

template <typename TImage>
void
Export(const TImage * image, const Array & array)
{
  std::copy_n(image->GetBufferPointer(),
              image->GetBufferedRegion().GetNumberOfPixels(),
              static_cast<typename TImage::PixelType *>(array.pixels));
}

template <template <typename...> class TCudaFilter,
          template <typename...> class TOpenCLFilter,
          typename TInput,
          typename TOutput,
          typename TUse>
void
WithFilter(const Run & run, const TUse & use)
{
  if (run.backend == Backend::OpenCL)
  {
    use(*TOpenCLFilter<TInput, TOutput>::New());
  }
  else
  {
    use(*TCudaFilter<TInput, TOutput>::New());
  }
}

/** Calls use(pixel, dimension) with the array's types. */
template <typename TUse>
void
WithTypes(const Array & array, const TUse & use)
{
  itk::om::WithPixelType(array.type,
                         [&](auto pixel)
                         {
                           array.dimension == 2 ? use(pixel, std::integral_constant<unsigned int, 2>())
                                                : use(pixel, std::integral_constant<unsigned int, 3>());
                         });
}

/** Returns null, or the error. */
template <typename TCall>
const char *
Guard(const TCall & call)
{
  static std::string error;
  try
  {
    call();
    return nullptr;
  }
  catch (const itk::ExceptionObject & exception)
  {
    return (error = exception.GetDescription()).c_str();
  }
}
} // namespace bridge

#endif
