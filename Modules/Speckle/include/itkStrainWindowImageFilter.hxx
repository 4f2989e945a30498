#ifndef itkStrainWindowImageFilter_hxx
#define itkStrainWindowImageFilter_hxx

#include "omGridGeometry.h"

#include "omStrain.h"

namespace itk
{
template <typename TDisplacementImage>
StrainWindowImageFilter<TDisplacementImage>::StrainWindowImageFilter()
{
  this->AddOptionalInputName("StatusImage", 1);
  this->SetNumberOfRequiredOutputs(2);
  this->SetNthOutput(1, Self::MakeOutput(1));
}

template <typename TDisplacementImage>
double
StrainWindowImageFilter<TDisplacementImage>::GetGaugeLength(double subsetInSteps, unsigned int axis) const
{
  if (!this->GetInput() || axis >= ImageDimension)
  {
    om::Fail("The gauge length needs an input, and one of its axes.");
  }
  return (m_WindowSize - 1 + subsetInSteps) * this->GetInput()->GetSpacing()[axis];
}

template <typename TDisplacementImage>
void
StrainWindowImageFilter<TDisplacementImage>::VerifyPreconditions() const
{
  Superclass::VerifyPreconditions();
  if (m_WindowSize % 2 == 0 || m_WindowSize < 3 || m_WindowSize > 999)
  {
    om::Fail("The strain window must be an odd number of points from 3 to 999, not ", m_WindowSize, ".");
  }
}

template <typename TDisplacementImage>
void
StrainWindowImageFilter<TDisplacementImage>::VerifyInputInformation() const
{
  om::VerifySameGeometry<ImageDimension>(
    this->GetStatusImage(), "status image", *this->GetInput(), "displacement field");
}

template <typename TDisplacementImage>
void
StrainWindowImageFilter<TDisplacementImage>::GenerateData()
{
  this->AllocateOutputs();
  const TDisplacementImage & field = *this->GetInput();
  om::ComputeStrain({ ImageDimension,
                      om::SizeOf(field),
                      om::IndexToPhysical(field),
                      static_cast<int>(m_WindowSize),
                      m_Measure,
                      reinterpret_cast<const float *>(field.GetBufferPointer()),
                      this->GetStatusImage() ? this->GetStatusImage()->GetBufferPointer() : nullptr,
                      reinterpret_cast<float *>(this->GetOutput()->GetBufferPointer()),
                      reinterpret_cast<float *>(this->GetPrincipalImage()->GetBufferPointer()) },
                    om::ExecutionOf(this, om::Device::Get(om::Backend::Host)).threads,
                    om::ProgressOf(this));
}

template <typename TDisplacementImage>
void
StrainWindowImageFilter<TDisplacementImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "WindowSize: " << m_WindowSize << '\n' << indent << "Measure: " << m_Measure << '\n';
}
} // namespace itk

#endif
