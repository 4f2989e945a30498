#ifndef itkCudaSpeckleCorrelationRegistration_h
#define itkCudaSpeckleCorrelationRegistration_h

#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"
#include "itkSpeckleCorrelationRegistration.h"

namespace itk
{
/** \class CudaSpeckleCorrelationRegistration
 * \brief SpeckleCorrelationRegistration on CUDA.
 * \ingroup OpticalMetrology
 */
template <typename TFixedImage, typename TMovingImage = TFixedImage>
class ITK_TEMPLATE_EXPORT CudaSpeckleCorrelationRegistration
  : public DeviceFilter<SpeckleCorrelationRegistration<TFixedImage, TMovingImage>, om::Backend::Cuda>
{
  omDeviceFilterMacro(CudaSpeckleCorrelationRegistration);
};

using CudaSpeckleCorrelationRegistrationFactory = DeviceFilterFactory<CudaSpeckleCorrelationRegistration, 2, 3>;
} // namespace itk

#endif
