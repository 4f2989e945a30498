#include "Holograms.h"
#include "itkExtractImageFilter.h"

namespace test
{
template <typename TBackend>
using DeviceImages = OnBackend<TBackend>;
TYPED_TEST_SUITE(DeviceImages, DeviceBackends);

using DevicePicture = itk::DeviceImage<float, 2>;
using DeviceStack = itk::DeviceImage<float, 3>;

TYPED_TEST(DeviceImages, AreOnTheHostAfterUpdateAndEmptyThereAfterUpdateOnDevice)
{
  const auto    expected = Result(NewFilter<Wavelet<TypeParam, Picture>>(RandomHologram(50, 40), 5, 9, 3));
  const auto    filter = NewFilter<Wavelet<TypeParam, Picture, DeviceStack>>(RandomHologram(50, 40), 5, 9, 3);
  DeviceStack * stack = filter->GetOutput();
  const std::vector<std::function<float()>> readers{
    [&] { return stack->GetBufferPointer()[1]; },
    [&] { return stack->GetPixel({ 1, 0, 0 }); },
    [&] { return (++itk::ImageRegionConstIterator<Stack>(stack, stack->GetBufferedRegion())).Get(); },
    [&]
    {
      filter->Update();
      return static_cast<Stack *>(stack)->GetPixel({ 1, 0, 0 });
    }
  };
  for (const auto & read : readers)
  {
    filter->Modified();
    filter->UpdateOnDevice();
    EXPECT_TRUE(stack->IsOnDevice());
    EXPECT_EQ(stack->GetPixelContainer()->Size(), 0U);
    EXPECT_EQ(read(), expected[1]);
    EXPECT_FALSE(stack->IsOnDevice());
    EXPECT_EQ(PixelsOf(stack), expected);
  }
}

TYPED_TEST(DeviceImages, AreDownloadedForAnyOtherConsumer)
{
  const auto filter = NewFilter<Wavelet<TypeParam, Picture, DeviceStack>>(RandomHologram(50, 40), 5, 9, 3);
  const auto extract = itk::ExtractImageFilter<Stack, Picture>::New();
  extract->SetInput(filter->GetOutput());
  extract->SetExtractionRegion({ { 0, 0, 2 }, { 50, 40, 0 } });
  extract->SetDirectionCollapseToIdentity();
  EXPECT_LT(
    LargestDifference(Result(extract), Result(NewFilter<Wavelet<Cpu, Picture>>(RandomHologram(50, 40), 9, 9, 1))),
    1e-5);
}

TYPED_TEST(DeviceImages, StayOnTheDeviceBetweenOurFilters)
{
  const auto first = NewFilter<Particles<TypeParam, Picture, DevicePicture>>(RandomHologram(80, 80), 5, 9, 0);
  const auto second = NewFilter<Wavelet<TypeParam, DevicePicture>>(first->GetOutput(), 5, 9, 3);
  const auto chained = Result(second);
  EXPECT_TRUE(first->GetOutput()->IsOnDevice());
  EXPECT_FALSE(first->GetDepthMap()->IsOnDevice());

  second->GPUEnabledOff();
  EXPECT_LT(LargestDifference(Result(second), chained), 1e-5);
  EXPECT_FALSE(first->GetOutput()->IsOnDevice());
}

TYPED_TEST(DeviceImages, CrossTheBusInSlicesAndShareThroughAGraft)
{
  const auto image = RandomHologram<DevicePicture>(1777, 1531);
  const auto expected = PixelsOf(image.GetPointer());
  image->MoveToDevice(itk::om::Device::Get(TypeParam::backend));
  const auto graft = DevicePicture::New();
  graft->Graft(static_cast<const Picture *>(image));
  EXPECT_TRUE(graft->IsOnDevice());
  EXPECT_EQ(PixelsOf(graft.GetPointer()), expected);
  EXPECT_FALSE(image->IsOnDevice());
}

TYPED_TEST(DeviceImages, AreChosenByIndexOrName)
{
  const auto filter = NewFilter<Wavelet<TypeParam, Picture>>(RandomHologram(50, 40), 5, 9, 3);
  const auto expected = Result(filter);
  filter->SetDevice(itk::om::Device::Get(TypeParam::backend).GetProperties().name.substr(0, 8));
  EXPECT_EQ(Result(filter), expected);
  filter->SetDevice("99");
  EXPECT_TRUE(FailsWith(filter, "no device \"99\". The devices are 0 ("));
}
} // namespace test
