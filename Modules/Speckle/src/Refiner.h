#ifndef Refiner_h
#define Refiner_h

#include "Bench.h"

namespace itk::om
{
/** Runs kernels/Refine.h. */
class Refiner
{
public:
  explicit Refiner(Bench & bench)
    : m_Bench(bench)
  {
  }

  struct Request
  {
    const Reference &           reference;
    const Target &              target;
    const std::vector<Plan> &   plans;
    size_t                      count;
    std::function<Site(size_t)> siteOf; ///< called from several threads
    std::array<float, 2>        progress{};
  };

  /** `details` may be null. */
  void
  Run(const Request & request, Measurement * measurements, Detail * details);

private:
  Bench &           m_Bench;
  std::vector<Site> m_Batch;
  Buffer            m_Sites;
  Buffer            m_Plans;
  Buffer            m_Flags;
  Buffer            m_Measurements;
  Buffer            m_Details;
};
} // namespace itk::om

#endif
