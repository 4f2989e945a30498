#ifndef OpenCLProgram_h
#define OpenCLProgram_h

#include "OpenCLApi.h"
#include "Program.h"

namespace itk::om
{
/** Takes the program from the cache on disk, or compiles it and puts it there. */
OpenCLHandle<cl_program>
BuildProgram(cl_context context, cl_device_id device, const Program & program, int variant);
} // namespace itk::om

#endif
