#ifndef itkCudaWaveletHologramReconstructionFilter_h
#define itkCudaWaveletHologramReconstructionFilter_h

#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"
#include "itkWaveletHologramReconstructionFilter.h"

namespace itk
{
/** \class CudaWaveletHologramReconstructionFilter
 * \brief WaveletHologramReconstructionFilter on CUDA.
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = Image<float, 3>>
class ITK_TEMPLATE_EXPORT CudaWaveletHologramReconstructionFilter
  : public DeviceFilter<WaveletHologramReconstructionFilter<TInputImage, TOutputImage>, om::Backend::Cuda>
{
  omDeviceFilterMacro(CudaWaveletHologramReconstructionFilter);
};

using CudaWaveletHologramReconstructionFilterFactory = DeviceFilterFactory<CudaWaveletHologramReconstructionFilter, 2>;
} // namespace itk

#endif
