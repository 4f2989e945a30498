// Equalises a faint step and measures its gradient, on CUDA if there is a device.
#include "itkCudaHistogramEqualization.h"
#include "itkCudaScharrImageFilter.h"

#include <cstdio>

int
main()
try
{
  itk::CudaHistogramEqualizationFactory::RegisterOneFactory();
  itk::CudaScharrImageFilterFactory::RegisterOneFactory();

  using Picture = itk::Image<unsigned char, 2>;
  auto picture = Picture::New();
  picture->SetRegions(itk::MakeSize(64, 64));
  picture->Allocate();
  picture->FillBuffer(100);
  std::fill_n(picture->GetBufferPointer(), 64 * 32, 99);

  auto equalize = itk::HistogramEqualization<Picture>::New();
  equalize->SetInput(picture);
  auto edges = itk::ScharrImageFilter<Picture>::New();
  edges->SetInput(equalize->GetOutput());
  edges->Update();
  std::printf("slope %.1f\n", edges->GetOutput()->GetPixel({ 10, 32 }));
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
