#ifndef StepPlan_h
#define StepPlan_h

#include "LineFft.h"
#include "kernels/Step.h"

namespace itk::om
{
/** How a line of any size is transformed in steps. The fields of a Step that depend on the other axis are left 0. */
struct StepPlan
{
  /** At most the first `outputs` results will be wanted. */
  StepPlan(int size, int outputs);

  int               length; ///< more than the size where that has a prime factor too large for a radix
  std::vector<Step> steps;
  Chirps            chirps;
};

Divisor
DivisorOf(unsigned int value);
} // namespace itk::om

#endif
