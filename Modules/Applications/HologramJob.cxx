#include "HologramJob.h"

#include "DeviceChoice.h"
#include "ImageFiles.h"
#include "itkCudaAngularSpectrumHologramReconstructionFilter.h"
#include "itkCudaHologramParticleFilter.h"
#include "itkCudaWaveletHologramReconstructionFilter.h"
#include "itkGPUAngularSpectrumHologramReconstructionFilter.h"
#include "itkGPUHologramParticleFilter.h"
#include "itkGPUWaveletHologramReconstructionFilter.h"
#include "itkMedianBackground.h"

namespace itk::om
{
namespace
{
HologramJob::Picture::Pointer
Alias(const HologramJob::Picture * picture)
{
  auto alias = HologramJob::Picture::New();
  alias->Graft(picture);
  return alias;
}
} // namespace

HologramJob::HologramJob(const HologramSettings &       settings,
                         const std::vector<FrameFile> & frames,
                         std::optional<Backend>         choice)
  : m_Settings(settings)
  , m_Frames(frames)
{
  this->FindExample();
  m_Backend = ChooseBackend(choice, this->EstimateSecondsOnCpu());
  m_Devices = ChooseDevices(m_Backend, settings.devices);
  if (const std::string file = settings.BackgroundFile(); !file.empty())
  {
    m_Backgrounds[0] = AsPicture(ReadRaster(file), file, settings.pitch);
  }
}

/** The series has the size of its first frame that can be read, unless the next two agree on another. */
void
HologramJob::FindExample()
{
  std::vector<std::pair<size_t, Picture::Pointer>> read;
  std::exception_ptr                               error;
  for (size_t frame = 0; frame < m_Frames.size() && read.size() < 3; ++frame)
  {
    try
    {
      read.emplace_back(frame, this->Read(frame));
    }
    catch (const ExceptionObject &)
    {
      error = error ? error : std::current_exception();
    }
  }
  if (read.empty())
  {
    std::rethrow_exception(error);
  }
  const auto size = [&](size_t i) { return read[i].second->GetBufferedRegion().GetSize(); };
  std::tie(m_ExampleFrame, m_Example) = read[read.size() == 3 && size(0) != size(1) && size(1) == size(2) ? 1 : 0];
}

double
HologramJob::EstimateSecondsOnCpu() const
{
  constexpr double secondsPerVoxel = 3e-9; // on one thread
  const auto       size = m_Example->GetBufferedRegion().GetSize();
  const Optics     optics{ { int(size[0]), int(size[1]) },
                           m_Settings.pitch,
                           m_Settings.wavelength / m_Settings.refractiveIndex };
  const double planes = m_Settings.planes > 0
                          ? m_Settings.planes
                          : (m_Settings.depths[1] - m_Settings.depths[0]) / optics.PlaneSpacing(m_Settings.depths[0]);
  return secondsPerVoxel * planes * double(size[0] * size[1] * m_Frames.size()) / omp_get_max_threads();
}

size_t
HologramJob::CountLanes() const
{
  // A lane needs no barriers, but a window of planes of its own. Several keep one GPU busy while they read and select.
  constexpr size_t mostPixelsAtOnce = 1 << 25;
  const size_t     threads = omp_get_max_threads();
  const size_t     fitting = mostPixelsAtOnce / m_Example->GetBufferedRegion().GetNumberOfPixels();
  if (m_Backend == Backend::Host)
  {
    return m_Frames.size() >= 2 * threads && threads <= fitting ? threads : 1;
  }
  const DeviceProperties & device = Device::Get(m_Backend, m_Devices.front()).GetProperties();
  const size_t             each =
    device.isCpu ? 1 : std::min({ threads / m_Devices.size(), fitting / 2, device.memoryBytes >> 32 });
  return std::min(m_Frames.size(), m_Devices.size() * std::clamp<size_t>(each, 1, 12));
}

template <typename TFilter>
void
HologramJob::Configure(TFilter & filter)
{
  filter.SetWavelength(m_Settings.wavelength);
  filter.SetRefractiveIndex(m_Settings.refractiveIndex);
  filter.SetLayers(m_Settings.layers);
  filter.SetMinimumDepth(m_Settings.depths[0]);
  filter.SetMaximumDepth(m_Settings.depths[1]);
  filter.SetNumberOfPlanes(m_Settings.planes);
  filter.SetBorder(m_Settings.border);
  filter.SetInput(Alias(m_Example));
  filter.SetBackground(this->BackgroundFor(m_ExampleFrame));
}

auto
HologramJob::NewParticleFilter(size_t lane, size_t lanes) -> ParticleFilter::Pointer
{
  auto filter = NewFilter<CudaHologramParticleFilter<Picture>, GPUHologramParticleFilter<Picture>>(
    m_Backend, lanes == 1 || m_Devices.empty() ? m_Devices : std::vector{ m_Devices[lane % m_Devices.size()] });
  this->Configure(*filter);
  filter->SetMethod(m_Settings.method);
  filter->SetSensitivity(m_Settings.sensitivity);
  filter->SetSourceDistance(m_Settings.sourceDistance);
  filter->GenerateImagesOff();
  filter->UpdateOutputInformation(); // so that wrong settings are not taken for bad frames
  return filter;
}

auto
HologramJob::NewStackFilter() -> StackFilter::Pointer
{
  StackFilter::Pointer filter;
  if (m_Settings.method == HologramEnums::Method::Wavelet)
  {
    filter =
      NewFilter<CudaWaveletHologramReconstructionFilter<Picture>, GPUWaveletHologramReconstructionFilter<Picture>>(
        m_Backend, m_Devices);
  }
  else
  {
    filter = NewFilter<CudaAngularSpectrumHologramReconstructionFilter<Picture>,
                       GPUAngularSpectrumHologramReconstructionFilter<Picture>>(m_Backend, m_Devices);
  }
  this->Configure(*filter);
  filter->UpdateOutputInformation();
  return filter;
}

auto
HologramJob::Read(size_t frame) const -> Picture::Pointer
{
  if (m_Example && frame == m_ExampleFrame)
  {
    return Alias(m_Example);
  }
  auto       picture = AsPicture(m_Frames[frame].Read(), m_Frames[frame].Name(), m_Settings.pitch);
  const auto size = picture->GetBufferedRegion().GetSize();
  if (m_Example && size != m_Example->GetBufferedRegion().GetSize())
  {
    Fail(m_Frames[frame].Name(),
         " has ",
         size,
         " pixels, but the series has ",
         m_Example->GetBufferedRegion().GetSize(),
         ".");
  }
  return picture;
}

auto
HologramJob::MedianOf(size_t first, size_t span, size_t count) const -> Picture::Pointer
{
  const auto median = MedianBackground::New();
  median->SetWindowSize(m_Settings.backgroundFrames);
  for (size_t k = 0; k < count; ++k)
  {
    Picture::Pointer picture;
    try
    {
      picture = this->Read(first + k * span / count);
    }
    catch (const ExceptionObject &)
    {
      continue; // it is reported when its turn comes
    }
    median->AddFrame(picture);
  }
  return median->GetBackground();
}

auto
HologramJob::BackgroundFor(size_t frame) -> Picture::Pointer
{
  const size_t count = std::min<size_t>(m_Settings.backgroundFrames, m_Frames.size());
  const bool   moving = m_Settings.background == "moving";
  // The window moves in steps of a quarter of its length.
  const size_t step = 1 + count / 4;
  const size_t middle = frame / step * step + step / 2;
  const size_t first = moving ? std::min(middle - std::min(middle, count / 2), m_Frames.size() - count) : 0;

  const std::scoped_lock lock(m_Mutex);
  Picture::Pointer &     background = m_Backgrounds[first];
  if (!background && m_Settings.HasMedianBackground())
  {
    background = this->MedianOf(first, moving ? count : m_Frames.size(), count);
    m_Backgrounds.erase(m_Backgrounds.begin(), m_Backgrounds.lower_bound(first - std::min(first, 4 * step)));
  }
  return background ? Alias(background) : nullptr;
}
} // namespace itk::om
