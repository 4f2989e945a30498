#ifndef Propagator_h
#define Propagator_h

#include "Passes.h"
#include "omHologramOptics.h"

#include <functional>

namespace itk::om
{
/** The steps of a reconstruction, the same on every device: flatten the hologram, transform it, and filter and invert
 * it for batches of planes. Tables, plans and buffers are kept while the optics and the depths stay the same. */
class Propagator
{
public:
  explicit Propagator(Device & device);

  Stream &
  GetStream() const
  {
    return *m_Queues.front().stream;
  }

  /** Starts on a hologram. With `field` a plane is the angular spectrum's complex field; otherwise it is real. */
  void
  Begin(const Optics &              optics,
        const std::vector<double> & depths,
        bool                        field,
        const HologramInput &       input,
        int                         threads);

  /** Queues the target's planes on GetStream(). `reached` is told the end of the planes queued so far. */
  void
  Reconstruct(const Buffer & output, const Target & target, const std::function<void(int)> & reached);

  /** Throws if the hologram or the background is no image of an intensity. It does not wait for the planes. */
  void
  VerifyInput();

private:
  /** Consecutive planes that share a padded size. Near planes have small kernels and need less padding. */
  struct Group
  {
    int                     firstTransform;
    int                     endTransform;
    Frame                   frame;
    std::unique_ptr<Passes> passes;
    Buffer                  heads;
    Buffer                  tails;
  };

  /** Batches alternate between queues, so that the end of one overlaps the start of the next. */
  struct Queue
  {
    std::unique_ptr<Stream> stream;
    Buffer                  work;
  };

  struct Flattened
  {
    Buffer upload;
    Buffer image;
    Buffer level;
  };

  int
  PlanesPerTransform() const
  {
    return m_Field ? 1 : 2;
  }
  void
  Plan();
  Frame
  FrameFor(int transform) const;
  void
  Load(const TypedPixels & pixels, bool divide, Flattened & result);
  void
  Reconstruct(const Group &                    group,
              int                              first,
              int                              end,
              const Buffer &                   output,
              const Target &                   target,
              const std::function<void(int)> & reached);

  Device &                m_Device;
  std::vector<Queue>      m_Queues;
  std::unique_ptr<Stream> m_Side; ///< for reading the levels while the queues work
  Optics                  m_Optics;
  std::vector<double>     m_Depths;
  bool                    m_Field = false;
  std::vector<Group>      m_Groups;

  Flattened     m_Hologram;
  Flattened     m_Background;
  bool          m_HasBackground = false;
  Buffer        m_Sums;
  Buffer        m_Spectrum;
  const Group * m_Transformed = nullptr; ///< whose spectrum m_Spectrum holds
  double        m_QueuedPixels = 0;
};
} // namespace itk::om

#endif
