#ifndef Overlap_h
#define Overlap_h

#include <functional>

namespace itk::om
{
// A frame's way through a series: each stage returns the next.
using Writing = std::function<void()>;
using Computing = std::function<Writing(size_t lane)>;
using Reading = std::function<Computing(size_t frame)>;

/** Takes the frames from `first` to before `end` through their stages, which overlap, with few of them in memory.
 * Several are read at a time. Each of `lanes` threads computes one at a time, and a single lane has them in order. They
 * are written in order. The first exception ends it all. */
void
RunOverlapped(size_t first, size_t end, size_t lanes, const Reading & read);
} // namespace itk::om

#endif
