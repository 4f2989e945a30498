#ifndef itkCudaContrastLimitedHistogramEqualization_h
#define itkCudaContrastLimitedHistogramEqualization_h

#include "itkContrastLimitedHistogramEqualization.h"
#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"

namespace itk
{
/** \class CudaContrastLimitedHistogramEqualization
 * \brief ContrastLimitedHistogramEqualization on CUDA.
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaContrastLimitedHistogramEqualization
  : public DeviceFilter<ContrastLimitedHistogramEqualization<TInputImage, TOutputImage>, om::Backend::Cuda>
{
  omDeviceFilterMacro(CudaContrastLimitedHistogramEqualization);
};

using CudaContrastLimitedHistogramEqualizationFactory =
  DeviceFilterFactory<CudaContrastLimitedHistogramEqualization, 2, 3>;
} // namespace itk

#endif
