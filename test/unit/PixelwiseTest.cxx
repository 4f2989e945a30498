// The edge and equalisation filters as parts of a pipeline. programs/ checks their values.
#include "Support.h"
#include "itkCudaContrastLimitedHistogramEqualization.h"
#include "itkCudaHistogramEqualization.h"
#include "itkCudaScharrImageFilter.h"
#include "itkGPUContrastLimitedHistogramEqualization.h"
#include "itkGPUHistogramEqualization.h"
#include "itkGPUScharrImageFilter.h"
#include "itkStreamingImageFilter.h"

namespace test
{
template <typename TBackend, typename... TImages>
using Scharr = FilterFor<TBackend, itk::CudaScharrImageFilter<TImages...>, itk::GPUScharrImageFilter<TImages...>>;

template <typename TBackend, typename... TImages>
using Global =
  FilterFor<TBackend, itk::CudaHistogramEqualization<TImages...>, itk::GPUHistogramEqualization<TImages...>>;

template <typename TBackend, typename... TImages>
using Tiled = FilterFor<TBackend,
                        itk::CudaContrastLimitedHistogramEqualization<TImages...>,
                        itk::GPUContrastLimitedHistogramEqualization<TImages...>>;

using Bytes = itk::Image<unsigned char, 2>;
using Shorts = itk::Image<short, 2>;
using Volume = itk::Image<float, 3>;

template <typename TBackend>
using Pixelwise = OnBackend<TBackend>;
TYPED_TEST_SUITE(Pixelwise, AllBackends);

template <typename TBackend>
using PixelwiseOnDevice = OnBackend<TBackend>;
TYPED_TEST_SUITE(PixelwiseOnDevice, DeviceBackends);

template <typename TBackend>
std::vector<short>
Chain(const Bytes * image)
{
  using Between = itk::DeviceImage<unsigned char, 2>;
  const auto global = Global<TBackend, Bytes, Between>::New();
  const auto tiled = Tiled<TBackend, Between>::New();
  const auto edges = Scharr<TBackend, Between, Shorts>::New();
  global->SetInput(image);
  tiled->SetInput(global->GetOutput());
  edges->SetInput(tiled->GetOutput());
  edges->NormalizeOff();
  return Result(edges);
}

TYPED_TEST(PixelwiseOnDevice, AChainUploadsOnceAndDownloadsOnce)
{
  const auto   image = RandomImage<Bytes>({ 1300, 1001 }, 20, 90, 0);
  auto &       traffic = itk::om::Device::Get(TypeParam::backend).GetTraffic();
  const size_t uploaded = traffic.uploaded;
  const size_t downloaded = traffic.downloaded;
  EXPECT_EQ(Chain<TypeParam>(image), Chain<Cpu>(image));
  EXPECT_EQ(traffic.uploaded - uploaded, 1300U * 1001);
  EXPECT_EQ(traffic.downloaded - downloaded, 1300U * 1001 * sizeof(short));
}

TYPED_TEST(PixelwiseOnDevice, RefillsAPlainOutputAsItShrinksAndGrows)
{
  const auto   filter = Global<TypeParam, Bytes>::New();
  const auto   onCpu = Global<Cpu, Bytes>::New();
  unsigned int seed = 0;
  for (const unsigned int height : { 900, 900, 900, 400, 1500, 1500, 1500 })
  {
    filter->SetInput(RandomImage<Bytes>({ 2001, height }, 20, 90, ++seed));
    onCpu->SetInput(filter->GetInput());
    EXPECT_EQ(Result(filter), Result(onCpu));
  }
}

TYPED_TEST(PixelwiseOnDevice, WorksAgainAfterRunningOutOfMemory)
{
  const auto filter = Global<TypeParam, Bytes, itk::DeviceImage<unsigned char, 2>>::New();
  filter->SetInput(RandomImage<Bytes>({ 1500, 1000 }, 0, 1, 0));
  itk::om::Device::Get(TypeParam::backend).SetMemoryLimit(1 << 20);
  EXPECT_TRUE(FailsWith(filter, "Out of memory"));
  itk::om::Device::Get(TypeParam::backend).SetMemoryLimit(0);
  const auto result = Result(filter);
  EXPECT_EQ(*std::ranges::max_element(result), 255);
}

/** The input comes in pieces too, through a filter that passes on only what is asked of it. */
template <typename TFilter, typename TConfigure>
void
ExpectPiecesEqualTheWhole(const TConfigure & configure)
{
  const auto image = RandomImage<Volume>({ 21, 18, 15 }, -50, 200, 1);
  image->SetRegions({ { 5, -3, 100 }, { 21, 18, 15 } });
  image->SetSpacing(itk::MakeVector(0.5, 1.0, 3.0));
  std::vector<std::vector<float>> results;
  for (const unsigned int pieces : { 1, 4 })
  {
    const auto source = itk::ScharrImageFilter<Volume>::New();
    const auto filter = TFilter::New();
    const auto streamer = itk::StreamingImageFilter<Volume, Volume>::New();
    source->SetInput(image);
    filter->SetInput(source->GetOutput());
    configure(*filter);
    streamer->SetInput(filter->GetOutput());
    streamer->SetNumberOfStreamDivisions(pieces);
    results.push_back(Result(streamer));
  }
  EXPECT_EQ(results[0], results[1]);
}

TYPED_TEST(Pixelwise, StreamingInPiecesGivesTheSamePixels)
{
  ExpectPiecesEqualTheWhole<Scharr<TypeParam, Volume>>([](auto & f) { f.SetBorder(itk::EdgeEnums::Border::Mirror); });
  ExpectPiecesEqualTheWhole<Scharr<TypeParam, Volume>>([](auto & f)
                                                       { f.SetThresholding(itk::EdgeEnums::Thresholding::Automatic); });
  ExpectPiecesEqualTheWhole<Global<TypeParam, Volume>>([](auto &) {});
  ExpectPiecesEqualTheWhole<Tiled<TypeParam, Volume>>([](auto & f) { f.SetTiles({ 2, 2, 2 }); });
}

TYPED_TEST(Pixelwise, Aborts)
{
  const auto filter = Scharr<TypeParam, Bytes>::New();
  filter->SetInput(RandomImage<Bytes>({ 1500, 1000 }, 0, 9, 0));
  const auto observer =
    filter->AddObserver(itk::ProgressEvent(), [&](const itk::EventObject &) { filter->AbortGenerateDataOn(); });
  EXPECT_THROW(filter->Update(), itk::ProcessAborted);
  filter->RemoveObserver(observer);
  EXPECT_EQ(Result(filter).size(), 1500000U);
}

/** 2^32 + 2^17 pixels, of which more than 2^32 are in one bin. It takes 9 GiB. */
TYPED_TEST(Pixelwise, CountsAndIndicesAreWideEnough)
{
  if (TypeParam::backend == itk::om::Backend::OpenCL && itk::om::Device::Get(TypeParam::backend).GetProperties().isCpu)
  {
    GTEST_SKIP() << "too slow without a GPU";
  }
  const auto image = Bytes::New();
  image->SetRegions(itk::MakeSize(65536, 65538));
  image->Allocate();
  itk::om::PreferHugePages(image->GetBufferPointer(), image->GetBufferedRegion().GetNumberOfPixels());
  image->FillBuffer(100);
  image->SetPixel({ 0, 0 }, 50);
  std::fill_n(&image->GetPixel({ 0, 65537 }), 65536, 104);
  {
    const auto equalize = Global<TypeParam, Bytes>::New();
    equalize->SetInput(image);
    equalize->Update();
    EXPECT_EQ(equalize->GetOutput()->GetPixel({ 0, 0 }), 0);
    EXPECT_EQ(equalize->GetOutput()->GetPixel({ 65535, 65536 }), 255); // a wrapped count would give 127
  }
  const auto edges = Scharr<TypeParam, Bytes, Bytes>::New();
  edges->SetInput(image);
  edges->Update();
  EXPECT_EQ(edges->GetOutput()->GetPixel({ 65535, 65535 }), 0);
  EXPECT_EQ(edges->GetOutput()->GetPixel({ 65535, 65536 }), 2);
}

TEST(Factories, CoverTheUsualOutputsOfEdgeFilters)
{
  if (!itk::om::Device::IsAvailable(itk::om::Backend::OpenCL))
  {
    GTEST_SKIP() << "no such device";
  }
  itk::GPUScharrImageFilterFactory::RegisterOneFactory();
  EXPECT_STREQ((itk::ScharrImageFilter<Bytes, Shorts>::New()->GetNameOfClass()), "GPUScharrImageFilter");
  EXPECT_STREQ(itk::ScharrImageFilter<Volume>::New()->GetNameOfClass(), "GPUScharrImageFilter");
  itk::ObjectFactoryBase::UnRegisterFactory(itk::ObjectFactoryBase::GetRegisteredFactories().back());
}
} // namespace test
