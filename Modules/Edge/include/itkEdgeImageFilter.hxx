#ifndef itkEdgeImageFilter_hxx
#define itkEdgeImageFilter_hxx

#include "omImageAccess.h"

namespace itk
{
template <typename TInputImage, typename TOutputImage>
om::EdgeSettings
EdgeImageFilter<TInputImage, TOutputImage>::GetSettings() const
{
  return { m_Operator,       m_Response,  m_Component,
           m_FourDirections, m_Normalize, m_Border,
           m_Thresholding,   m_Threshold, static_cast<double>(m_EdgeValue),
           m_BelowThreshold };
}

template <typename TInputImage, typename TOutputImage>
void
EdgeImageFilter<TInputImage, TOutputImage>::VerifyPreconditions() const
{
  Superclass::VerifyPreconditions();
  om::VerifyEdgeSettings(this->GetSettings(), ImageDimension);
}

template <typename TInputImage, typename TOutputImage>
void
EdgeImageFilter<TInputImage, TOutputImage>::EnlargeOutputRequestedRegion(DataObject * output)
{
  if (m_Thresholding == ThresholdingEnum::Automatic)
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }
}

template <typename TInputImage, typename TOutputImage>
void
EdgeImageFilter<TInputImage, TOutputImage>::GenerateInputRequestedRegion()
{
  auto * input = const_cast<TInputImage *>(this->GetInput());
  auto   region = this->GetOutput()->GetRequestedRegion();
  region.PadByRadius(1);
  region.Crop(input->GetLargestPossibleRegion());
  input->SetRequestedRegion(region);
}

template <typename TInputImage, typename TOutputImage>
void
EdgeImageFilter<TInputImage, TOutputImage>::GenerateDataOn(om::Device & device)
{
  const TInputImage * input = this->GetInput();
  const auto &        whole = input->GetLargestPossibleRegion();
  om::EdgeJob         job;
  job.settings = this->GetSettings();
  job.dimension = ImageDimension;
  job.size = om::RegionWithin(whole, whole).GetSize();
  if (m_UseImageSpacing)
  {
    std::copy_n(input->GetSpacing().begin(), ImageDimension, job.spacing.begin());
  }
  job.input = om::TypedInput(input, device);
  job.inputRegion = om::RegionWithin(input->GetBufferedRegion(), whole);
  job.output = { om::OutputPixels(this->GetOutput(), device), om::PixelTypeOf<OutputPixelType>::value };
  job.outputRegion = om::RegionWithin(this->GetOutput()->GetBufferedRegion(), whole);
  m_ThresholdUsed = om::DetectEdges(om::ExecutionOf(this, device), job, om::ProgressOf(this));
}

template <typename TInputImage, typename TOutputImage>
void
EdgeImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Response: " << m_Response << '\n';
  os << indent << "Component: " << m_Component << '\n';
  os << indent << "FourDirections: " << m_FourDirections << '\n';
  os << indent << "Normalize: " << m_Normalize << '\n';
  os << indent << "UseImageSpacing: " << m_UseImageSpacing << '\n';
  os << indent << "Border: " << m_Border << '\n';
  os << indent << "Thresholding: " << m_Thresholding << '\n';
  os << indent << "Threshold: " << m_Threshold << '\n';
  os << indent << "EdgeValue: " << +m_EdgeValue << '\n';
  os << indent << "BelowThreshold: " << m_BelowThreshold << '\n';
}
} // namespace itk

#endif
