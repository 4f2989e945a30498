#ifndef itkGPUContrastLimitedHistogramEqualization_h
#define itkGPUContrastLimitedHistogramEqualization_h

#include "itkContrastLimitedHistogramEqualization.h"
#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"

namespace itk
{
/** \class GPUContrastLimitedHistogramEqualization
 * \brief ContrastLimitedHistogramEqualization on OpenCL.
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT GPUContrastLimitedHistogramEqualization
  : public DeviceFilter<ContrastLimitedHistogramEqualization<TInputImage, TOutputImage>, om::Backend::OpenCL>
{
  omDeviceFilterMacro(GPUContrastLimitedHistogramEqualization);
};

using GPUContrastLimitedHistogramEqualizationFactory =
  DeviceFilterFactory<GPUContrastLimitedHistogramEqualization, 2, 3>;
} // namespace itk

#endif
