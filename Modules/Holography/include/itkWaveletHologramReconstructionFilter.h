#ifndef itkWaveletHologramReconstructionFilter_h
#define itkWaveletHologramReconstructionFilter_h

#include "itkHologramStackFilter.h"

namespace itk
{
/** \class WaveletHologramReconstructionFilter
 * \brief Reconstructs an in-line hologram by convolving it with a windowed chirp for each depth.
 *
 * Opaque particles come out near 0 on a background of 1. The window follows the depth, so the chirp never aliases.
 * docs/holography.md has the formulas.
 *
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = Image<float, 3>>
class ITK_TEMPLATE_EXPORT WaveletHologramReconstructionFilter : public HologramStackFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(WaveletHologramReconstructionFilter);
  static_assert(std::is_same_v<typename TOutputImage::PixelType, float>, "The stack's pixels are float.");

  using Self = WaveletHologramReconstructionFilter;
  using Superclass = HologramStackFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(WaveletHologramReconstructionFilter);

  /** The window's value where the kernel ends, 0.01 by default. More gives sharper planes that ring more. */
  itkSetMacro(Epsilon, double);
  itkGetConstMacro(Epsilon, double);

protected:
  WaveletHologramReconstructionFilter() = default;
  ~WaveletHologramReconstructionFilter() override = default;

  om::StackEngine::Job
  DescribeJob() const override
  {
    om::StackEngine::Job job;
    job.optics = this->GetOptics(HologramEnums::Method::Wavelet);
    job.optics.epsilon = m_Epsilon;
    return job;
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Epsilon: " << m_Epsilon << '\n';
  }

private:
  double m_Epsilon{ om::Optics{}.epsilon };
};
} // namespace itk

#endif
