#ifndef StagedStream_h
#define StagedStream_h

#include "Stream.h"

#include <array>

namespace itk::om
{
/** A GPU's stream. Drivers copy pageable memory on one thread, at a fifth of the bus's rate, so copies go through two
 * pinned stages instead: the host's threads fill or drain one while the other crosses the bus. */
class StagedStream : public Stream
{
public:
  using Stream::Stream;

protected:
  enum class Direction
  {
    ToDevice,
    ToHost
  };

  virtual std::shared_ptr<void>
  AllocatePinned(size_t bytes) = 0;

  /** Whether the device can reach all of this host memory directly. */
  virtual bool
  IsPinned(const void *, size_t)
  {
    return false;
  }

  /** Queues a copy between pinned memory and a place in a buffer. */
  virtual void
  Cross(int stage, Direction direction, void * pinned, const Buffer & buffer, size_t offset, size_t bytes) = 0;

  /** Waits for the stage's last copy, if there was one. */
  virtual void
  WaitForStage(int stage) = 0;

private:
  void
  CopyIn(const Buffer & to, const void * from, size_t bytes) final;

  void
  CopyOut(void * to, const Buffer & from, size_t bytes) final;

  /** Returns the size of the steps in which to move `bytes`. */
  size_t
  PrepareStages(size_t bytes);

  std::array<std::shared_ptr<void>, 2> m_Stages;
  size_t                               m_StageBytes = 0;
};
} // namespace itk::om

#endif
