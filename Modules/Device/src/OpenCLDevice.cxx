#include "Backends.h"
#include "OpenCLProgram.h"
#include "StagedStream.h"
#include "omError.h"

#include <array>
#include <map>
#include <mutex>
#include <string_view>

namespace itk::om
{
namespace
{
DeviceProperties
Describe(cl_device_id device)
{
  return { Backend::OpenCL,
           Query<std::array<char, 1024>>(device, CL_DEVICE_NAME).data(),
           (Query<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0,
           Query<cl_uint>(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE) > 0,
           Query<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
           Query<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
           Query<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE),
           static_cast<int>(Query<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
           static_cast<int>(Query<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS)) };
}

class OpenCLDevice final : public Device
{
public:
  explicit OpenCLDevice(cl_device_id id)
    : Device(Describe(id))
    , m_Id(id)
  {
  }

  std::unique_ptr<Stream>
  CreateStream() override;

  cl_program
  Build(const Program & program, int variant)
  {
    cl_context                 context = this->Context();
    const std::scoped_lock     lock(m_Mutex);
    OpenCLHandle<cl_program> & built = m_Programs[{ &program, variant }];
    if (!built)
    {
      built = BuildProgram(context, m_Id, program, variant);
    }
    return built.get();
  }

  std::shared_ptr<void>
  CreateBuffer(size_t bytes, cl_mem_flags flags)
  {
    cl_int status = CL_SUCCESS;
    cl_mem memory = OpenCL().clCreateBuffer(this->Context(), CL_MEM_READ_WRITE | flags, bytes, nullptr, &status);
    CheckOpenCL(status, "allocate ", (std::to_string(bytes >> 20) + " MiB").c_str());
    return { memory, OpenCL().clReleaseMemObject };
  }

protected:
  std::shared_ptr<void>
  Allocate(size_t bytes) override
  {
    return this->CreateBuffer(bytes, 0);
  }

private:
  cl_context
  Context()
  {
    const std::scoped_lock lock(m_Mutex);
    if (!m_Context)
    {
      const cl_context_properties platform[] = { CL_CONTEXT_PLATFORM,
                                                 Query<cl_context_properties>(m_Id, CL_DEVICE_PLATFORM),
                                                 0 };
      cl_int                      status = CL_SUCCESS;
      m_Context = OpenCL().clCreateContext(platform, 1, &m_Id, nullptr, nullptr, &status);
      CheckOpenCL(status, "open ", this->GetProperties().name.c_str());
    }
    return m_Context;
  }

  cl_device_id                                                        m_Id;
  cl_context                                                          m_Context = nullptr;
  std::mutex                                                          m_Mutex;
  std::map<std::pair<const Program *, int>, OpenCLHandle<cl_program>> m_Programs;
};

class OpenCLStream final : public StagedStream
{
public:
  OpenCLStream(OpenCLDevice & device, cl_command_queue queue)
    : StagedStream(device)
    , m_OpenCL(device)
    , m_Queue(queue, OpenCL().clReleaseCommandQueue)
  {
  }

  ~OpenCLStream() override
  {
    OpenCL().clFinish(m_Queue.get());
  }

  void
  Zero(const Buffer & buffer, size_t bytes) override
  {
    const cl_uchar zero = 0;
    CheckOpenCL(OpenCL().clEnqueueFillBuffer(m_Queue.get(), Handle(buffer), &zero, 1, 0, bytes, 0, nullptr, nullptr),
                "clear memory");
  }

  void
  WaitFor(Stream & other) override
  {
    cl_command_queue queue = static_cast<OpenCLStream &>(other).m_Queue.get();
    cl_event         event = nullptr;
    CheckOpenCL(OpenCL().clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event), "mark a queue");
    const OpenCLHandle<cl_event> owned(event, OpenCL().clReleaseEvent);
    CheckOpenCL(OpenCL().clFlush(queue), "flush a queue");
    CheckOpenCL(OpenCL().clEnqueueBarrierWithWaitList(m_Queue.get(), 1, &event, nullptr), "wait for a queue");
  }

  void
  Finish() override
  {
    CheckOpenCL(OpenCL().clFinish(m_Queue.get()), "finish its work");
  }

protected:
  void
  Enqueue(const KernelName & name, const Grid & grid, std::initializer_list<Argument> arguments) override
  {
    // A cl_kernel holds its arguments, so streams do not share one.
    OpenCLHandle<cl_kernel> & kernel = m_Kernels[{ name.program, name.variant, name.function }];
    if (!kernel)
    {
      cl_int    status = CL_SUCCESS;
      cl_kernel created = OpenCL().clCreateKernel(m_OpenCL.Build(*name.program, name.variant), name.function, &status);
      CheckOpenCL(status, "load ", name.function);
      kernel.reset(created, OpenCL().clReleaseKernel);
    }
    cl_uint index = 0;
    for (const Argument & argument : arguments)
    {
      const bool isBuffer = argument.bytes == 0;
      CheckOpenCL(OpenCL().clSetKernelArg(kernel.get(),
                                          index++,
                                          isBuffer ? sizeof(void *) : argument.bytes,
                                          isBuffer ? static_cast<const void *>(&argument.value) : argument.value),
                  "pass an argument to ",
                  name.function);
    }
    const size_t local[] = { size_t(grid.groupSize), 1 };
    const size_t global[] = { local[0] * grid.groupsX, size_t(grid.groupsY) };
    CheckOpenCL(
      OpenCL().clEnqueueNDRangeKernel(m_Queue.get(), kernel.get(), 2, nullptr, global, local, 0, nullptr, nullptr),
      "run ",
      name.function);
  }

  /** A mapped buffer in host memory is OpenCL's way to pin it. */
  std::shared_ptr<void>
  AllocatePinned(size_t bytes) override
  {
    const std::shared_ptr<void> buffer = m_OpenCL.CreateBuffer(bytes, CL_MEM_ALLOC_HOST_PTR);
    cl_int                      status = CL_SUCCESS;
    void *                      memory = OpenCL().clEnqueueMapBuffer(m_Queue.get(),
                                                                     static_cast<cl_mem>(buffer.get()),
                                                                     CL_TRUE,
                                                                     CL_MAP_READ | CL_MAP_WRITE,
                                                                     0,
                                                                     bytes,
                                                                     0,
                                                                     nullptr,
                                                                     nullptr,
                                                                     &status);
    CheckOpenCL(status, "map host memory");
    return { memory,
             [buffer, queue = m_Queue](void * mapped)
             {
               OpenCL().clEnqueueUnmapMemObject(
                 queue.get(), static_cast<cl_mem>(buffer.get()), mapped, 0, nullptr, nullptr);
               OpenCL().clFinish(queue.get());
             } };
  }

  void
  Cross(int stage, Direction direction, void * pinned, const Buffer & buffer, size_t offset, size_t bytes) override
  {
    cl_event event = nullptr;
    CheckOpenCL(direction == Direction::ToDevice
                  ? OpenCL().clEnqueueWriteBuffer(
                      m_Queue.get(), Handle(buffer), CL_FALSE, offset, bytes, pinned, 0, nullptr, &event)
                  : OpenCL().clEnqueueReadBuffer(
                      m_Queue.get(), Handle(buffer), CL_FALSE, offset, bytes, pinned, 0, nullptr, &event),
                "copy memory");
    m_Crossed[stage].reset(event, OpenCL().clReleaseEvent);
    CheckOpenCL(OpenCL().clFlush(m_Queue.get()), "flush a queue");
  }

  void
  WaitForStage(int stage) override
  {
    if (cl_event event = m_Crossed[stage].get())
    {
      CheckOpenCL(OpenCL().clWaitForEvents(1, &event), "copy memory");
    }
  }

private:
  static cl_mem
  Handle(const Buffer & buffer)
  {
    return static_cast<cl_mem>(buffer.memory.get());
  }

  OpenCLDevice &                                                                        m_OpenCL;
  OpenCLHandle<cl_command_queue>                                                        m_Queue;
  std::map<std::tuple<const Program *, int, std::string_view>, OpenCLHandle<cl_kernel>> m_Kernels;
  std::array<OpenCLHandle<cl_event>, 2>                                                 m_Crossed;
};

std::unique_ptr<Stream>
OpenCLDevice::CreateStream()
{
  cl_int           status = CL_SUCCESS;
  cl_command_queue queue = OpenCL().clCreateCommandQueue(this->Context(), m_Id, 0, &status);
  CheckOpenCL(status, "create a queue");
  return std::make_unique<OpenCLStream>(*this, queue);
}
} // namespace

Devices
FindOpenCLDevices()
{
  cl_uint count = 0;
  if (OpenCL().clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0)
  {
    Fail("OpenCL is not available: no platform (a vendor's driver) is installed.");
  }
  std::vector<cl_platform_id> platforms(count);
  CheckOpenCL(OpenCL().clGetPlatformIDs(count, platforms.data(), nullptr), "list platforms");

  Devices devices;
  for (cl_platform_id platform : platforms)
  {
    if (OpenCL().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) == CL_SUCCESS)
    {
      std::vector<cl_device_id> ids(count);
      CheckOpenCL(OpenCL().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr), "list devices");
      for (cl_device_id id : ids)
      {
        devices.push_back(std::make_unique<OpenCLDevice>(id));
      }
    }
  }
  if (devices.empty())
  {
    Fail("OpenCL is not available: no platform has a device.");
  }
  return devices;
}
} // namespace itk::om
