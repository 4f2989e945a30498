#ifndef itkHologramParticleFilter_hxx
#define itkHologramParticleFilter_hxx

namespace itk
{
template <typename TInputImage, typename TOutputImage>
HologramParticleFilter<TInputImage, TOutputImage>::HologramParticleFilter()
{
  this->SetNumberOfRequiredOutputs(2);
  this->SetNthOutput(1, TOutputImage::New());
}

template <typename TInputImage, typename TOutputImage>
void
HologramParticleFilter<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  m_Path = { this->GetLayers(), this->GetRefractiveIndex(), m_SourceDistance };
  m_Job = { this->GetOptics(m_Method), m_Path.Apparent(this->GetDepthRange()), m_Sensitivity };
  m_Job.optics.mostEpsilon = 0.15; // sharper planes; above this the kernel's end rings
  om::ParticleEngine::Verify(m_Job);
  Superclass::GenerateOutputInformation();
  if (!m_GenerateImages)
  {
    this->GetFocusImage()->SetLargestPossibleRegion({});
    this->GetDepthMap()->SetLargestPossibleRegion({});
  }
}

template <typename TInputImage, typename TOutputImage>
void
HologramParticleFilter<TInputImage, TOutputImage>::EnlargeOutputRequestedRegion(DataObject * output)
{
  output->SetRequestedRegionToLargestPossibleRegion();
}

template <typename TInputImage, typename TOutputImage>
void
HologramParticleFilter<TInputImage, TOutputImage>::GenerateDataOn(om::Device & device)
{
  m_Result = {};
  // The depth map is always on the host: Update() would download only the primary output.
  const om::ParticleEngine::Images images{ om::OutputPixels(this->GetFocusImage(), device),
                                           om::OutputPixels(this->GetDepthMap(), om::Device::Get(om::Backend::Host)) };
  m_Result = m_Engine.Run(om::ExecutionOf(this, device),
                          m_Job,
                          this->GetHologramInput(device),
                          m_GenerateImages ? &images : nullptr,
                          om::ProgressOf(this));
  this->PlaceResults();
}

template <typename TInputImage, typename TOutputImage>
void
HologramParticleFilter<TInputImage, TOutputImage>::PlaceResults()
{
  const TInputImage * hologram = this->GetInput();
  const auto          region = hologram->GetLargestPossibleRegion();
  for (HologramParticle & particle : m_Result.particles)
  {
    particle.Position[2] = m_Path.TrueDepth(particle.Position[2]);
    const double               shrink = 1 / m_Path.Magnification(particle.Position[2]);
    ContinuousIndex<double, 2> index;
    for (unsigned int axis = 0; axis < 2; ++axis)
    {
      index[axis] =
        region.GetIndex(axis) + shrink * particle.Index[axis] + (1 - shrink) * (region.GetSize(axis) - 1.0) / 2;
      particle.Index[axis] += region.GetIndex(axis);
    }
    const auto point = hologram->template TransformContinuousIndexToPhysicalPoint<double>(index);
    std::copy(point.begin(), point.end(), particle.Position.begin());
    for (double * length : { &particle.Diameter, &particle.MajorAxis, &particle.MinorAxis })
    {
      *length *= shrink;
    }
  }

  const std::array magnifications{ m_Path.Magnification(this->GetMinimumDepth()),
                                   m_Path.Magnification(this->GetMaximumDepth()) };
  for (unsigned int i = 0; i < 4; ++i)
  {
    m_SampleVolume[i] = region.GetSize(i % 2) * hologram->GetSpacing()[i % 2] / magnifications[i / 2];
  }
  m_SampleVolume.back() = this->GetMaximumDepth() - this->GetMinimumDepth();
  m_Result.smallestDiameter /= magnifications[0];
  m_Result.smallestResolved /= magnifications[1];
  if (m_SourceDistance != 0 || !this->GetLayers().empty())
  {
    float * depths = this->GetDepthMap()->GetBufferPointer();
    std::transform(depths,
                   depths + this->GetDepthMap()->GetBufferedRegion().GetNumberOfPixels(),
                   depths,
                   [&](float depth) { return m_Path.TrueDepth(depth); });
  }
}

template <typename TInputImage, typename TOutputImage>
void
HologramParticleFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Method: " << m_Method << '\n';
  os << indent << "Sensitivity: " << m_Sensitivity << '\n';
  os << indent << "SourceDistance: " << m_SourceDistance << '\n';
  os << indent << "GenerateImages: " << m_GenerateImages << '\n';
}
} // namespace itk

#endif
