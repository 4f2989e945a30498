#ifndef itkHologramParticleFilter_h
#define itkHologramParticleFilter_h

#include "itkHologramFilter.h"
#include "omParticleEngine.h"

namespace itk
{
/** \class HologramParticleFilter
 * \brief Measures the position and size of dark particles from an in-line hologram, without holding the stack.
 *
 * A particle's depth is where its edge is steepest, and its outline lies halfway between its interior and its surround.
 * The planes and thresholds follow from the optics and the noise. The primary output is the extended-focus image.
 * docs/particles.md has the method and its limits.
 *
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = Image<float, 2>>
class ITK_TEMPLATE_EXPORT HologramParticleFilter : public HologramFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HologramParticleFilter);
  static_assert(std::is_base_of_v<Image<float, 2>, TOutputImage>, "The output images are 2D and float.");

  using Self = HologramParticleFilter;
  using Superclass = HologramFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using MethodEnum = HologramEnums::Method;
  using ParticleContainer = std::vector<HologramParticle>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(HologramParticleFilter);

  /** The default is Wavelet. AngularSpectrum is for steep angles, as under a microscope. */
  itkSetEnumMacro(Method, MethodEnum);
  itkGetEnumMacro(Method, MethodEnum);

  /** Divides the detection thresholds: above the default of 1, fewer particles are missed and more are false. */
  itkSetMacro(Sensitivity, double);
  itkGetConstMacro(Sensitivity, double);

  /** Of a point source from the sensor, on the axis through its centre. Positions, sizes and the depth map are
   * corrected for the magnification. The default, 0, is a collimated beam. */
  itkSetMacro(SourceDistance, double);
  itkGetConstMacro(SourceDistance, double);

  /** On by default. Off leaves both output images empty and takes about half the time. */
  itkSetMacro(GenerateImages, bool);
  itkGetConstMacro(GenerateImages, bool);
  itkBooleanMacro(GenerateImages);

  /** In the order of their rows in the image. */
  const ParticleContainer &
  GetParticles() const
  {
    return m_Result.particles;
  }

  /** The smallest opaque disc that passes the thresholds, at this hologram's noise and at every depth of the range. */
  double
  GetSmallestDetectableDiameter() const
  {
    return m_Result.smallestDiameter;
  }

  /** The same, or the width of the blur if that is more: a smaller particle may be found, but has no size. */
  double
  GetSmallestMeasurableDiameter() const
  {
    return std::max(m_Result.smallestDiameter, m_Result.smallestResolved);
  }

  /** What the last update searched. */
  itkGetConstReferenceMacro(SampleVolume, HologramSampleVolume);

  /** How many planes the last update searched. */
  unsigned int
  GetNumberOfPlanesSearched() const
  {
    return m_Result.planes;
  }

  /** Each pixel from the plane of the particle there, or else from the plane where its neighbourhood is sharpest. */
  TOutputImage *
  GetFocusImage()
  {
    return this->GetOutput(0);
  }

  /** The depth of the particle at each pixel; NaN where there is none. */
  TOutputImage *
  GetDepthMap()
  {
    return this->GetOutput(1);
  }

protected:
  HologramParticleFilter();
  ~HologramParticleFilter() override = default;

  void
  GenerateOutputInformation() override;

  void
  EnlargeOutputRequestedRegion(DataObject * output) override;

  void
  GenerateDataOn(om::Device & device) override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  /** From the apparent particles in pixels to the true ones in physical space. */
  void
  PlaceResults();

  double                     m_SourceDistance{ 0 };
  om::LightPath              m_Path;
  HologramSampleVolume       m_SampleVolume{};
  MethodEnum                 m_Method{ MethodEnum::Wavelet };
  double                     m_Sensitivity{ 1 };
  bool                       m_GenerateImages{ true };
  om::ParticleEngine::Job    m_Job;
  om::ParticleEngine::Result m_Result;
  om::ParticleEngine         m_Engine;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkHologramParticleFilter.hxx"
#endif

#endif
