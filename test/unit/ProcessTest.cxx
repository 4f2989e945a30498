#include "Holograms.h"

#include <future>
#include <sys/wait.h>
#include <unistd.h>

namespace test
{
template <typename TBackend>
using Process = OnBackend<TBackend>;
TYPED_TEST_SUITE(Process, AllBackends);

TYPED_TEST(Process, TwoThreadsRunAFilterEach)
{
  const auto reconstruct = [](unsigned int seed)
  { return Result(NewFilter<Wavelet<TypeParam, Picture>>(RandomHologram(200, 150, seed), 5, 30, 20)); };
  auto       other = std::async(std::launch::async, reconstruct, 1);
  const auto own = reconstruct(2);
  EXPECT_EQ(other.get(), reconstruct(1));
  EXPECT_EQ(own, reconstruct(2));
}

TYPED_TEST(Process, ExitsWithAFilterAlive)
{
  static const auto filter = NewFilter<Wavelet<TypeParam, Picture>>(RandomHologram(50, 40), 5, 9, 3);
  EXPECT_EQ(Result(filter).size(), 50U * 40 * 3);
}

TYPED_TEST(Process, AfterAForkTheCpuWorksAndAUsedGpuThrows)
{
  const auto filter = NewFilter<Wavelet<TypeParam, Picture>>(RandomHologram(200, 150), 5, 30, 20);
  const auto onCpu = NewFilter<Wavelet<Cpu, Picture>>(RandomHologram(200, 150), 5, 30, 20);
  filter->Update();
  const auto  expected = Result(onCpu);
  const pid_t child = fork();
  if (child == 0)
  {
    alarm(20);
    filter->Modified();
    onCpu->Modified();
    _exit(Result(onCpu) == expected && (std::is_same_v<TypeParam, Cpu> || FailsWith(filter, "forked")) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

template <typename TFactory, typename TFilter>
void
ExpectFactoryFollowsTheDevice(const char * missing)
{
  const bool available = itk::om::Device::IsAvailable(TFilter::DeviceBackend);
  const auto before = itk::ObjectFactoryBase::GetRegisteredFactories().size();
  TFactory::RegisterOneFactory();
  EXPECT_EQ(dynamic_cast<TFilter *>(TFilter::CPUFilterType::New().GetPointer()) != nullptr, available);
  if (itk::ObjectFactoryBase::GetRegisteredFactories().size() > before)
  {
    itk::ObjectFactoryBase::UnRegisterFactory(itk::ObjectFactoryBase::GetRegisteredFactories().back());
  }

  const auto filter = NewFilter<TFilter>(RandomHologram<typename TFilter::InputImageType>(50, 40), 5, 9, 3);
  EXPECT_TRUE(available || FailsWith(filter, missing));
  filter->GPUEnabledOff();
  EXPECT_NO_THROW(filter->Update());
}

TEST(Factories, OverrideNewOnlyWhereADeviceWorks)
{
  using Bytes = itk::Image<unsigned char, 2>;
  ExpectFactoryFollowsTheDevice<itk::CudaWaveletHologramReconstructionFilterFactory, Wavelet<Cuda, Bytes>>("CUDA");
  ExpectFactoryFollowsTheDevice<itk::GPUAngularSpectrumHologramReconstructionFilterFactory,
                                AngularSpectrum<OpenCL, Bytes>>("OpenCL");
  ExpectFactoryFollowsTheDevice<itk::GPUHologramParticleFilterFactory, Particles<OpenCL, Picture>>("OpenCL");
}
} // namespace test
