#ifndef itkGPUHistogramEqualization_h
#define itkGPUHistogramEqualization_h

#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"
#include "itkHistogramEqualization.h"

namespace itk
{
/** \class GPUHistogramEqualization
 * \brief HistogramEqualization on OpenCL.
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT GPUHistogramEqualization
  : public DeviceFilter<HistogramEqualization<TInputImage, TOutputImage>, om::Backend::OpenCL>
{
  omDeviceFilterMacro(GPUHistogramEqualization);
};

using GPUHistogramEqualizationFactory = DeviceFilterFactory<GPUHistogramEqualization, 2, 3>;
} // namespace itk

#endif
