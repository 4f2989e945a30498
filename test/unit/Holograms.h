#ifndef test_Holograms_h
#define test_Holograms_h

#include "Support.h"
#include "itkCudaAngularSpectrumHologramReconstructionFilter.h"
#include "itkCudaHologramParticleFilter.h"
#include "itkCudaWaveletHologramReconstructionFilter.h"
#include "itkGPUAngularSpectrumHologramReconstructionFilter.h"
#include "itkGPUHologramParticleFilter.h"
#include "itkGPUWaveletHologramReconstructionFilter.h"

namespace test
{
template <typename TBackend, typename... TImages>
using Wavelet = FilterFor<TBackend,
                          itk::CudaWaveletHologramReconstructionFilter<TImages...>,
                          itk::GPUWaveletHologramReconstructionFilter<TImages...>>;

template <typename TBackend, typename... TImages>
using AngularSpectrum = FilterFor<TBackend,
                                  itk::CudaAngularSpectrumHologramReconstructionFilter<TImages...>,
                                  itk::GPUAngularSpectrumHologramReconstructionFilter<TImages...>>;

template <typename TBackend, typename... TImages>
using Particles =
  FilterFor<TBackend, itk::CudaHologramParticleFilter<TImages...>, itk::GPUHologramParticleFilter<TImages...>>;

using Picture = itk::Image<float, 2>;
using Stack = itk::Image<float, 3>;

constexpr double wavelength = 632.8e-6;

/** Grey levels from 1 to 100, with pixels of 10 um. */
template <typename TImage = Picture>
typename TImage::Pointer
RandomHologram(unsigned int width, unsigned int height, unsigned int seed = 0)
{
  auto image = RandomImage<TImage>({ width, height }, 1, 100, seed);
  image->SetSpacing(0.01);
  return image;
}

template <typename TFilter>
typename TFilter::Pointer
NewFilter(const typename TFilter::InputImageType * hologram, double nearest, double farthest, unsigned int planes)
{
  auto filter = TFilter::New();
  filter->SetInput(hologram);
  filter->SetWavelength(wavelength);
  filter->SetMinimumDepth(nearest);
  filter->SetMaximumDepth(farthest);
  filter->SetNumberOfPlanes(planes);
  return filter;
}
} // namespace test

#endif
