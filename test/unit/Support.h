#ifndef test_Support_h
#define test_Support_h

#include "itkImage.h"
#include "omDevice.h"

#include <gtest/gtest.h>
#include <random>

// Tags, named for the tests' titles.
struct Cpu
{
  static constexpr auto backend = itk::om::Backend::Host;
};
struct Cuda
{
  static constexpr auto backend = itk::om::Backend::Cuda;
};
struct OpenCL
{
  static constexpr auto backend = itk::om::Backend::OpenCL;
};

namespace test
{
using AllBackends = testing::Types<Cpu, Cuda, OpenCL>;
using DeviceBackends = testing::Types<Cuda, OpenCL>;

template <typename TBackend, typename TCudaFilter, typename TOpenCLFilter>
using FilterFor = std::conditional_t<std::is_same_v<TBackend, Cpu>,
                                     typename TCudaFilter::CPUFilterType,
                                     std::conditional_t<std::is_same_v<TBackend, Cuda>, TCudaFilter, TOpenCLFilter>>;

/** Skips where the back end has no device. */
template <typename TBackend>
class OnBackend : public testing::Test
{
protected:
  void
  SetUp() override
  {
    if (!itk::om::Device::IsAvailable(TBackend::backend))
    {
      GTEST_SKIP() << "no such device";
    }
  }
};

/** Whole numbers from `least` to `most`. */
template <typename TImage>
typename TImage::Pointer
RandomImage(const typename TImage::SizeType & size, int least, int most, unsigned int seed)
{
  auto image = TImage::New();
  image->SetRegions(size);
  image->Allocate();
  std::mt19937 random(seed);
  std::generate_n(
    image->GetBufferPointer(),
    image->GetBufferedRegion().GetNumberOfPixels(),
    [&] { return static_cast<typename TImage::PixelType>(least + static_cast<int>(random() % (most - least + 1))); });
  return image;
}

template <typename TImage>
std::vector<typename TImage::PixelType>
PixelsOf(const TImage * image)
{
  return { image->GetBufferPointer(), image->GetBufferPointer() + image->GetBufferedRegion().GetNumberOfPixels() };
}

template <typename TPointer>
auto
Result(const TPointer & filter)
{
  filter->UpdateLargestPossibleRegion();
  return PixelsOf(filter->GetOutput());
}

/** NaN if any value is. */
template <typename TA, typename TB>
double
LargestDifference(const std::vector<TA> & a, const std::vector<TB> & b)
{
  EXPECT_EQ(a.size(), b.size());
  double largest = 0;
  for (size_t i = 0; i < std::min(a.size(), b.size()); ++i)
  {
    const double difference = std::abs(static_cast<TB>(a[i]) - b[i]);
    largest = std::isnan(difference) ? difference : std::max(largest, difference);
  }
  return largest;
}

template <typename TPointer>
testing::AssertionResult
FailsWith(const TPointer & filter, const std::string & words)
{
  try
  {
    filter->UpdateLargestPossibleRegion();
  }
  catch (const itk::ExceptionObject & error)
  {
    const std::string description = error.GetDescription();
    return testing::AssertionResult(description.contains(words)) << description;
  }
  return testing::AssertionFailure() << "no exception";
}
/** Lets a new filter fail at ever larger allocations, and calls `check` once the device is large enough. */
template <typename TBackend, typename TPointer, typename TCheck>
void
ExpectRecoveryFromEachShortage(const TPointer & filter, const TCheck & check)
{
  if (TBackend::backend == itk::om::Backend::Host)
  {
    GTEST_SKIP() << "the host has no limit";
  }
  auto & device = itk::om::Device::Get(TBackend::backend);
  size_t limit = 1000;
  for (device.SetMemoryLimit(limit); FailsWith(filter, "Out of memory"); device.SetMemoryLimit(limit))
  {
    limit += limit / 4;
  }
  device.SetMemoryLimit(0);
  EXPECT_GT(limit, 1000U);
  check();
}
} // namespace test

#endif
