#ifndef itkGPUSpeckleCorrelationRegistration_h
#define itkGPUSpeckleCorrelationRegistration_h

#include "itkDeviceFilter.h"
#include "itkDeviceFilterFactory.h"
#include "itkSpeckleCorrelationRegistration.h"

namespace itk
{
/** \class GPUSpeckleCorrelationRegistration
 * \brief SpeckleCorrelationRegistration on OpenCL.
 * \ingroup OpticalMetrology
 */
template <typename TFixedImage, typename TMovingImage = TFixedImage>
class ITK_TEMPLATE_EXPORT GPUSpeckleCorrelationRegistration
  : public DeviceFilter<SpeckleCorrelationRegistration<TFixedImage, TMovingImage>, om::Backend::OpenCL>
{
  omDeviceFilterMacro(GPUSpeckleCorrelationRegistration);
};

using GPUSpeckleCorrelationRegistrationFactory = DeviceFilterFactory<GPUSpeckleCorrelationRegistration, 2, 3>;
} // namespace itk

#endif
