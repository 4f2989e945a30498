#ifndef itkHologramFilter_hxx
#define itkHologramFilter_hxx

#include "omError.h"
#include "omImageAccess.h"

#include <limits>

namespace itk
{
template <typename TInputImage, typename TOutputImage>
HologramFilter<TInputImage, TOutputImage>::HologramFilter()
{
  this->AddOptionalInputName("Background", 1);
}

template <typename TInputImage, typename TOutputImage>
void
HologramFilter<TInputImage, TOutputImage>::VerifyPreconditions() const
{
  Superclass::VerifyPreconditions();
  om::VerifyPositive("wavelength", m_Wavelength);
  om::VerifyPositive("refractive index", m_RefractiveIndex);
}

template <typename TInputImage, typename TOutputImage>
void
HologramFilter<TInputImage, TOutputImage>::VerifyInputInformation() const
{
  const auto size = this->GetInput()->GetLargestPossibleRegion().GetSize();
  if (const auto * background = this->GetBackground();
      background && background->GetLargestPossibleRegion().GetSize() != size)
  {
    om::Fail("The background has ",
             background->GetLargestPossibleRegion().GetSize(),
             " pixels, but the hologram has ",
             size,
             ".");
  }
}

template <typename TInputImage, typename TOutputImage>
void
HologramFilter<TInputImage, TOutputImage>::GenerateInputRequestedRegion()
{
  om::RequestWholeInputs(*this);
}

template <typename TInputImage, typename TOutputImage>
om::Optics
HologramFilter<TInputImage, TOutputImage>::GetOptics(HologramEnums::Method method) const
{
  om::Optics optics;
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    const SizeValueType size = this->GetInput()->GetLargestPossibleRegion().GetSize(axis);
    optics.size[axis] = static_cast<int>(std::min<SizeValueType>(size, std::numeric_limits<int>::max()));
    optics.pitch[axis] = this->GetInput()->GetSpacing()[axis];
  }
  optics.wavelength = m_Wavelength / m_RefractiveIndex;
  optics.border = m_Border;
  optics.method = method;
  return optics;
}

template <typename TInputImage, typename TOutputImage>
om::HologramInput
HologramFilter<TInputImage, TOutputImage>::GetHologramInput(const om::Device & device) const
{
  om::HologramInput input;
  input.hologram = om::TypedInput(this->GetInput(), device);
  bool supported = !this->GetBackground();
  om::ForEachPixelType(
    [&](auto pixel)
    {
      if (const auto * background = dynamic_cast<const Image<decltype(pixel), 2> *>(this->GetBackground()))
      {
        input.background = om::TypedInput(background, device);
        supported = true;
      }
    });
  if (!supported)
  {
    om::Fail("The background's pixels must be 8- or 16-bit integers, float or double.");
  }
  return input;
}

template <typename TInputImage, typename TOutputImage>
void
HologramFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Wavelength: " << m_Wavelength << '\n';
  os << indent << "RefractiveIndex: " << m_RefractiveIndex << '\n';
  os << indent << "MinimumDepth: " << m_MinimumDepth << '\n';
  os << indent << "MaximumDepth: " << m_MaximumDepth << '\n';
  os << indent << "NumberOfPlanes: " << m_NumberOfPlanes << '\n';
  os << indent << "Border: " << m_Border << '\n';
}
} // namespace itk

#endif
