#ifndef Comparer_h
#define Comparer_h

#include "Refiner.h"
#include "Searcher.h"

namespace itk::om
{
/** The stages that keep device memory between runs. */
struct Tools
{
  explicit Tools(Device & device)
    : bench(device)
  {
  }

  Bench    bench;
  Searcher searcher{ bench };
  Refiner  refiner{ bench };
};

/** Two frames, and the means to compare them. */
struct Comparer
{
  Tools &           tools;
  const Reference & reference;
  const Target &    target;
};
} // namespace itk::om

#endif
