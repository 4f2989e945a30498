#ifndef Overlap_h
#define Overlap_h

#include <functional>

namespace itk::om
{
/** Frames come and go in every thread, and by default glibc's heap then grows with the series. With `recycle` their
 * memory is used again, which saves page faults that take longer than a GPU's work. Otherwise it goes back to the
 * system. */
void
PrepareHeapForFrames(bool recycle);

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
