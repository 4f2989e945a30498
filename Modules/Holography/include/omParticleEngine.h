#ifndef omParticleEngine_h
#define omParticleEngine_h

#include "itkHologramParticle.h"
#include "omHologramOptics.h"
#include "omImageAccess.h"

namespace itk::om
{
/** Finds and measures particles in a window of planes that moves through the depth range. */
class OpticalMetrology_EXPORT ParticleEngine
{
public:
  struct Job
  {
    Optics     optics;
    DepthRange range;
    double     sensitivity = 1;
  };

  struct Images
  {
    Pixels focus;
    Pixels depth;
  };

  struct Result
  {
    std::vector<HologramParticle> particles; ///< with Index counted from 0, and of Position only the depth
    double                        smallestDiameter = 0;
    unsigned int                  planes = 0;
    double                        smallestResolved = 0;
  };

  ParticleEngine();
  ~ParticleEngine();

  static void
  Verify(const Job & job);

  /** `images` may be null. */
  Result
  Run(const Execution &     execution,
      const Job &           job,
      const HologramInput & input,
      const Images *        images,
      const Progress &      progress);

private:
  class State;
  std::vector<std::unique_ptr<State>> m_States; ///< for each device
};
} // namespace itk::om

#endif
