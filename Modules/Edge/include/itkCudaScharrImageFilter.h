#ifndef itkCudaScharrImageFilter_h
#define itkCudaScharrImageFilter_h

#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"
#include "itkScharrImageFilter.h"

namespace itk
{
/** \class CudaScharrImageFilter
 * \brief ScharrImageFilter on CUDA.
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT CudaScharrImageFilter
  : public DeviceFilter<ScharrImageFilter<TInputImage, TOutputImage>, om::Backend::Cuda>
{
  omDeviceFilterMacro(CudaScharrImageFilter);
};

using CudaScharrImageFilterFactory = DeviceFilterFactory<CudaScharrImageFilter, 2, 3>;
} // namespace itk

#endif
