#include "Bridge.h"
#include "itkCudaAngularSpectrumHologramReconstructionFilter.h"
#include "itkCudaHologramParticleFilter.h"
#include "itkCudaWaveletHologramReconstructionFilter.h"
#include "itkGPUAngularSpectrumHologramReconstructionFilter.h"
#include "itkGPUHologramParticleFilter.h"
#include "itkGPUWaveletHologramReconstructionFilter.h"

namespace bridge
{
namespace
{
using Method = itk::HologramEnums::Method;

struct HologramOptions
{
  int    planes;
  int    border;
  int    method;
  int    images; ///< whether particles come with the focus image and the depth map
  double wavelength;
  double minimumDepth;
  double maximumDepth;
};

template <typename TFilter>
void
Reconstruct(TFilter & filter, const Run & run, const Array & input, const HologramOptions & options)
{
  filter.SetInput(Import<typename TFilter::InputImagePixelType, 2>(input, run));
  filter.SetWavelength(options.wavelength);
  filter.SetMinimumDepth(options.minimumDepth);
  filter.SetMaximumDepth(options.maximumDepth);
  filter.SetNumberOfPlanes(options.planes);
  filter.SetBorder(itk::HologramEnums::Border(options.border));
  Update(filter, run);
}

template <typename TStack, typename TUse>
void
WithStackFilter(const Run & run, Method method, const TUse & use)
{
  using Hologram = itk::Image<unsigned char, 2>;
  method == Method::Wavelet ? WithFilter<itk::CudaWaveletHologramReconstructionFilter,
                                         itk::GPUWaveletHologramReconstructionFilter,
                                         Hologram,
                                         TStack>(run, use)
                            : WithFilter<itk::CudaAngularSpectrumHologramReconstructionFilter,
                                         itk::GPUAngularSpectrumHologramReconstructionFilter,
                                         Hologram,
                                         TStack>(run, use);
}
} // namespace

/** Of bytes. `lastPlane`, if not null, receives that plane. */
extern "C" const char *
ReconstructStack(const Run * run, const Array * input, const HologramOptions * options, float * lastPlane)
{
  return Guard(
    [&]
    {
      const auto use = [&](auto & filter)
      {
        Reconstruct(filter, *run, *input, *options);
        if (const size_t pixels = size_t(input->size[0]) * input->size[1]; lastPlane)
        {
          std::copy_n(filter.GetOutput()->GetBufferPointer() + pixels * (options->planes - 1), pixels, lastPlane);
        }
      };
      run->onDevice ? WithStackFilter<itk::DeviceImage<float, 3>>(*run, Method(options->method), use)
                    : WithStackFilter<itk::Image<float, 3>>(*run, Method(options->method), use);
    });
}

/** `observe` is called while the filter still holds its memory. */
extern "C" const char *
MeasureParticles(const Run *             run,
                 const Array *           input,
                 const HologramOptions * options,
                 void (*observe)(int good, int planes))
{
  const auto use = [&](auto & filter)
  {
    filter.SetGenerateImages(options->images);
    filter.SetMethod(Method(options->method));
    Reconstruct(filter, *run, *input, *options);
    const auto good =
      std::count_if(filter.GetParticles().begin(),
                    filter.GetParticles().end(),
                    [](const auto & particle) { return particle.Status == itk::HologramEnums::Status::Ok; });
    observe(static_cast<int>(good), static_cast<int>(filter.GetNumberOfPlanesSearched()));
  };
  return Guard(
    [&]
    {
      itk::om::WithPixelType(input->type,
                             [&](auto pixel)
                             {
                               WithFilter<itk::CudaHologramParticleFilter,
                                          itk::GPUHologramParticleFilter,
                                          itk::Image<decltype(pixel), 2>,
                                          itk::Image<float, 2>>(*run, use);
                             });
    });
}

/** Makes engines plan for a smaller device; 0 restores its size. */
extern "C" const char *
LimitMemory(Backend backend, size_t bytes)
{
  return Guard([&] { itk::om::Device::Get(backend).SetMemoryLimit(bytes); });
}
} // namespace bridge
