#ifndef Chunks_h
#define Chunks_h

#include "Stream.h"

namespace itk::om
{
/** Splits `count` pixels among the groups of a launch. */
struct Chunks
{
  Chunks(const Stream & stream, size_t count)
  {
    const bool   isCpu = stream.GetDevice().GetProperties().isCpu;
    const size_t limit = isCpu ? stream.GetThreads() : 6 * stream.GetDevice().GetProperties().units;

    const size_t step = isCpu ? 1 << 15 : 1 << 12;
    mostGroups = int(std::min(limit, DivideUp(count, step)));
    size = int(step * DivideUp(std::min<size_t>(count, 1 << 30), mostGroups * step));
    groups = int(DivideUp<size_t>(count, size));
  }

  int size; ///< a multiple of 16
  int groups;
  int mostGroups; ///< for this many pixels or fewer
};
} // namespace itk::om

#endif
