#ifndef itkGPUAngularSpectrumHologramReconstructionFilter_h
#define itkGPUAngularSpectrumHologramReconstructionFilter_h

#include "itkAngularSpectrumHologramReconstructionFilter.h"
#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"

namespace itk
{
/** \class GPUAngularSpectrumHologramReconstructionFilter
 * \brief AngularSpectrumHologramReconstructionFilter on OpenCL.
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = Image<float, 3>>
class ITK_TEMPLATE_EXPORT GPUAngularSpectrumHologramReconstructionFilter
  : public DeviceFilter<AngularSpectrumHologramReconstructionFilter<TInputImage, TOutputImage>, om::Backend::OpenCL>
{
  omDeviceFilterMacro(GPUAngularSpectrumHologramReconstructionFilter);
};

using GPUAngularSpectrumHologramReconstructionFilterFactory =
  DeviceFilterFactory<GPUAngularSpectrumHologramReconstructionFilter, 2>;
} // namespace itk

#endif
