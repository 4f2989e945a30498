#ifndef itkParticleSizeDistribution_h
#define itkParticleSizeDistribution_h

#include "itkHologramParticle.h"
#include "itkObject.h"
#include "itkObjectFactory.h"

#include <map>

namespace itk
{
/** \class ParticleSizeDistribution
 * \brief The sizes and the concentration of the particles in any number of frames, in constant memory.
 *
 * Only particles that are Ok count. The frame cuts large ones more often, so each has the weight of the sampled volume
 * over the part of it where such a particle lies whole. Diameters are NaN while there is no particle.
 *
 * \ingroup OpticalMetrology
 */
class OpticalMetrology_EXPORT ParticleSizeDistribution : public Object
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ParticleSizeDistribution);

  using Self = ParticleSizeDistribution;
  using Superclass = Object;
  using Pointer = SmartPointer<Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ParticleSizeDistribution);

  /** Takes three results of a HologramParticleFilter: its particles, sample volume and smallest measurable diameter. */
  void
  AddFrame(const std::vector<HologramParticle> & particles,
           const HologramSampleVolume &          volume,
           double                                smallestDiameter);

  /** The diameter below which this fraction of the particles lies, to 0.1%: 0.5 gives the D50 by number. */
  double
  GetDiameterByNumber(double fraction) const;

  /** The same for this fraction of their volume. */
  double
  GetDiameterByVolume(double fraction) const;

  /** D32: the particles' volume over their surface, times 6. */
  double
  GetSauterDiameter() const;

  /** Particles in a unit of volume. It is too low by those that were missed or flagged as overlapping. */
  double
  GetConcentration() const;

  /** Of all frames together. */
  itkGetConstMacro(SampledVolume, double);

  itkGetConstMacro(NumberOfParticles, SizeValueType);

  /** The largest of the frames' smallest measurable diameters. */
  itkGetConstMacro(DetectionLimit, double);

  /** Whether over 5% of the particles are unresolved or below 1.5 times the limit. Smaller ones are then likely to be
   * missing, and the diameters by number too large. */
  bool
  IsCutByDetectionLimit() const;

  /** The fraction of the particles, by number and by volume, with diameters from `least` to below `most`. */
  std::array<double, 2>
  GetFractionsBetween(double least, double most) const;

protected:
  ParticleSizeDistribution() = default;
  ~ParticleSizeDistribution() override = default;

private:
  /** The weighted sums of the diameter's powers from 0 to 3. */
  using Moments = std::array<double, 4>;

  double
  DiameterAt(double fraction, int power) const;

  std::map<int, Moments> m_Bins; ///< by the logarithm of the diameter
  Moments                m_Total{};
  double                 m_SampledVolume{ 0 };
  double                 m_DetectionLimit{ 0 };
  SizeValueType          m_NumberOfParticles{ 0 };
  SizeValueType          m_Unresolved{ 0 };
};
} // namespace itk

#endif
