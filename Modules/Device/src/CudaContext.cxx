#include "CudaContext.h"

#include "System.h"
#include "omError.h"

#include <atomic>

namespace itk::om
{
namespace
{
struct Api
{
  SharedLibrary library{ "libcuda.so.1", "CUDA is not available" };
  OM_IMPORT(library, cuCtxGetCurrent);
  OM_IMPORT(library, cuCtxSetCurrent);
  OM_IMPORT(library, cuDeviceGet);
  OM_IMPORT(library, cuDevicePrimaryCtxRetain);
  OM_IMPORT(library, cuGetErrorString);
};

const Api &
Driver()
{
  static const Api api;
  return api;
}

std::atomic<CUcontext> ofFirstDevice = nullptr;
} // namespace

CUcontext
CudaContext::Open(int index)
{
  CUdevice  device = 0;
  CUcontext context = nullptr;
  CUresult  result = Driver().cuDeviceGet(&device, index);
  result = result == CUDA_SUCCESS ? Driver().cuDevicePrimaryCtxRetain(&context, device) : result;
  if (result != CUDA_SUCCESS)
  {
    const char * cause = nullptr;
    Driver().cuGetErrorString(result, &cause);
    Fail("CUDA could not open device ", index, ": ", cause ? cause : "unknown error", ".");
  }
  if (index == 0)
  {
    ofFirstDevice = context;
  }
  return context;
}

CudaContext::CudaContext(CUcontext context) noexcept
{
  Driver().cuCtxGetCurrent(&m_Before);
  if (m_Before != context)
  {
    Driver().cuCtxSetCurrent(context);
    // To the runtime, a thread with no context is on device 0 anyway.
    m_Changed = m_Before || context != ofFirstDevice;
  }
}

CudaContext::~CudaContext()
{
  if (m_Changed)
  {
    Driver().cuCtxSetCurrent(m_Before);
  }
}
} // namespace itk::om
