#include "Bridge.h"
#include "itkCudaSpeckleCorrelationRegistration.h"
#include "itkGPUSpeckleCorrelationRegistration.h"

namespace bridge
{
namespace
{
struct SpeckleOptions
{
  int      subset;
  int      step;
  int      order;
  int      search;
  int      radius;
  int      subpixel;
  int      seed;
  int      frames;
  int      pointCount;
  double   renewal;
  double * points;
};

/** Receives the results of each frame. */
using Observer = void (*)(const float *, const float *, const float *, const unsigned char *, size_t, unsigned int);

template <typename TFilter>
void
Correlate(TFilter &              filter,
          const Run &            run,
          const Array &          fixed,
          Array                  moving,
          const Array *          mask,
          const SpeckleOptions & options,
          Observer               observe)
{
  using Pixel = typename TFilter::InputImagePixelType;
  constexpr unsigned int dimension = TFilter::ImageDimension;
  filter.SetFixedImage(Import<Pixel, dimension>(fixed, run));
  if (mask)
  {
    filter.SetMask(Import<unsigned char, dimension>(*mask, run));
  }
  filter.SetSubsetSize(options.subset);
  filter.SetStep(options.step);
  filter.SetOrder(options.order);
  filter.SetSearch(itk::SpeckleEnums::Search(options.search));
  filter.SetSearchRadius(options.radius);
  filter.SetSubpixel(options.subpixel);
  filter.SetSeed(options.seed);
  filter.SetSeries(options.frames > 1);
  filter.SetRenewalCorrelation(options.renewal);
  std::vector<typename TFilter::PointType> points;
  points.reserve(options.pointCount);
  for (int i = 0; i < options.pointCount; ++i)
  {
    points.emplace_back(options.points + i * dimension);
  }
  filter.SetPoints(points);
  for (int frame = 0; frame < options.frames; ++frame)
  {
    filter.SetMovingImage(Import<Pixel, dimension>(moving, run));
    Update(filter, run);
    observe(filter.GetOutput()->GetBufferPointer()->data(),
            filter.GetCorrelationImage()->GetBufferPointer(),
            filter.GetUncertaintyImage()->GetBufferPointer(),
            filter.GetStatusImage()->GetBufferPointer(),
            filter.GetNumberOfEvaluations(),
            filter.GetNumberOfRenewals());
    moving.pixels = static_cast<Pixel *>(moving.pixels) + RegionOf<dimension>(moving).GetNumberOfPixels();
  }
}
} // namespace

/** The frames follow one another in memory from `moving` on. */
extern "C" const char *
CorrelateSpeckle(const Run *            run,
                 const Array *          fixed,
                 const Array *          moving,
                 const Array *          mask,
                 const SpeckleOptions * options,
                 Observer               observe)
{
  return Guard(
    [&]
    {
      WithTypes(
        *fixed,
        [&](auto pixel, auto dimension)
        {
          using Image = itk::Image<decltype(pixel), dimension>;
          WithFilter<itk::CudaSpeckleCorrelationRegistration, itk::GPUSpeckleCorrelationRegistration, Image, Image>(
            *run, [&](auto & filter) { Correlate(filter, *run, *fixed, *moving, mask, *options, observe); });
        });
    });
}
} // namespace bridge
