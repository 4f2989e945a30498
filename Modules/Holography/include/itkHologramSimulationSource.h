#ifndef itkHologramSimulationSource_h
#define itkHologramSimulationSource_h

#include "itkImageSource.h"
#include "omImageAccess.h"

#include <array>

namespace itk
{
/** \struct HologramDisc
 * \brief An opaque disc facing the sensor. X and Y are measured from the first pixel's centre.
 * \ingroup OpticalMetrology
 */
struct HologramDisc
{
  double X{};
  double Y{};
  double Depth{};
  double Diameter{};
};

/** \class HologramSimulationSource
 * \brief Simulates the in-line hologram of opaque discs, on a background of 1.
 *
 * Each disc's field is Lommel's paraxial integral, scattered once, and a pixel is the mean intensity at 4 x 4 points.
 * No FFT is involved, so the result shares no error with a reconstruction. Lengths are in the unit of the spacing.
 *
 * \ingroup OpticalMetrology
 */
class OpticalMetrology_EXPORT HologramSimulationSource : public ImageSource<Image<float, 2>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HologramSimulationSource);

  using Self = HologramSimulationSource;
  using Superclass = ImageSource<Image<float, 2>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using SizeType = OutputImageType::SizeType;
  using SpacingType = OutputImageType::SpacingType;
  using DiscContainer = std::vector<HologramDisc>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(HologramSimulationSource);

  itkSetMacro(Size, SizeType);
  itkGetConstReferenceMacro(Size, SizeType);

  itkSetMacro(Spacing, SpacingType);
  itkGetConstReferenceMacro(Spacing, SpacingType);

  /** In vacuum. */
  itkSetMacro(Wavelength, double);
  itkGetConstMacro(Wavelength, double);

  itkSetMacro(RefractiveIndex, double);
  itkGetConstMacro(RefractiveIndex, double);

  /** The standard deviation of added Gaussian noise. The default is 0. */
  itkSetMacro(Noise, double);
  itkGetConstMacro(Noise, double);

  /** For the noise and for ScatterDiscs(). */
  itkSetMacro(Seed, uint32_t);
  itkGetConstMacro(Seed, uint32_t);

  void
  SetDiscs(const DiscContainer & discs);

  const DiscContainer &
  GetDiscs() const
  {
    return m_Discs;
  }

  /** Sets discs drawn uniformly from the frame, as set now, and from the two ranges. */
  void
  ScatterDiscs(unsigned int count, const std::array<double, 2> & depths, const std::array<double, 2> & diameters);

protected:
  HologramSimulationSource() = default;
  ~HologramSimulationSource() override = default;

  void
  GenerateOutputInformation() override;

  void
  EnlargeOutputRequestedRegion(DataObject * output) override;

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  SizeType      m_Size{ { 1024, 1024 } };
  SpacingType   m_Spacing{ MakeFilled<SpacingType>(1.0) };
  double        m_Wavelength{ 0 };
  double        m_RefractiveIndex{ 1 };
  double        m_Noise{ 0 };
  uint32_t      m_Seed{ 0 };
  DiscContainer m_Discs;
};
} // namespace itk

#endif
