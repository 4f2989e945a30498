#ifndef itkCudaHistogramEqualization_h
#define itkCudaHistogramEqualization_h

#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"
#include "itkHistogramEqualization.h"

namespace itk
{
/** \class CudaHistogramEqualization
 * \brief HistogramEqualization on CUDA.
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaHistogramEqualization
  : public DeviceFilter<HistogramEqualization<TInputImage, TOutputImage>, om::Backend::Cuda>
{
  omDeviceFilterMacro(CudaHistogramEqualization);
};

using CudaHistogramEqualizationFactory = DeviceFilterFactory<CudaHistogramEqualization, 2, 3>;
} // namespace itk

#endif
