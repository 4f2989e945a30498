#ifndef itkCudaAngularSpectrumHologramReconstructionFilter_h
#define itkCudaAngularSpectrumHologramReconstructionFilter_h

#include "itkAngularSpectrumHologramReconstructionFilter.h"
#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"

namespace itk
{
/** \class CudaAngularSpectrumHologramReconstructionFilter
 * \brief AngularSpectrumHologramReconstructionFilter on CUDA.
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = Image<float, 3>>
class ITK_TEMPLATE_EXPORT CudaAngularSpectrumHologramReconstructionFilter
  : public DeviceFilter<AngularSpectrumHologramReconstructionFilter<TInputImage, TOutputImage>, om::Backend::Cuda>
{
  omDeviceFilterMacro(CudaAngularSpectrumHologramReconstructionFilter);
};

using CudaAngularSpectrumHologramReconstructionFilterFactory =
  DeviceFilterFactory<CudaAngularSpectrumHologramReconstructionFilter, 2>;
} // namespace itk

#endif
