#ifndef HostPasses_h
#define HostPasses_h

#include "LineFft.h"
#include "Passes.h"

namespace itk::om
{
/** What the host's vector code works on.
 *
 * The column pass takes strips of as many columns as a vector has lanes, from a spectrum stored as [strip][y]. It
 * transposes them into blocks of as many rows, [transform][block][x], which the row pass transforms in place. */
struct HostJob
{
  const Frame &       frame;
  const LineFft &     alongX;
  const LineFft &     alongY;
  const PassBuffers & buffers;
  Batch               batch;
  Target              target;
};
} // namespace itk::om

#endif
