#ifndef Passes_h
#define Passes_h

#include "Stream.h"
#include "kernels/Frame.h"

namespace itk::om
{
/** The buffers that the passes work on. */
struct PassBuffers
{
  Buffer image; ///< the flattened hologram and
  Buffer level; ///< its level: see kernels/Flatten.h
  Buffer heads; ///< the transfer tables
  Buffer tails;
  Buffer spectrum; ///< in a layout of the passes' own, as is
  Buffer work;     ///< the room for one batch
  Buffer output;
};

/** The two FFT steps of a reconstruction at one padded size, each whole enough to be fused. */
class Passes
{
public:
  virtual ~Passes() = default;

  virtual size_t
  SpectrumBytes() const = 0;

  /** For one transform. */
  virtual size_t
  WorkBytes() const = 0;

  /** Normalises, pads and transforms the image. */
  virtual void
  Forward(Stream & stream, const PassBuffers & buffers) = 0;

  /** Filters the spectrum, inverts it and stores the planes. */
  virtual void
  Invert(Stream & stream, const PassBuffers & buffers, const Batch & batch, const Target & target) = 0;
};

std::unique_ptr<Passes>
MakeHostPasses(const Frame & frame);

/** Any size on a GPU. */
std::unique_ptr<Passes>
MakeSteppedPasses(Stream & stream, const Frame & frame);

/** The first length from `minimum` on for which the device can run the fused passes, or 0. */
int
FusedSize(const Device & device, int minimum);

std::unique_ptr<Passes>
MakeFusedPasses(const Device & device, const Frame & frame);
} // namespace itk::om

#endif
