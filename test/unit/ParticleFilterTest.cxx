#include "Holograms.h"
#include "itkHologramSimulationSource.h"

#include <cstring>
#include <omp.h>

namespace test
{
template <typename TBackend>
using ParticleFilter = OnBackend<TBackend>;
TYPED_TEST_SUITE(ParticleFilter, AllBackends);

Picture::Pointer
Simulate(const std::vector<itk::HologramDisc> & discs, unsigned int scattered = 0)
{
  const auto source = itk::HologramSimulationSource::New();
  source->SetSize({ 300, 260 });
  source->SetSpacing(itk::MakeVector(0.01, 0.01));
  source->SetWavelength(wavelength);
  source->SetNoise(0.02);
  source->SetDiscs(discs);
  if (scattered > 0)
  {
    source->ScatterDiscs(scattered, { 20, 70 }, { 0.04, 0.12 });
  }
  source->Update();
  return source->GetOutput();
}

template <typename TPointer>
std::vector<double>
Table(const TPointer & filter)
{
  filter->UpdateLargestPossibleRegion();
  std::vector<double> values;
  for (const itk::HologramParticle & particle : filter->GetParticles())
  {
    values.insert(values.end(),
                  { particle.Position[0],
                    particle.Position[1],
                    particle.Position[2],
                    particle.FocusScore,
                    static_cast<double>(particle.Status) });
  }
  return values;
}

TYPED_TEST(ParticleFilter, GivesPositionsInPhysicalSpace)
{
  const auto hologram = Simulate({ { 1.2, 1.5, 30, 0.08 } });
  hologram->DisconnectPipeline();
  hologram->SetRegions({ { 10, -20 }, { 300, 260 } });
  hologram->SetOrigin(itk::MakePoint(5.0, 7.0));
  Picture::DirectionType flipped;
  flipped(0, 0) = -1;
  flipped(1, 1) = 1;
  hologram->SetDirection(flipped);
  const auto filter = NewFilter<Particles<TypeParam, Picture>>(hologram, 25, 35, 0);
  filter->Update();
  ASSERT_EQ(filter->GetParticles().size(), 1U);
  const itk::HologramParticle & particle = filter->GetParticles().front();
  EXPECT_NEAR(particle.Index[0], 130, 0.1);
  EXPECT_NEAR(particle.Index[1], 130, 0.1);
  EXPECT_NEAR(particle.Position[0], 3.7, 0.001);
  EXPECT_NEAR(particle.Position[1], 8.3, 0.001);
  EXPECT_NEAR(particle.Position[2], 30, 0.05);
  EXPECT_NEAR(particle.FocusScore, 1, 0.1);
  EXPECT_EQ(filter->GetDepthMap()->GetOrigin(), hologram->GetOrigin());
  EXPECT_NEAR(filter->GetDepthMap()->GetPixel({ 130, 130 }), 30, 0.05);
  EXPECT_LT(filter->GetFocusImage()->GetPixel({ 130, 130 }), 0.2);
}

TYPED_TEST(ParticleFilter, IsTheSameInEveryRunOnAnyNumberOfThreadsAndCloseToTheCpu)
{
  omp_set_num_threads(3);
  const auto hologram = Simulate({}, 25);
  const auto onCpu = Table(NewFilter<Particles<Cpu, Picture>>(hologram, 20, 70, 0));
  ASSERT_GT(onCpu.size(), 5U * 18);
  const auto filter = NewFilter<Particles<TypeParam, Picture>>(hologram, 20, 70, 0);
  const auto first = Table(filter);
  EXPECT_LT(LargestDifference(first, onCpu), 1e-3);
  for (const unsigned int threads : { 1, 3 })
  {
    filter->GetMultiThreader()->SetMaximumNumberOfThreads(threads);
    filter->SetGenerateImages(threads == 3);
    EXPECT_EQ(Table(filter), first);
    EXPECT_EQ(filter->GetFocusImage()->GetBufferedRegion().GetNumberOfPixels(), threads == 3 ? 300U * 260 : 0);
  }
}

TYPED_TEST(ParticleFilter, FollowsANewHologramWithoutImages)
{
  const auto filter = NewFilter<Particles<TypeParam, Picture>>(nullptr, 25, 35, 0);
  filter->GenerateImagesOff();
  for (const double depth : { 27.0, 33.0 })
  {
    filter->SetInput(Simulate({ { 1.2, 1.5, depth, 0.08 } }));
    filter->Update();
    ASSERT_EQ(filter->GetParticles().size(), 1U);
    EXPECT_NEAR(filter->GetParticles().front().Position[2], depth, 0.05);
  }
  filter->GenerateImagesOn();
  filter->Update();
  EXPECT_LT(filter->GetFocusImage()->GetPixel({ 120, 150 }), 0.2);
}

TYPED_TEST(ParticleFilter, CopesWithMoreCandidatesThanCells)
{
  const auto filter = NewFilter<Particles<TypeParam, Picture>>(RandomHologram(101, 83), 2, 16, 0);
  filter->SetSensitivity(50);
  filter->GenerateImagesOff();
  const auto first = Table(filter);
  EXPECT_GT(first.size(), 5U * 100);
  filter->Modified();
  EXPECT_EQ(Table(filter), first);
}

TYPED_TEST(ParticleFilter, WorksAgainAfterRunningOutOfMemory)
{
  const auto hologram = Simulate({}, 5);
  const auto make = [&] { return NewFilter<Particles<TypeParam, Picture>>(hologram, 15, 75, 0); };
  const auto filter = make();
  ExpectRecoveryFromEachShortage<TypeParam>(filter, [&] { EXPECT_EQ(Table(filter), Table(make())); });
}

TYPED_TEST(ParticleFilter, NeedsNoRoomForTheStack)
{
  const auto hologram = Simulate({}, 5);
  const auto make = [&] { return NewFilter<Particles<TypeParam, Picture>>(hologram, 15, 75, 400); };
  auto &     device = itk::om::Device::Get(TypeParam::backend);
  const auto expected = Table(make());
  device.SetMemoryLimit(sizeof(float) * hologram->GetBufferedRegion().GetNumberOfPixels() * 400 / 4);
  std::vector<double> found;
  EXPECT_NO_THROW(found = Table(make()));
  device.SetMemoryLimit(0);
  EXPECT_FALSE(expected.empty());
  EXPECT_EQ(found, expected);
}

TEST(ParticleErrors, NameTheValueAndTheCause)
{
  using Filter = Particles<Cpu, Picture>;
  EXPECT_TRUE(FailsWith(NewFilter<Filter>(RandomHologram(100, 100), 20, 20, 0), "range of depths"));
  EXPECT_TRUE(FailsWith(NewFilter<Filter>(RandomHologram(100, 9), 20, 30, 0), "100 x 9"));
  EXPECT_TRUE(FailsWith(NewFilter<Filter>(RandomHologram(100, 100), 80000, 180000, 0), "same unit"));
  const auto filter = NewFilter<Filter>(RandomHologram(100, 100), 20, 30, 0);
  filter->SetSensitivity(0);
  EXPECT_TRUE(FailsWith(filter, "sensitivity is 0"));
}
} // namespace test
