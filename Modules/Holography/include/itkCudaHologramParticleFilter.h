#ifndef itkCudaHologramParticleFilter_h
#define itkCudaHologramParticleFilter_h

#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"
#include "itkHologramParticleFilter.h"

namespace itk
{
/** \class CudaHologramParticleFilter
 * \brief HologramParticleFilter on CUDA.
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = Image<float, 2>>
class ITK_TEMPLATE_EXPORT CudaHologramParticleFilter
  : public DeviceFilter<HologramParticleFilter<TInputImage, TOutputImage>, om::Backend::Cuda>
{
  omDeviceFilterMacro(CudaHologramParticleFilter);
};

using CudaHologramParticleFilterFactory = DeviceFilterFactory<CudaHologramParticleFilter, 2>;
} // namespace itk

#endif
