#ifndef itkHologramStackFilter_hxx
#define itkHologramStackFilter_hxx

namespace itk
{
template <typename TInputImage, typename TOutputImage>
void
HologramStackFilter<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  m_Job = this->DescribeJob();
  const om::LightPath  path(this->GetLayers(), this->GetRefractiveIndex(), 0);
  const om::DepthRange range = path.Apparent(this->GetDepthRange());
  om::VerifyOptics(m_Job.optics, range, m_Job.value == om::StackValue::Real);
  m_Job.depths = range.EvenDepths(m_Job.optics);

  const TInputImage *                  hologram = this->GetInput();
  typename TOutputImage::RegionType    region;
  typename TOutputImage::SpacingType   spacing;
  typename TOutputImage::PointType     origin;
  typename TOutputImage::DirectionType direction;
  direction.SetIdentity();
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    region.SetIndex(axis, hologram->GetLargestPossibleRegion().GetIndex(axis));
    region.SetSize(axis, hologram->GetLargestPossibleRegion().GetSize(axis));
    spacing[axis] = hologram->GetSpacing()[axis];
    origin[axis] = hologram->GetOrigin()[axis];
    direction[axis][0] = hologram->GetDirection()[axis][0];
    direction[axis][1] = hologram->GetDirection()[axis][1];
  }
  const std::vector<double> & depths = m_Job.depths;
  region.SetSize(2, depths.size());
  spacing[2] = depths.size() > 1 ? (depths.back() - depths.front()) / static_cast<double>(depths.size() - 1) : 1.0;
  origin[2] = path.TrueDepth(depths.front());

  TOutputImage * stack = this->GetOutput();
  stack->SetLargestPossibleRegion(region);
  stack->SetSpacing(spacing);
  stack->SetOrigin(origin);
  stack->SetDirection(direction);
}

template <typename TInputImage, typename TOutputImage>
void
HologramStackFilter<TInputImage, TOutputImage>::GenerateDataOn(om::Device & device)
{
  TOutputImage * stack = this->GetOutput();
  m_Job.region = om::RegionWithin(stack->GetRequestedRegion(), stack->GetLargestPossibleRegion());
  m_Engine.Run(om::ExecutionOf(this, device),
               m_Job,
               this->GetHologramInput(device),
               om::OutputPixels(stack, device),
               om::ProgressOf(this));
}
} // namespace itk

#endif
