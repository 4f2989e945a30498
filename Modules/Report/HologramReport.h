#ifndef HologramReport_h
#define HologramReport_h

#include "itkImage.h"
#include "itkParticleSizeDistribution.h"

namespace itk::om
{
/** Lengths are millimetres. */
struct HologramReport
{
  std::string                      name;
  std::string                      settings;
  size_t                           frames;
  size_t                           skipped;
  const ParticleSizeDistribution & sizes;
  const Image<float, 2> &          focusImage; ///< this and the particles are of the frame `shown`
  std::vector<HologramParticle>    particles;
  std::string                      shown;
  std::array<double, 2>            depths;
};

void
WriteReport(const HologramReport & report, std::ostream & out);
} // namespace itk::om

#endif
