#ifndef itkDeviceFilter_h
#define itkDeviceFilter_h

#include "itkDeviceImage.h"
#include "itkProcessObject.h"

namespace itk
{
/** \class DeviceFilter
 * \brief Base of the GPU filters: derives from the CPU filter and runs GPUGenerateData() in its place.
 *
 * No device is touched before the first update. The parent supplies GenerateDataOn(om::Device &).
 *
 * \ingroup OpticalMetrology
 */
template <typename TParentFilter, om::Backend VBackend>
class ITK_TEMPLATE_EXPORT DeviceFilter : public TParentFilter
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(DeviceFilter);

  using Self = DeviceFilter;
  using Superclass = TParentFilter;
  using CPUFilterType = TParentFilter;
  static constexpr om::Backend DeviceBackend = VBackend;

  itkOverrideGetNameOfClassMacro(DeviceFilter);

  /** On by default. When off, the parent's code runs on the CPU. */
  itkSetMacro(GPUEnabled, bool);
  itkGetConstMacro(GPUEnabled, bool);
  itkBooleanMacro(GPUEnabled);

  /** The device's index, or part of its name. Empty, the default, is the first GPU. The hologram and speckle
   * filters share their work among several, as in "0,1". */
  itkSetStringMacro(Device);
  itkGetStringMacro(Device);

  /** Like Update(), but an output that is a DeviceImage stays on the device. */
  void
  UpdateOnDevice()
  {
    const om::KeepOnDevice keep({ this->GetPrimaryOutput() });
    this->Update();
  }

  void
  UpdateOutputData(DataObject * output) override
  {
    std::vector<const DataObject *> inputs;
    if (m_GPUEnabled)
    {
      for (const auto & input : this->GetInputs())
      {
        inputs.push_back(input);
      }
    }
    const om::KeepOnDevice keep(std::move(inputs));
    Superclass::UpdateOutputData(output);
  }

protected:
  DeviceFilter() = default;
  ~DeviceFilter() override = default;

  void
  GenerateData() override
  {
    if (m_GPUEnabled)
    {
      this->GPUGenerateData();
    }
    else
    {
      Superclass::GenerateData();
    }
  }

  virtual void
  GPUGenerateData()
  {
    const om::DeviceTeam team(VBackend, m_Device);
    this->GenerateDataOn(*team.GetDevices().front());
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "GPUEnabled: " << m_GPUEnabled << '\n' << indent << "Device: " << m_Device << '\n';
  }

private:
  bool        m_GPUEnabled{ true };
  std::string m_Device;
};
} // namespace itk

/** The members that ITK expects of a concrete class, for a subclass of DeviceFilter. */
#define omDeviceFilterMacro(name)                                                                                      \
public:                                                                                                                \
  ITK_DISALLOW_COPY_AND_MOVE(name);                                                                                    \
  using Self = name;                                                                                                   \
  using Superclass = typename name::DeviceFilter;                                                                      \
  using Pointer = SmartPointer<Self>;                                                                                  \
  using ConstPointer = SmartPointer<const Self>;                                                                       \
  itkNewMacro(Self);                                                                                                   \
  itkOverrideGetNameOfClassMacro(name);                                                                                \
                                                                                                                       \
protected:                                                                                                             \
  name() = default;                                                                                                    \
  ~name() override = default

#endif
