#ifndef itkGPUWaveletHologramReconstructionFilter_h
#define itkGPUWaveletHologramReconstructionFilter_h

#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"
#include "itkWaveletHologramReconstructionFilter.h"

namespace itk
{
/** \class GPUWaveletHologramReconstructionFilter
 * \brief WaveletHologramReconstructionFilter on OpenCL.
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = Image<float, 3>>
class ITK_TEMPLATE_EXPORT GPUWaveletHologramReconstructionFilter
  : public DeviceFilter<WaveletHologramReconstructionFilter<TInputImage, TOutputImage>, om::Backend::OpenCL>
{
  omDeviceFilterMacro(GPUWaveletHologramReconstructionFilter);
};

using GPUWaveletHologramReconstructionFilterFactory = DeviceFilterFactory<GPUWaveletHologramReconstructionFilter, 2>;
} // namespace itk

#endif
