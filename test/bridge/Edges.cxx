#include "Bridge.h"
#include "itkCudaPrewittImageFilter.h"
#include "itkCudaScharrImageFilter.h"
#include "itkGPUPrewittImageFilter.h"
#include "itkGPUScharrImageFilter.h"
#include "omError.h"

namespace bridge
{
namespace
{
struct EdgeOptions
{
  int    prewitt;
  int    response;
  int    component;
  int    fourDirections;
  int    raw;
  int    border;
  int    thresholding;
  int    below;
  double threshold; ///< in and out
};

template <typename TInput, typename TOutput>
void
Configure(itk::EdgeImageFilter<TInput, TOutput> & filter,
          const Run &                             run,
          const Array &                           input,
          const Array &                           output,
          const EdgeOptions &                     options)
{
  filter.SetInput(Import<typename TInput::PixelType, TInput::ImageDimension>(input, run));
  filter.SetResponse(itk::EdgeEnums::Response(options.response));
  filter.SetComponent(options.component);
  filter.SetFourDirections(options.fourDirections);
  filter.SetNormalize(!options.raw);
  filter.SetUseImageSpacing(!options.raw);
  filter.SetBorder(itk::EdgeEnums::Border(options.border));
  filter.SetThreshold(options.threshold);
  filter.SetThresholding(itk::EdgeEnums::Thresholding(options.thresholding));
  filter.SetBelowThreshold(itk::EdgeEnums::Below(options.below));
  filter.GetOutput()->SetRequestedRegion(RegionOf<TInput::ImageDimension>(output));
}

/** Returns whether TOutput is the one asked for. */
template <typename TInput, typename TOutput>
bool
Detect(const Run & run, const Array & input, const Array & output, EdgeOptions & options)
{
  if (itk::om::PixelTypeOf<typename TOutput::PixelType>::value != output.type)
  {
    return false;
  }
  const auto use = [&](auto & filter)
  {
    Configure(filter, run, input, output, options);
    Update(filter, run);
    Export(filter.GetOutput(), output);
    options.threshold = filter.GetThresholdUsed();
  };
  options.prewitt ? WithFilter<itk::CudaPrewittImageFilter, itk::GPUPrewittImageFilter, TInput, TOutput>(run, use)
                  : WithFilter<itk::CudaScharrImageFilter, itk::GPUScharrImageFilter, TInput, TOutput>(run, use);
  return true;
}
} // namespace

/** Each input type goes to float and to itself, and bytes also to short. Only float and short stay on a device.
 */
extern "C" const char *
DetectEdges(const Run * run, const Array * input, const Array * output, EdgeOptions * options)
{
  return Guard(
    [&]
    {
      WithTypes(*input,
                [&](auto pixel, auto dimension)
                {
                  using Pixel = decltype(pixel);
                  using Input = itk::Image<Pixel, dimension>;
                  using Narrow = std::conditional_t<std::is_same_v<Pixel, unsigned char>, short, Pixel>;
                  bool done = false;
                  if (!run->onDevice)
                  {
                    done = Detect<Input, Input>(*run, *input, *output, *options) ||
                           Detect<Input, itk::Image<Narrow, dimension>>(*run, *input, *output, *options) ||
                           Detect<Input, itk::Image<float, dimension>>(*run, *input, *output, *options);
                  }
                  else
                  {
                    using OnDevice = std::conditional_t<std::is_same_v<Pixel, unsigned char>, short, float>;
                    done = Detect<Input, itk::DeviceImage<OnDevice, dimension>>(*run, *input, *output, *options) ||
                           Detect<Input, itk::DeviceImage<float, dimension>>(*run, *input, *output, *options);
                  }
                  if (!done)
                  {
                    itk::om::Fail("The bridge has no such pair of pixel types.");
                  }
                });
    });
}
} // namespace bridge
