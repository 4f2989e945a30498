#ifndef CudaContext_h
#define CudaContext_h

#include <cuda.h>

namespace itk::om
{
/** Makes a device's primary context current for a few calls, and gives the calling thread its own back.
 *
 * cudaSetDevice() cannot do the latter: it would open device 0 on a thread that had none. */
class CudaContext
{
public:
  /** Opens the device for the life of the process. */
  static CUcontext
  Open(int index);

  explicit CudaContext(CUcontext context) noexcept;
  CudaContext(const CudaContext &) = delete;
  CudaContext &
  operator=(const CudaContext &) = delete;
  ~CudaContext();

private:
  CUcontext m_Before = nullptr;
  bool      m_Changed = false;
};
} // namespace itk::om

#endif
