#ifndef Comparer_h
#define Comparer_h

#include "Refiner.h"
#include "Searcher.h"

#include <list>

namespace itk::om
{
/** The stages that keep device memory between runs. */
class Tools
{
public:
  explicit Tools(Device & device)
    : bench(device)
  {
  }

  void
  Set(const Execution & execution, const SpeckleEngine::Job & job, const Progress & progress);

  /** Splits the sites among the execution's devices. */
  void
  RefineOnAll(const Refiner::Request & request, Measurement * measurements);

  Bench    bench;
  Searcher searcher{ bench };
  Refiner  refiner{ bench };

private:
  /** Another device, with its copies of the frames. */
  struct Helper
  {
    explicit Helper(Device & device)
      : bench(device)
    {
    }

    Bench     bench;
    Refiner   refiner{ bench };
    Reference reference;
    Target    target;
  };

  /** Copies a buffer, if it has memory, to all helpers. `place` gives a helper's own. */
  void
  Share(const Buffer & buffer, const std::function<Buffer &(Helper &)> & place);

  std::list<Helper> m_Helpers;
  std::vector<char> m_Staging;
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
