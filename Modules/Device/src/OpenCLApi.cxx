#include "OpenCLApi.h"

#include "omError.h"

namespace itk::om
{
const OpenCLApi &
OpenCL()
{
  static const OpenCLApi api;
  return api;
}

void
CheckOpenCL(cl_int status, const char * action, const char * object)
{
  if (status != CL_SUCCESS)
  {
    const bool memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
                        status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE;
    Fail("OpenCL could not ", action, object, ": error ", status, memory ? ", out of memory." : ".");
  }
}
} // namespace itk::om
