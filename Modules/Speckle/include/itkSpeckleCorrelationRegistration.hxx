#ifndef itkSpeckleCorrelationRegistration_hxx
#define itkSpeckleCorrelationRegistration_hxx

#include "omGridGeometry.h"

#include <utility>

namespace itk
{
template <typename TFixedImage, typename TMovingImage>
SpeckleCorrelationRegistration<TFixedImage, TMovingImage>::SpeckleCorrelationRegistration()
{
  this->SetPrimaryInputName("FixedImage");
  this->AddRequiredInputName("MovingImage", 1);
  this->AddOptionalInputName("Mask", 2);
  this->SetNumberOfRequiredOutputs(4);
  for (unsigned int index = 1; index < 4; ++index)
  {
    this->SetNthOutput(index, Self::MakeOutput(index));
  }
}

template <typename TFixedImage, typename TMovingImage>
DataObject::Pointer
SpeckleCorrelationRegistration<TFixedImage, TMovingImage>::MakeOutput(
  ProcessObject::DataObjectPointerArraySizeType index)
{
  if (index == 0)
  {
    return Superclass::MakeOutput(index);
  }
  return index == 3 ? DataObject::Pointer(StatusImageType::New()) : DataObject::Pointer(RealImageType::New());
}

template <typename TFixedImage, typename TMovingImage>
void
SpeckleCorrelationRegistration<TFixedImage, TMovingImage>::VerifyInputInformation() const
{
  om::VerifySameGeometry<ImageDimension>(this->GetMovingImage(), "moving image", *this->GetFixedImage(), "fixed image");
  om::VerifySameGeometry<ImageDimension>(this->GetMask(), "mask", *this->GetFixedImage(), "fixed image");
}

template <typename TFixedImage, typename TMovingImage>
void
SpeckleCorrelationRegistration<TFixedImage, TMovingImage>::DescribeJob()
{
  const TFixedImage & fixed = *this->GetFixedImage();
  m_Job.dimension = ImageDimension;
  m_Job.size = om::SizeOf(fixed);
  m_Job.toPhysical = om::IndexToPhysical(fixed);
  om::SpeckleEngine::Verify(m_Job);

  std::array<long long, 3> start{};
  std::copy_n(fixed.GetLargestPossibleRegion().GetIndex().begin(), ImageDimension, start.begin());
  m_Job.points.assign(m_Points.size(), {});
  for (size_t i = 0; i < m_Points.size(); ++i)
  {
    const auto index = fixed.template TransformPhysicalPointToContinuousIndex<double>(m_Points[i]);
    for (unsigned int axis = 0; axis < ImageDimension; ++axis)
    {
      m_Job.points[i][axis] = index[axis] - start[axis];
    }
  }
  m_Job.grid = m_Points.empty() ? om::SpeckleEngine::LayGrid(m_Job, start)
                                : om::SpeckleGrid{ {}, { static_cast<int>(m_Points.size()), 1, 1 } };
}

template <typename TFixedImage, typename TMovingImage>
void
SpeckleCorrelationRegistration<TFixedImage, TMovingImage>::GenerateOutputInformation()
{
  this->DescribeJob();
  const TFixedImage &  fixed = *this->GetFixedImage();
  auto                 first = fixed.GetLargestPossibleRegion().GetIndex();
  Size<ImageDimension> size{};
  for (unsigned int axis = 0; axis < ImageDimension; ++axis)
  {
    first[axis] += m_Job.grid.first[axis];
    size[axis] = m_Job.grid.count[axis];
  }
  const auto grid = ImageBase<ImageDimension>::New();
  grid->SetLargestPossibleRegion(size);
  if (m_Points.empty())
  {
    grid->SetOrigin(fixed.template TransformIndexToPhysicalPoint<double>(first));
    grid->SetSpacing(fixed.GetSpacing() * double(m_Job.grid.step));
    grid->SetDirection(fixed.GetDirection());
  }
  for (const auto & output : this->GetOutputs())
  {
    output->CopyInformation(grid);
    output->SetRequestedRegionToLargestPossibleRegion();
  }
}

template <typename TFixedImage, typename TMovingImage>
void
SpeckleCorrelationRegistration<TFixedImage, TMovingImage>::GenerateDataOn(om::Device & device)
{
  m_Transform = nullptr;
  this->AllocateOutputs();
  const MaskImageType * mask = this->GetMask();
  const std::array      times{ this->GetFixedImage()->GetMTime(), mask ? mask->GetMTime() : 0 };
  m_Summary = m_Engine.Run(om::ExecutionOf(this, device),
                           m_Job,
                           { om::TypedInput(this->GetFixedImage(), device),
                             om::TypedInput(this->GetMovingImage(), device),
                             mask ? mask->GetBufferPointer() : nullptr,
                             m_Job.settings.series && times == m_SeriesInputs,
                             m_Saved },
                           { this->GetDisplacementImage()->GetBufferPointer()->GetDataPointer(),
                             this->GetCorrelationImage()->GetBufferPointer(),
                             this->GetUncertaintyImage()->GetBufferPointer(),
                             this->GetStatusImage()->GetBufferPointer() },
                           om::ProgressOf(this));
  m_SeriesInputs = times;
  m_Saved = {};
}

template <typename TFixedImage, typename TMovingImage>
auto
SpeckleCorrelationRegistration<TFixedImage, TMovingImage>::GetTransform() -> TransformType *
{
  if (!m_Points.empty())
  {
    om::Fail("A transform needs a grid, not a list of points.");
  }
  this->Update();
  if (!m_Transform)
  {
    // Beyond its field the transform would not displace at all.
    const int                     margin = 2 + static_cast<int>(this->GetSubsetSize() / 2 / this->GetStep());
    const DisplacementImageType * measured = this->GetDisplacementImage();
    auto                          region = measured->GetLargestPossibleRegion();
    region.PadByRadius(margin);
    const auto field = TransformType::DisplacementFieldType::New();
    field->CopyInformation(measured);
    field->SetOrigin(measured->template TransformIndexToPhysicalPoint<double>(region.GetIndex()));
    field->SetRegions(region.GetSize());
    field->Allocate();
    om::FillField(measured->GetBufferPointer()->GetDataPointer(),
                  ImageDimension,
                  m_Job.grid.count,
                  margin,
                  field->GetBufferPointer()->GetDataPointer());
    m_Transform = TransformType::New();
    m_Transform->SetDisplacementField(field);
  }
  return m_Transform;
}

template <typename TFixedImage, typename TMovingImage>
void
SpeckleCorrelationRegistration<TFixedImage, TMovingImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  const auto print = [&](const char * name, const auto & value) { os << indent << name << ": " << value << '\n'; };
  print("SubsetSize", this->GetSubsetSize());
  print("Step", this->GetStep());
  print("Order", this->GetOrder());
  print("Points", m_Points.size());
  print("Search", this->GetSearch());
  print("SearchRadius", this->GetSearchRadius());
  print("Subpixel", this->GetSubpixel());
  print("MinimumCorrelation", this->GetMinimumCorrelation());
  print("PeakThreshold", this->GetPeakThreshold());
  print("ClimberSpacing", this->GetClimberSpacing());
  print("PopulationSize", this->GetPopulationSize());
  print("NumberOfGenerations", this->GetNumberOfGenerations());
  print("CrossoverProbability", this->GetCrossoverProbability());
  print("MutationProbability", this->GetMutationProbability());
  print("EliteSize", this->GetEliteSize());
  print("Seed", this->GetSeed());
  print("Series", this->GetSeries());
  print("RenewalCorrelation", this->GetRenewalCorrelation());
}
} // namespace itk

#endif
