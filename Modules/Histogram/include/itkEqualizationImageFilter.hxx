#ifndef itkEqualizationImageFilter_hxx
#define itkEqualizationImageFilter_hxx

#include "omError.h"
#include "omImageAccess.h"

namespace itk
{
template <typename TInputImage, typename TOutputImage>
EqualizationImageFilter<TInputImage, TOutputImage>::EqualizationImageFilter()
{
  this->AddOptionalInputName("Mask", 1);
}

template <typename TInputImage, typename TOutputImage>
void
EqualizationImageFilter<TInputImage, TOutputImage>::VerifyInputInformation() const
{
  const auto & region = this->GetInput()->GetLargestPossibleRegion();
  if (const MaskImageType * mask = this->GetMask(); mask && mask->GetLargestPossibleRegion() != region)
  {
    om::Fail("The mask has ",
             mask->GetLargestPossibleRegion().GetSize(),
             " pixels from ",
             mask->GetLargestPossibleRegion().GetIndex(),
             ", but the image has ",
             region.GetSize(),
             " from ",
             region.GetIndex(),
             ".");
  }
  Superclass::VerifyInputInformation();
}

template <typename TInputImage, typename TOutputImage>
void
EqualizationImageFilter<TInputImage, TOutputImage>::EnlargeOutputRequestedRegion(DataObject * output)
{
  output->SetRequestedRegionToLargestPossibleRegion();
}

template <typename TInputImage, typename TOutputImage>
void
EqualizationImageFilter<TInputImage, TOutputImage>::GenerateDataOn(om::Device & device)
{
  const auto   ifSet = [](double value) { return std::isnan(value) ? std::nullopt : std::optional(value); };
  const auto & whole = this->GetInput()->GetLargestPossibleRegion();
  om::Equalize(om::ExecutionOf(this, device),
               { ImageDimension,
                 om::RegionWithin(whole, whole).GetSize(),
                 om::TypedInput(this->GetInput(), device),
                 this->GetMask() ? om::InputPixels(this->GetMask(), device) : om::Pixels{},
                 om::OutputPixels(this->GetOutput(), device),
                 ifSet(m_OutputMinimum),
                 ifSet(m_OutputMaximum),
                 this->GetContrastLimit() },
               om::ProgressOf(this));
}

template <typename TInputImage, typename TOutputImage>
void
EqualizationImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "OutputMinimum: " << m_OutputMinimum << '\n';
  os << indent << "OutputMaximum: " << m_OutputMaximum << '\n';
}
} // namespace itk

#endif
