#include "Holograms.h"
#include "itkImageRegionConstIteratorWithIndex.h"

#include <omp.h>

namespace test
{
template <typename TBackend>
using StackFilter = OnBackend<TBackend>;
TYPED_TEST_SUITE(StackFilter, AllBackends);

/** The definition, as a direct sum over the kernel, with the mean outside the frame. */
std::vector<double>
DirectWavelet(const Picture * hologram, double depth, double epsilon)
{
  const int                width = static_cast<int>(hologram->GetBufferedRegion().GetSize(0));
  const int                height = static_cast<int>(hologram->GetBufferedRegion().GetSize(1));
  const std::vector<float> pixels = PixelsOf(hologram);
  const double             mean = std::accumulate(pixels.begin(), pixels.end(), 0.0) / (width * height);
  const double             pitch = hologram->GetSpacing()[0];
  const double             a2 = wavelength * depth / itk::Math::pi / (pitch * pitch);
  const double             radius = std::min(std::min(width, height) / 2.0, itk::Math::pi * a2 / 2);
  const int                half = static_cast<int>(radius - 1e-6);

  std::vector<double> plane(pixels.size());
  for (int at = 0; at < width * height; ++at)
  {
    double chirp = 0;
    double window = 0;
    double withChirp = 0;
    double withWindow = 0;
    for (int dy = -half; dy <= half; ++dy)
    {
      for (int dx = -half; dx <= half; ++dx)
      {
        const int    x = at % width + dx;
        const int    y = at / width + dy;
        const double value = x >= 0 && x < width && y >= 0 && y < height ? pixels[y * width + x] / mean - 1 : 0;
        const double g = std::pow(epsilon, (dx * dx + dy * dy) / (radius * radius));
        const double c = g * std::sin((dx * dx + dy * dy) / a2);
        chirp += c;
        window += g;
        withChirp += c * value;
        withWindow += g * value;
      }
    }
    plane[at] = 1 + (withChirp - chirp / window * withWindow) / (itk::Math::pi * a2);
  }
  return plane;
}

TYPED_TEST(StackFilter, EqualsTheDirectSumForEveryPixelType)
{
  const auto expected = DirectWavelet(RandomHologram(45, 38), 4, 0.05);
  itk::om::ForEachPixelType(
    [&](auto pixel)
    {
      using Input = itk::Image<decltype(pixel), 2>;
      const auto filter = NewFilter<Wavelet<TypeParam, Input>>(RandomHologram<Input>(45, 38), 4, 4, 1);
      filter->SetEpsilon(0.05);
      EXPECT_LT(LargestDifference(Result(filter), expected), 1e-5) << typeid(pixel).name();
    });
}

TYPED_TEST(StackFilter, PropagatesAPlaneWaveExactly)
{
  // 1 + cos(k x) / 2 becomes 1 + exp(i phase) cos(k x) / 2.
  constexpr int    width = 53;
  constexpr double depth = 7.3;
  const auto       hologram = RandomHologram(width, 20);
  const double     frequency = 11 / (width * 0.01);
  const double     phase =
    2 * itk::Math::pi * depth / wavelength * (1 - std::sqrt(1 - std::pow(wavelength * frequency, 2)));
  std::vector<std::complex<double>> field;
  std::vector<double>               amplitudes;
  std::vector<double>               phases;
  for (int i = 0; i < width * 20; ++i)
  {
    const double wave = std::cos(2 * itk::Math::pi * frequency * 0.01 * i) / 2;
    hologram->GetBufferPointer()[i] = static_cast<float>(1 + wave);
    field.push_back(1.0 + std::polar(1.0, phase) * wave);
    amplitudes.push_back(std::abs(field.back()));
    phases.push_back(std::arg(field.back()));
  }

  const auto complex =
    NewFilter<AngularSpectrum<TypeParam, Picture, itk::Image<std::complex<float>, 3>>>(hologram, depth, depth, 1);
  complex->SetBorder(itk::HologramEnums::Border::Periodic);
  EXPECT_LT(LargestDifference(Result(complex), field), 1e-5);
  const auto real = NewFilter<AngularSpectrum<TypeParam, Picture>>(hologram, depth, depth, 1);
  real->SetBorder(itk::HologramEnums::Border::Periodic);
  EXPECT_LT(LargestDifference(Result(real), amplitudes), 1e-5);
  real->SetComponent(itk::HologramEnums::Component::Phase);
  EXPECT_LT(LargestDifference(Result(real), phases), 1e-5);
}

template <typename TFilter>
void
ExpectRegionsEqualTheWhole(unsigned int width, unsigned int height, itk::HologramEnums::Border border = {})
{
  using Output = typename TFilter::OutputImageType;
  const auto hologram = RandomHologram(width, height);
  hologram->SetRegions({ { -7, 12 }, { width, height } });
  const auto whole = NewFilter<TFilter>(hologram, 5, 90, 13);
  whole->SetBorder(border);
  whole->Update();
  const auto filter = NewFilter<TFilter>(hologram, 5, 90, 13);
  filter->SetBorder(border);
  std::mt19937 random(1);
  for (int trial = 0; trial < 6; ++trial)
  {
    auto region = whole->GetOutput()->GetLargestPossibleRegion();
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const auto skipped = random() % region.GetSize(axis);
      region.SetIndex(axis, region.GetIndex(axis) + static_cast<int>(skipped));
      region.SetSize(axis, 1 + random() % (region.GetSize(axis) - skipped));
    }
    filter->Modified();
    filter->GetOutput()->SetRequestedRegion(region);
    filter->Update();
    ASSERT_EQ(filter->GetOutput()->GetBufferedRegion(), region);
    for (itk::ImageRegionConstIteratorWithIndex<Output> it(filter->GetOutput(), region); !it.IsAtEnd(); ++it)
    {
      ASSERT_EQ(it.Get(), whole->GetOutput()->GetPixel(it.GetIndex())) << it.GetIndex();
    }
  }
}

TYPED_TEST(StackFilter, StreamsAnyRegionWithTheSameValues)
{
  ExpectRegionsEqualTheWhole<Wavelet<TypeParam, Picture>>(401, 390);
  ExpectRegionsEqualTheWhole<AngularSpectrum<TypeParam, Picture>>(61, 50);
  ExpectRegionsEqualTheWhole<AngularSpectrum<TypeParam, Picture>>(131, 139);
  ExpectRegionsEqualTheWhole<AngularSpectrum<TypeParam, Picture>>(1, 64, itk::HologramEnums::Border::Periodic);
  ExpectRegionsEqualTheWhole<AngularSpectrum<TypeParam, Picture, itk::Image<std::complex<float>, 3>>>(256, 256);
}

TYPED_TEST(StackFilter, GivesTheSameBitsOnAnyNumberOfThreads)
{
  omp_set_num_threads(5);
  std::vector<std::vector<float>> results;
  for (const unsigned int threads : { 1, 2, 5 })
  {
    const auto filter = NewFilter<Wavelet<TypeParam, Picture>>(RandomHologram(150, 131), 5, 40, 31);
    filter->GetMultiThreader()->SetMaximumNumberOfThreads(threads);
    filter->SetNumberOfWorkUnits(threads);
    results.push_back(Result(filter));
    EXPECT_EQ(results.back(), results.front());
  }
}

TYPED_TEST(StackFilter, KeepsNothingStaleBetweenUpdates)
{
  using Filter = Wavelet<TypeParam, Picture>;
  const auto filter = NewFilter<Filter>(RandomHologram(90, 80), 5, 9, 3);
  filter->SetBackground(RandomHologram<itk::Image<short, 2>>(90, 80, 5));
  filter->Update();
  filter->SetBackground(nullptr);
  EXPECT_EQ(Result(filter), Result(NewFilter<Filter>(RandomHologram(90, 80), 5, 9, 3)));

  const auto hologram = RandomHologram(64, 100, 1);
  filter->SetInput(hologram);
  filter->SetMaximumDepth(12);
  EXPECT_EQ(Result(filter), Result(NewFilter<Filter>(hologram, 5, 12, 3)));

  hologram->GetBufferPointer()[77] = 500;
  filter->Modified();
  EXPECT_EQ(Result(filter), Result(NewFilter<Filter>(hologram, 5, 12, 3)));
}

TYPED_TEST(StackFilter, RefusesAnImageThatIsNoIntensityAndThenWorks)
{
  const auto hologram = RandomHologram(40, 40);
  const auto filter = NewFilter<Wavelet<TypeParam, Picture>>(hologram, 5, 9, 3);
  hologram->FillBuffer(0);
  EXPECT_TRUE(FailsWith(filter, "hologram has the mean 0"));
  hologram->FillBuffer(NAN);
  EXPECT_TRUE(FailsWith(filter, "no finite pixel"));
  const auto subtracted = RandomImage<Picture>({ 40, 40 }, -50, 55, 0);
  hologram->SetPixelContainer(subtracted->GetPixelContainer());
  EXPECT_TRUE(FailsWith(filter, "nothing subtracted"));
  hologram->FillBuffer(7);
  EXPECT_LT(LargestDifference(Result(filter), std::vector<double>(size_t{ 40 } * 40 * 3, 1)), 1e-6);
}

TYPED_TEST(StackFilter, WorksAgainAfterRunningOutOfMemory)
{
  const auto make = [] { return NewFilter<AngularSpectrum<TypeParam, Picture>>(RandomHologram(90, 70), 5, 30, 6); };
  const auto filter = make();
  ExpectRecoveryFromEachShortage<TypeParam>(
    filter, [&] { EXPECT_LT(LargestDifference(Result(filter), Result(make())), 1e-5); });
}

TYPED_TEST(StackFilter, ReportsProgressAndAborts)
{
  const auto         filter = NewFilter<Wavelet<TypeParam, Picture>>(RandomHologram(200, 200), 5, 40, 60);
  bool               abort = true;
  std::vector<float> seen;
  filter->AddObserver(itk::ProgressEvent(),
                      [&](const itk::EventObject &)
                      {
                        seen.push_back(filter->GetProgress());
                        filter->SetAbortGenerateData(abort);
                      });
  EXPECT_THROW(filter->Update(), itk::ProcessAborted);
  abort = false;
  seen.clear();
  filter->Update();
  EXPECT_TRUE(std::ranges::is_sorted(seen));
  EXPECT_EQ(seen.back(), 1);
}

TEST(StackGeometry, ExtendsTheHologramsByTheDepth)
{
  const auto hologram = RandomHologram(300, 200);
  hologram->SetSpacing(itk::MakeVector(0.005, 0.01));
  hologram->SetOrigin(itk::MakePoint(3.0, -4.0));
  Picture::DirectionType turned;
  turned(0, 1) = -1;
  turned(1, 0) = 1;
  hologram->SetDirection(turned);
  const auto filter = NewFilter<Wavelet<Cpu, Picture>>(hologram, 10, 20, 5);
  filter->UpdateOutputInformation();
  const auto point = filter->GetOutput()->TransformIndexToPhysicalPoint<double>({ 100, 100, 4 });
  EXPECT_LT(point.EuclideanDistanceTo(itk::MakePoint(2.0, -3.5, 20.0)), 1e-12);

  filter->SetNumberOfPlanes(0);
  filter->UpdateOutputInformation();
  EXPECT_NEAR(filter->GetOutput()->GetSpacing()[2], 0.46, 0.01);
}

TEST(StackErrors, NameTheValueAndTheCause)
{
  const auto hologram = RandomHologram(40, 40);
  const auto fails = [&](const auto & change, const char * words)
  {
    const auto filter = NewFilter<Wavelet<Cpu, Picture>>(hologram, 80, 180, 5);
    change(*filter);
    return FailsWith(filter, words);
  };
  EXPECT_TRUE(fails([](auto & f) { f.SetWavelength(0); }, "wavelength is 0"));
  EXPECT_TRUE(fails([](auto & f) { f.SetWavelength(632.8); }, "same unit"));
  EXPECT_TRUE(fails([](auto & f) { f.SetWavelength(0.6328); }, "same unit"));
  EXPECT_TRUE(fails([](auto & f) { f.SetRefractiveIndex(NAN); }, "refractive index is nan"));
  EXPECT_TRUE(fails([](auto & f) { f.SetMinimumDepth(-1); }, "minimum depth is -1"));
  EXPECT_TRUE(fails([](auto & f) { f.SetMaximumDepth(70); }, "80 to 70"));
  EXPECT_TRUE(fails([](auto & f) { f.SetNumberOfPlanes(1); }, "number of planes is 1"));
  EXPECT_TRUE(fails([](auto & f) { f.SetNumberOfPlanes(4000000000U); }, "the limit is 100000"));
  EXPECT_TRUE(fails([](auto & f) { f.SetEpsilon(1); }, "Epsilon is 1"));
  EXPECT_TRUE(fails([](auto & f) { f.SetBackground(RandomHologram(40, 41)); }, "[40, 41]"));
  EXPECT_TRUE(
    fails([](auto & f) { f.SetBackground(RandomHologram<itk::Image<int, 2>>(40, 40)); }, "background's pixels"));
  EXPECT_TRUE(fails([&](auto &) { hologram->SetSpacing(1); }, "narrower than a pixel"));
}
} // namespace test
