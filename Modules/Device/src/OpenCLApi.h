#ifndef OpenCLApi_h
#define OpenCLApi_h

#include "System.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <memory>

namespace itk::om
{
/** The OpenCL functions in use, from the loader as found at run time. */
struct OpenCLApi
{
  SharedLibrary library{ "libOpenCL.so.1", "OpenCL is not available" };
  OM_IMPORT(library, clBuildProgram);
  OM_IMPORT(library, clCreateBuffer);
  OM_IMPORT(library, clCreateCommandQueue);
  OM_IMPORT(library, clCreateContext);
  OM_IMPORT(library, clCreateKernel);
  OM_IMPORT(library, clCreateProgramWithBinary);
  OM_IMPORT(library, clCreateProgramWithSource);
  OM_IMPORT(library, clEnqueueBarrierWithWaitList);
  OM_IMPORT(library, clEnqueueFillBuffer);
  OM_IMPORT(library, clEnqueueMapBuffer);
  OM_IMPORT(library, clEnqueueMarkerWithWaitList);
  OM_IMPORT(library, clEnqueueNDRangeKernel);
  OM_IMPORT(library, clEnqueueReadBuffer);
  OM_IMPORT(library, clEnqueueUnmapMemObject);
  OM_IMPORT(library, clEnqueueWriteBuffer);
  OM_IMPORT(library, clFinish);
  OM_IMPORT(library, clFlush);
  OM_IMPORT(library, clGetDeviceIDs);
  OM_IMPORT(library, clGetDeviceInfo);
  OM_IMPORT(library, clGetPlatformIDs);
  OM_IMPORT(library, clGetProgramBuildInfo);
  OM_IMPORT(library, clGetProgramInfo);
  OM_IMPORT(library, clReleaseCommandQueue);
  OM_IMPORT(library, clReleaseEvent);
  OM_IMPORT(library, clReleaseKernel);
  OM_IMPORT(library, clReleaseMemObject);
  OM_IMPORT(library, clReleaseProgram);
  OM_IMPORT(library, clSetKernelArg);
  OM_IMPORT(library, clWaitForEvents);
};

const OpenCLApi &
OpenCL();

void
CheckOpenCL(cl_int status, const char * action, const char * object = "");

template <typename THandle>
using OpenCLHandle = std::shared_ptr<std::remove_pointer_t<THandle>>;

template <typename T>
T
Query(cl_device_id device, cl_device_info what)
{
  T value{};
  CheckOpenCL(OpenCL().clGetDeviceInfo(device, what, sizeof(value), &value, nullptr), "describe a device");
  return value;
}

} // namespace itk::om

#endif
