#include "Bridge.h"
#include "itkCudaContrastLimitedHistogramEqualization.h"
#include "itkCudaHistogramEqualization.h"
#include "itkGPUContrastLimitedHistogramEqualization.h"
#include "itkGPUHistogramEqualization.h"

namespace bridge
{
namespace
{
struct EqualizationOptions
{
  int    tiles[3]; ///< 0: one histogram
  double clipLimit;
  double outputMinimum;
  double outputMaximum;
};

template <typename TInput, typename TOutput>
void
Configure(itk::EqualizationImageFilter<TInput, TOutput> & filter,
          const Run &                                     run,
          const Array &                                   input,
          const Array *                                   mask,
          const EqualizationOptions &                     options)
{
  filter.SetInput(Import<typename TInput::PixelType, TInput::ImageDimension>(input, run));
  if (mask)
  {
    filter.SetMask(Import<unsigned char, TInput::ImageDimension>(*mask, run));
  }
  filter.SetOutputMinimum(options.outputMinimum);
  filter.SetOutputMaximum(options.outputMaximum);
}

template <typename TInput, typename TOutput>
void
Apply(const Run &                 run,
      const Array &               input,
      const Array *               mask,
      const Array &               output,
      const EqualizationOptions & options)
{
  const auto use = [&](auto & filter)
  {
    Configure(filter, run, input, mask, options);
    Update(filter, run);
    Export(filter.GetOutput(), output);
  };
  if (options.tiles[0] == 0)
  {
    WithFilter<itk::CudaHistogramEqualization, itk::GPUHistogramEqualization, TInput, TOutput>(run, use);
    return;
  }
  WithFilter<itk::CudaContrastLimitedHistogramEqualization,
             itk::GPUContrastLimitedHistogramEqualization,
             TInput,
             TOutput>(run,
                      [&](auto & filter)
                      {
                        typename TInput::SizeType tiles;
                        std::copy_n(options.tiles, TInput::ImageDimension, tiles.begin());
                        filter.SetTiles(tiles);
                        filter.SetClipLimit(options.clipLimit);
                        use(filter);
                      });
}
} // namespace

extern "C" const char *
Equalize(const Run *                 run,
         const Array *               input,
         const Array *               mask,
         const Array *               output,
         const EqualizationOptions * options)
{
  return Guard(
    [&]
    {
      WithTypes(*input,
                [&](auto pixel, auto dimension)
                {
                  using Input = itk::Image<decltype(pixel), dimension>;
                  run->onDevice
                    ? Apply<Input, itk::DeviceImage<decltype(pixel), dimension>>(*run, *input, mask, *output, *options)
                    : Apply<Input, Input>(*run, *input, mask, *output, *options);
                });
    });
}
} // namespace bridge
