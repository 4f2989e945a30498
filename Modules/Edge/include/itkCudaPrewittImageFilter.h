#ifndef itkCudaPrewittImageFilter_h
#define itkCudaPrewittImageFilter_h

#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"
#include "itkPrewittImageFilter.h"

namespace itk
{
/** \class CudaPrewittImageFilter
 * \brief PrewittImageFilter on CUDA.
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT CudaPrewittImageFilter
  : public DeviceFilter<PrewittImageFilter<TInputImage, TOutputImage>, om::Backend::Cuda>
{
  omDeviceFilterMacro(CudaPrewittImageFilter);
};

using CudaPrewittImageFilterFactory = DeviceFilterFactory<CudaPrewittImageFilter, 2, 3>;
} // namespace itk

#endif
