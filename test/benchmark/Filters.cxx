// Times whole updates of the public filters by the wall clock. See product.py.
#include "itkCudaHologramParticleFilter.h"
#include "itkCudaWaveletHologramReconstructionFilter.h"
#include "itkGPUHologramParticleFilter.h"
#include "itkGPUWaveletHologramReconstructionFilter.h"

#include <chrono>
#include <omp.h>

namespace
{
using Hologram = itk::DeviceImage<unsigned char, 2>;
using Stack = itk::DeviceImage<float, 3>;
using itk::om::Backend;

struct Request
{
  const unsigned char * pixels;
  int                   size;
  int                   planes;
  int                   border;
  Backend               backend;
  int                   threads;
  int                   repeats;
  double                pitch;
  double                wavelength;
  double                minimumDepth;
  double                maximumDepth;
  double *              seconds; ///< one for each repeat; the first includes planning
};

template <typename TFilter, typename TUpdate>
void
Time(TFilter & filter, const Request & request, bool inputOnDevice, const TUpdate & update)
{
  auto hologram = Hologram::New();
  hologram->SetRegions(Hologram::SizeType::Filled(request.size));
  hologram->SetSpacing(request.pitch);
  hologram->Allocate();
  std::copy_n(request.pixels, size_t(request.size) * request.size, hologram->GetBufferPointer());
  if (inputOnDevice)
  {
    hologram->MoveToDevice(itk::om::Device::Get(request.backend));
  }
  omp_set_num_threads(request.threads);
  filter.SetInput(hologram);
  filter.SetWavelength(request.wavelength);
  filter.SetMinimumDepth(request.minimumDepth);
  filter.SetMaximumDepth(request.maximumDepth);
  filter.SetNumberOfPlanes(request.planes);
  filter.SetBorder(static_cast<itk::HologramEnums::Border>(request.border));
  filter.SetGPUEnabled(request.backend != Backend::Host);
  for (int repeat = 0; repeat < request.repeats; ++repeat)
  {
    hologram->Modified();
    const auto start = std::chrono::steady_clock::now();
    update();
    request.seconds[repeat] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
}

template <typename TCudaFilter, typename TOpenCLFilter, typename TRun>
const char *
With(Backend backend, const TRun & run)
{
  static std::string error;
  try
  {
    if (backend == Backend::OpenCL)
    {
      run(*TOpenCLFilter::New());
    }
    else
    {
      run(*TCudaFilter::New());
    }
    return nullptr;
  }
  catch (const itk::ExceptionObject & exception)
  {
    return (error = exception.GetDescription()).c_str();
  }
}
} // namespace

// Each returns null, or the error.

/** Hologram and stack stay on the device. `lastPlane`, if not null, receives that plane. */
extern "C" const char *
TimeStack(const Request * request, float * lastPlane)
{
  return With<itk::CudaWaveletHologramReconstructionFilter<Hologram, Stack>,
              itk::GPUWaveletHologramReconstructionFilter<Hologram, Stack>>(
    request->backend,
    [&](auto & filter)
    {
      Time(filter, *request, request->backend != Backend::Host, [&] { filter.UpdateOnDevice(); });
      if (const size_t pixels = size_t(request->size) * request->size; lastPlane)
      {
        std::copy_n(filter.GetOutput()->GetBufferPointer() + pixels * (request->planes - 1), pixels, lastPlane);
      }
    });
}

/** From host memory to the table. `observe` is called while the filter still holds its memory. */
extern "C" const char *
TimeParticles(const Request * request, void (*observe)(int good, int planes))
{
  return With<itk::CudaHologramParticleFilter<Hologram>, itk::GPUHologramParticleFilter<Hologram>>(
    request->backend,
    [&](auto & filter)
    {
      filter.GenerateImagesOff();
      Time(filter, *request, false, [&] { filter.Update(); });
      const auto good =
        std::count_if(filter.GetParticles().begin(),
                      filter.GetParticles().end(),
                      [](const auto & particle) { return particle.Status == itk::HologramEnums::Status::Ok; });
      observe(static_cast<int>(good), static_cast<int>(filter.GetNumberOfPlanesSearched()));
    });
}
