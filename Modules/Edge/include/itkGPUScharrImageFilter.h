#ifndef itkGPUScharrImageFilter_h
#define itkGPUScharrImageFilter_h

#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"
#include "itkScharrImageFilter.h"

namespace itk
{
/** \class GPUScharrImageFilter
 * \brief ScharrImageFilter on OpenCL.
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT GPUScharrImageFilter
  : public DeviceFilter<ScharrImageFilter<TInputImage, TOutputImage>, om::Backend::OpenCL>
{
  omDeviceFilterMacro(GPUScharrImageFilter);
};

using GPUScharrImageFilterFactory = DeviceFilterFactory<GPUScharrImageFilter, 2, 3>;
} // namespace itk

#endif
