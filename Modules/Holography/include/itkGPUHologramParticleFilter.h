#ifndef itkGPUHologramParticleFilter_h
#define itkGPUHologramParticleFilter_h

#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"
#include "itkHologramParticleFilter.h"

namespace itk
{
/** \class GPUHologramParticleFilter
 * \brief HologramParticleFilter on OpenCL.
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = Image<float, 2>>
class ITK_TEMPLATE_EXPORT GPUHologramParticleFilter
  : public DeviceFilter<HologramParticleFilter<TInputImage, TOutputImage>, om::Backend::OpenCL>
{
  omDeviceFilterMacro(GPUHologramParticleFilter);
};

using GPUHologramParticleFilterFactory = DeviceFilterFactory<GPUHologramParticleFilter, 2>;
} // namespace itk

#endif
