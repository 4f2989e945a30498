#include "itkParticleSizeDistribution.h"

#include "omError.h"

namespace itk
{
namespace
{
int
BinOf(double diameter)
{
  return static_cast<int>(std::floor(1000 * std::log(std::clamp(diameter, 1e-300, 1e300))));
}

/** Where the centre of a particle of this size keeps it whole. Simpson's rule is exact for a frustum. */
double
RoomFor(double diameter, const HologramSampleVolume & volume)
{
  const auto [nearWidth, nearHeight, farWidth, farHeight, depth] = volume;
  const auto area = [&](double width, double height)
  { return std::max(width - diameter, 0.0) * std::max(height - diameter, 0.0); };
  return depth *
         (area(nearWidth, nearHeight) + 4 * area((nearWidth + farWidth) / 2, (nearHeight + farHeight) / 2) +
          area(farWidth, farHeight)) /
         6;
}
} // namespace

void
ParticleSizeDistribution::AddFrame(const std::vector<HologramParticle> & particles,
                                   const HologramSampleVolume &          volume,
                                   double                                smallestDiameter)
{
  HologramSampleVolume section = volume; // a single plane has no volume, but the same weights
  section.back() = 1;
  const double whole = RoomFor(0, section);
  if (!(whole > 0 && volume.back() >= 0))
  {
    om::Fail("The sample volume must have a positive width and height, and a depth.");
  }
  m_SampledVolume += RoomFor(0, volume);
  m_DetectionLimit = std::max(m_DetectionLimit, smallestDiameter);
  for (const HologramParticle & particle : particles)
  {
    m_Unresolved += particle.Status == HologramEnums::Status::Unresolved;
    const double room = RoomFor(particle.Diameter, section);
    if (particle.Status != HologramEnums::Status::Ok || !(particle.Diameter > 0 && room > 0))
    {
      continue;
    }
    ++m_NumberOfParticles;
    Moments & bin = m_Bins[BinOf(particle.Diameter)];
    for (int power = 0; power < 4; ++power)
    {
      const double term = whole / room * std::pow(particle.Diameter, power);
      bin[power] += term;
      m_Total[power] += term;
    }
  }
  this->Modified();
}

double
ParticleSizeDistribution::DiameterAt(double fraction, int power) const
{
  if (!(fraction >= 0 && fraction <= 1))
  {
    om::Fail("The fraction must be from 0 to 1, not ", fraction, ".");
  }
  double below = 0;
  double diameter = NAN;
  for (const auto & [bin, moments] : m_Bins)
  {
    diameter = moments[1] / moments[0];
    below += moments[power];
    if (below >= fraction * m_Total[power])
    {
      break;
    }
  }
  return diameter;
}

double
ParticleSizeDistribution::GetDiameterByNumber(double fraction) const
{
  return this->DiameterAt(fraction, 0);
}

double
ParticleSizeDistribution::GetDiameterByVolume(double fraction) const
{
  return this->DiameterAt(fraction, 3);
}

double
ParticleSizeDistribution::GetSauterDiameter() const
{
  return m_Bins.empty() ? NAN : m_Total[3] / m_Total[2];
}

double
ParticleSizeDistribution::GetConcentration() const
{
  return m_SampledVolume > 0 ? m_Total[0] / m_SampledVolume : NAN;
}

std::array<double, 2>
ParticleSizeDistribution::GetFractionsBetween(double least, double most) const
{
  std::array<double, 2> fractions{};
  for (auto bin = m_Bins.lower_bound(BinOf(least)); bin != m_Bins.end() && bin->first < BinOf(most); ++bin)
  {
    fractions[0] += bin->second[0] / m_Total[0];
    fractions[1] += bin->second[3] / m_Total[3];
  }
  return fractions;
}

bool
ParticleSizeDistribution::IsCutByDetectionLimit() const
{
  const double close = this->GetFractionsBetween(0, 1.5 * m_DetectionLimit)[0] * m_Total[0];
  return close + double(m_Unresolved) > 0.05 * (m_Total[0] + double(m_Unresolved));
}
} // namespace itk
