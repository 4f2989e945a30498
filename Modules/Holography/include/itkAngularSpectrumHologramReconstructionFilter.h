#ifndef itkAngularSpectrumHologramReconstructionFilter_h
#define itkAngularSpectrumHologramReconstructionFilter_h

#include "itkHologramStackFilter.h"

#include <complex>

namespace itk
{
/** \class AngularSpectrumHologramReconstructionFilter
 * \brief Propagates an in-line hologram back to each depth, without the paraxial approximation.
 *
 * The field has no carrier and no evanescent waves, and is 1 where there is nothing. An output of std::complex<float>
 * holds the field; an output of float holds its amplitude or its phase in radians. Depths may be zero or negative.
 *
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = Image<float, 3>>
class ITK_TEMPLATE_EXPORT AngularSpectrumHologramReconstructionFilter
  : public HologramStackFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AngularSpectrumHologramReconstructionFilter);

  using Self = AngularSpectrumHologramReconstructionFilter;
  using Superclass = HologramStackFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using ComponentEnum = HologramEnums::Component;

  static constexpr bool IsComplex = std::is_same_v<typename TOutputImage::PixelType, std::complex<float>>;
  static_assert(IsComplex || std::is_same_v<typename TOutputImage::PixelType, float>,
                "The stack's pixels are float or std::complex<float>.");

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AngularSpectrumHologramReconstructionFilter);

  /** For an output of float. The default is Amplitude. */
  itkSetEnumMacro(Component, ComponentEnum);
  itkGetEnumMacro(Component, ComponentEnum);

protected:
  AngularSpectrumHologramReconstructionFilter() = default;
  ~AngularSpectrumHologramReconstructionFilter() override = default;

  om::StackEngine::Job
  DescribeJob() const override
  {
    om::StackEngine::Job job;
    job.optics = this->GetOptics(HologramEnums::Method::AngularSpectrum);
    const auto component = m_Component == ComponentEnum::Phase ? om::StackValue::Phase : om::StackValue::Amplitude;
    job.value = IsComplex ? om::StackValue::Complex : component;
    return job;
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Component: " << m_Component << '\n';
  }

private:
  ComponentEnum m_Component{ ComponentEnum::Amplitude };
};
} // namespace itk

#endif
