// Stretches a speckled picture by 1% and measures that, on CUDA if there is a device.
#include "itkCudaSpeckleCorrelationRegistration.h"
#include "itkImageRegionIteratorWithIndex.h"
#include "itkStrainWindowImageFilter.h"

#include <cstdio>
#include <random>

using Picture = itk::Image<float, 2>;

static Picture::Pointer
Speckle(double stretch)
{
  auto picture = Picture::New();
  picture->SetRegions(itk::MakeSize(200, 200));
  picture->AllocateInitialized();
  std::mt19937                     random(1);
  std::normal_distribution<double> normal(0, 0.5);
  for (int wave = 0; wave < 100; ++wave)
  {
    const double across = normal(random) / stretch;
    const double down = normal(random);
    for (itk::ImageRegionIteratorWithIndex<Picture> pixel(picture, picture->GetBufferedRegion()); !pixel.IsAtEnd();
         ++pixel)
    {
      pixel.Value() += std::sin(across * pixel.GetIndex()[0] + down * pixel.GetIndex()[1] + wave);
    }
  }
  return picture;
}

int
main()
try
{
  itk::CudaSpeckleCorrelationRegistrationFactory::RegisterOneFactory();

  auto correlation = itk::SpeckleCorrelationRegistration<Picture>::New();
  correlation->SetFixedImage(Speckle(1));
  correlation->SetMovingImage(Speckle(1.01));

  auto strain = itk::StrainWindowImageFilter<itk::DisplacementImageFor<Picture>>::New();
  strain->SetInput(correlation->GetDisplacementImage());
  strain->SetMeasure(itk::SpeckleEnums::Strain::Engineering);
  strain->Update();

  const itk::Index<2> point{ { 8, 8 } };
  std::printf("u %.2f exx %.4f\n",
              correlation->GetDisplacementImage()->GetPixel(point)[0],
              strain->GetOutput()->GetPixel(point)(0, 0));
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
