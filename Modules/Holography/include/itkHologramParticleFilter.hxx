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
  m_Job = { this->GetOptics(m_Method), this->GetDepthRange(), m_Sensitivity };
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

  const TInputImage * hologram = this->GetInput();
  for (HologramParticle & particle : m_Result.particles)
  {
    particle.Index[0] += hologram->GetLargestPossibleRegion().GetIndex(0);
    particle.Index[1] += hologram->GetLargestPossibleRegion().GetIndex(1);
    const auto point = hologram->template TransformContinuousIndexToPhysicalPoint<double>(particle.Index);
    particle.Position[0] = point[0];
    particle.Position[1] = point[1];
  }
}

template <typename TInputImage, typename TOutputImage>
void
HologramParticleFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Method: " << m_Method << '\n';
  os << indent << "Sensitivity: " << m_Sensitivity << '\n';
  os << indent << "GenerateImages: " << m_GenerateImages << '\n';
}
} // namespace itk

#endif
