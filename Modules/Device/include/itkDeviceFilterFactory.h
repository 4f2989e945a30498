#ifndef itkDeviceFilterFactory_h
#define itkDeviceFilterFactory_h

#include "itkDeviceImage.h"
#include "itkObjectFactoryBase.h"
#include "itkVersion.h"
#include "omPixelType.h"

#include <tuple>

namespace itk
{
/** \class DeviceFilterFactory
 * \brief Makes a CPU filter's New() return its GPU subclass, for each supported pixel type.
 *
 * The output is the filter's default, or an image of each of its FactoryOutputPixels if it lists any.
 *
 * \ingroup OpticalMetrology
 */
template <template <typename...> class TDeviceFilter, unsigned int... VDimensions>
class ITK_TEMPLATE_EXPORT DeviceFilterFactory : public ObjectFactoryBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(DeviceFilterFactory);

  using Self = DeviceFilterFactory;
  using Superclass = ObjectFactoryBase;
  using Pointer = SmartPointer<Self>;

  itkFactorylessNewMacro(Self);
  itkOverrideGetNameOfClassMacro(DeviceFilterFactory);

  const char *
  GetITKSourceVersion() const override
  {
    return ITK_SOURCE_VERSION;
  }

  const char *
  GetDescription() const override
  {
    return "GPU subclasses from OpticalMetrology";
  }

  /** Does nothing where no device of the subclass's kind works. */
  static void
  RegisterOneFactory()
  {
    if ((om::Device::IsAvailable(TDeviceFilter<Image<float, VDimensions>>::DeviceBackend) && ...))
    {
      ObjectFactoryBase::RegisterFactory(Self::New());
    }
  }

protected:
  DeviceFilterFactory()
  {
    om::ForEachPixelType(
      [this](auto pixel)
      { (this->template OverrideAll<TDeviceFilter<Image<decltype(pixel), VDimensions>>>(nullptr), ...); });
  }
  ~DeviceFilterFactory() override = default;

private:
  template <typename TFilter>
  void
  OverrideAll(typename TFilter::FactoryOutputPixels *)
  {
    using Input = typename TFilter::InputImageType;
    std::apply(
      [this](auto... pixels)
      { (this->template Override<TDeviceFilter<Input, Image<decltype(pixels), Input::ImageDimension>>>(), ...); },
      typename TFilter::FactoryOutputPixels{});
  }

  template <typename TFilter>
  void
  OverrideAll(...)
  {
    this->template Override<TFilter>();
  }

  template <typename TFilter>
  void
  Override()
  {
    this->RegisterOverride(typeid(typename TFilter::CPUFilterType).name(),
                           typeid(TFilter).name(),
                           this->GetDescription(),
                           true,
                           CreateObjectFunction<TFilter>::New());
  }
};
} // namespace itk

#endif
