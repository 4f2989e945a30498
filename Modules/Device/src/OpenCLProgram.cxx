#include "OpenCLProgram.h"

#include "ProgramCache.h"
#include "omError.h"

#include <array>
#include <vector>

namespace itk::om
{
namespace
{
std::string
BuildLog(cl_program program, cl_device_id device)
{
  size_t size = 0;
  OpenCL().clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::vector<char> log(size + 1);
  OpenCL().clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  return log.data();
}

/** Empty if the driver gives none. */
std::string
BinaryOf(cl_program program)
{
  size_t size = 0;
  OpenCL().clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr);
  std::string  binary(size, '\0');
  char *       destination = binary.data();
  const cl_int status = OpenCL().clGetProgramInfo(
    program, CL_PROGRAM_BINARIES, sizeof(destination), static_cast<void *>(&destination), nullptr);
  return status == CL_SUCCESS ? binary : std::string();
}

/** Null if the driver refuses the binary. */
OpenCLHandle<cl_program>
FromBinary(cl_context context, cl_device_id device, const std::string & binary)
{
  const size_t size = binary.size();
  const auto * bytes = reinterpret_cast<const unsigned char *>(binary.data());
  cl_program   created =
    size > 0 ? OpenCL().clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, nullptr) : nullptr;
  if (!created)
  {
    return nullptr;
  }
  const OpenCLHandle<cl_program> program(created, OpenCL().clReleaseProgram);
  return OpenCL().clBuildProgram(created, 1, &device, "", nullptr, nullptr) == CL_SUCCESS ? program : nullptr;
}
} // namespace

OpenCLHandle<cl_program>
BuildProgram(cl_context context, cl_device_id device, const Program & program, int variant)
{
  const auto text = [&](cl_device_info what)
  { return std::string(Query<std::array<char, 1024>>(device, what).data()); };
  const auto *      source = reinterpret_cast<const char *>(program.source);
  const std::string options = "-cl-std=CL1.2 -w -DOM_VARIANT=" + std::to_string(variant) +
                              " -DOM_LOCAL_BYTES=" + std::to_string(Query<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE));
  const std::string key = text(CL_DEVICE_NAME) + '\n' + text(CL_DEVICE_VERSION) + '\n' + text(CL_DRIVER_VERSION) +
                          '\n' + options + '\n' + source;
  if (auto cached = FromBinary(context, device, LoadCachedProgram(key)))
  {
    return cached;
  }

  cl_int     status = CL_SUCCESS;
  cl_program created = OpenCL().clCreateProgramWithSource(context, 1, &source, nullptr, &status);
  CheckOpenCL(status, "read ", program.name);
  OpenCLHandle<cl_program> built(created, OpenCL().clReleaseProgram);
  if (OpenCL().clBuildProgram(created, 1, &device, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
  {
    Fail("OpenCL could not compile ", program.name, " for ", text(CL_DEVICE_NAME), ":\n", BuildLog(created, device));
  }
  StoreCachedProgram(key, BinaryOf(created));
  return built;
}
} // namespace itk::om
