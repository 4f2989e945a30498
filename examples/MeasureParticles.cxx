// Simulates one disc and measures it, on CUDA if there is a device. Lengths are in millimetres.
#include "itkCudaHologramParticleFilter.h"
#include "itkHologramSimulationSource.h"

#include <cstdio>

int
main()
try
{
  itk::CudaHologramParticleFilterFactory::RegisterOneFactory();

  auto camera = itk::HologramSimulationSource::New();
  camera->SetSize({ 512, 512 });
  camera->SetSpacing(itk::MakeVector(0.01, 0.01));
  camera->SetWavelength(632.8e-6);
  camera->SetDiscs({ { 2, 3, 100, 0.08 } });

  auto filter = itk::HologramParticleFilter<itk::Image<float, 2>>::New();
  filter->SetInput(camera->GetOutput());
  filter->SetWavelength(632.8e-6);
  filter->SetMinimumDepth(80);
  filter->SetMaximumDepth(120);
  filter->Update();

  for (const itk::HologramParticle & particle : filter->GetParticles())
  {
    const auto & at = particle.Position;
    std::printf("x %.2f y %.2f depth %.1f diameter %.2f ", at[0], at[1], at[2], particle.Diameter);
    std::cout << particle.Status << '\n';
  }
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
