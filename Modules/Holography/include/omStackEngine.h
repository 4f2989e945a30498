#ifndef omStackEngine_h
#define omStackEngine_h

#include "itkImageRegion.h"
#include "omHologramOptics.h"
#include "omImageAccess.h"

namespace itk::om
{
enum class StackValue
{
  Real,
  Amplitude,
  Phase,
  Complex
};

/** Reconstructs a region of a stack. It keeps its tables and buffers for the next hologram. */
class OpticalMetrology_EXPORT StackEngine
{
public:
  struct Job
  {
    Optics              optics;
    std::vector<double> depths;
    StackValue          value = StackValue::Real;
    ImageRegion<3>      region; ///< counted from the first pixel of the first plane
  };

  StackEngine();
  ~StackEngine();

  void
  Run(const Execution &     execution,
      const Job &           job,
      const HologramInput & input,
      const Pixels &        output,
      const Progress &      progress);

private:
  struct State;
  std::vector<std::unique_ptr<State>> m_States; ///< for each device
};
} // namespace itk::om

#endif
