#ifndef HostBytes_h
#define HostBytes_h

// The host's schedules for 8-bit pixels, which the kernels call in place of a GPU's.
#include "kernels/Levels.h"

#include <array>

namespace itk::om
{
/** Counts into several histograms in turn, so that equal neighbours do not wait for each other's stores. */
class ByteCounter
{
public:
  void
  Count(const unsigned char * bytes, int count);

  /** Byte b goes to counts[b ^ flip]. */
  void
  AddTo(unsigned * counts, int flip) const;

private:
  // The padding keeps equal bytes from addresses that the processor confuses.
  std::array<std::array<unsigned, Bins + 4>, 8> m_Counts{};
};

void
LookUpBytes(const unsigned char * input, int count, const unsigned char * table, unsigned char * output);
} // namespace itk::om

#endif
