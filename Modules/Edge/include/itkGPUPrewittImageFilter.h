#ifndef itkGPUPrewittImageFilter_h
#define itkGPUPrewittImageFilter_h

#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"
#include "itkPrewittImageFilter.h"

namespace itk
{
/** \class GPUPrewittImageFilter
 * \brief PrewittImageFilter on OpenCL.
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT GPUPrewittImageFilter
  : public DeviceFilter<PrewittImageFilter<TInputImage, TOutputImage>, om::Backend::OpenCL>
{
  omDeviceFilterMacro(GPUPrewittImageFilter);
};

using GPUPrewittImageFilterFactory = DeviceFilterFactory<GPUPrewittImageFilter, 2, 3>;
} // namespace itk

#endif
