#ifndef Slices_h
#define Slices_h

#include "Stream.h"
#include "itkSize.h"

#include <array>
#include <functional>

namespace itk::om
{
/** A buffer, and the index in it at which the image's first element would lie. For a slice that is negative. */
struct View
{
  Buffer buffer;
  Int64  origin = 0;
};

/** A stream with room for the slices that cross to and from its device. Lanes are pooled, so even a new filter finds
 * streams and pinned memory ready. */
class Lane
{
public:
  using Borrowed = std::unique_ptr<Lane, void (*)(Lane *)>;

  /** It goes back to the pool when it is dropped, so finish its work first. */
  static Borrowed
  Borrow(Device & device, int threads);

  Stream &
  GetStream() const
  {
    return *m_Stream;
  }

  /** Makes the elements `first` to `end` readable on the device. Each input of a kernel takes its own `slot`. */
  View
  Read(int slot, const Pixels & pixels, size_t elementBytes, size_t first, size_t end);

  /** Lets write(view) make the elements `first` to `end`, and downloads them if they belong on the host. */
  void
  Write(const Pixels &                            pixels,
        size_t                                    elementBytes,
        size_t                                    first,
        size_t                                    end,
        const std::function<void(const View &)> & write);

  /** Memory for an engine's tables, kept with the lane. Its contents are undefined. */
  Buffer &
  Scratch(int slot, size_t bytes = 0);

private:
  explicit Lane(Device & device)
    : m_Stream(device.CreateStream())
  {
  }

  std::array<Buffer, 2>   m_Inputs;
  Buffer                  m_Output;
  std::array<Buffer, 5>   m_Scratch;
  std::unique_ptr<Stream> m_Stream;
};

/** Splits work on an image into slices of whole layers: rows, planes or single pixels.
 *
 * Where pixels cross the bus, several host threads each take slices through a lane of their own, so that copying,
 * both transfers and the kernels overlap, and the device never needs room for more than a few slices. */
class Slicer
{
public:
  Slicer(const Execution & execution, Progress progress);

  /** For the work between sweeps. */
  Lane &
  Main() const
  {
    return *m_Main;
  }

  Device &
  GetDevice() const
  {
    return m_Main->GetStream().GetDevice();
  }

  /** Whether these pixels have to cross the bus. */
  bool
  Crosses(const Pixels & pixels) const
  {
    return pixels.host && !this->GetDevice().IsHost();
  }

  /** The pixels on the device if it has room to spare, so that several sweeps need one upload; otherwise as they are.
   */
  Pixels
  Resident(const Pixels & pixels, size_t bytes, Buffer & storage);

  struct Extent
  {
    size_t layers;
    size_t layerPixels;
    size_t crossingBytes; ///< the most for one pixel in either direction; 0 if nothing crosses
    float  progressEnd;   ///< reported when the sweep is done
  };

  /** Calls work(lane, first, end) for runs of layers. Work on Main() is in order with the whole sweep. A run has at
   * most 2^30 pixels or one layer, and a power of two of layers unless it is the last. */
  void
  Sweep(const Extent & extent, const std::function<void(Lane &, size_t, size_t)> & work);

private:
  Lane::Borrowed m_Main;
  Progress       m_Progress;
  float          m_Done = 0;
};

/** Throws unless coordinates and the pixels of a layer fit the kernels' integers. */
void
VerifySides(const Size<3> & size);
} // namespace itk::om

#endif
