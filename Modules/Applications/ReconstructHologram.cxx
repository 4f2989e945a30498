#include "CommandLine.h"
#include "DeviceChoice.h"
#include "ImageFiles.h"
#include "Length.h"
#include "ProgressBar.h"
#include "itkCudaAngularSpectrumHologramReconstructionFilter.h"
#include "itkCudaHologramParticleFilter.h"
#include "itkCudaWaveletHologramReconstructionFilter.h"
#include "itkGPUAngularSpectrumHologramReconstructionFilter.h"
#include "itkGPUHologramParticleFilter.h"
#include "itkGPUWaveletHologramReconstructionFilter.h"

#include <iomanip>
#include <omp.h>

namespace itk::om
{
namespace
{
using Picture = Image<float, 2>;
using Border = HologramEnums::Border;
using Method = HologramEnums::Method;
using ParticleFilter = HologramParticleFilter<Picture>;
using StackFilter = HologramStackFilter<Picture, Image<float, 3>>;

struct Settings
{
  std::vector<std::string> holograms;
  std::string              background;
  double                   wavelength = 0;
  double                   refractiveIndex = 1;
  std::array<double, 2>    pitch{};
  std::array<double, 2>    depths{};
  unsigned int             planes = 0;
  Method                   method = Method::Wavelet;
  Border                   border = Border::Mean;
  double                   sensitivity = 1;
  std::string              particles;
  std::string              stack;
  std::string              focusImage;
  std::string              depthMap;

  bool
  WantsImages() const
  {
    return !focusImage.empty() || !depthMap.empty();
  }

  bool
  WantsParticles() const
  {
    return !particles.empty() || this->WantsImages() || stack.empty();
  }
};

/** A new image on the same pixels: a pipeline writes to its input's regions, so threads must not share one. */
Picture::Pointer
Alias(const Picture * picture)
{
  auto alias = Picture::New();
  alias->Graft(picture);
  return alias;
}

void
WriteRows(std::ostream & out, size_t frame, const ParticleFilter & filter)
{
  const auto spacing = filter.GetInput()->GetSpacing();
  const auto write = [&](std::initializer_list<double> values, double scale)
  {
    for (const double value : values)
    {
      out << ',' << value * scale;
    }
  };
  out << std::fixed << std::setprecision(3);
  for (const HologramParticle & particle : filter.GetParticles())
  {
    out << frame;
    write({ particle.Index[0] * spacing[0], particle.Index[1] * spacing[1], particle.Position[2], particle.Diameter },
          micrometresPerMillimetre);
    out << ',' << particle.Status;
    write({ particle.MajorAxis, particle.MinorAxis }, micrometresPerMillimetre);
    write({ particle.Orientation * Math::deg_per_rad, particle.Contrast, particle.FocusScore }, 1);
    out << '\n';
  }
}

class Reconstruction
{
public:
  Reconstruction(const Settings & settings, std::optional<Backend> choice)
    : m_Settings(settings)
    , m_First(ReadPicture(settings.holograms.front(), settings.pitch))
    , m_Background(settings.background.empty() ? nullptr : ReadPicture(settings.background, settings.pitch))
    , m_Backend(ChooseBackend(choice, this->EstimateSecondsOnCpu()))
    , m_Bar(settings.holograms.size() * (int{ settings.WantsParticles() } + int{ !settings.stack.empty() }))
  {
  }

  void
  WriteStack(const OutputFile & file)
  {
    StackFilter::Pointer filter;
    if (m_Settings.method == Method::Wavelet)
    {
      filter =
        NewFilter<CudaWaveletHologramReconstructionFilter<Picture>, GPUWaveletHologramReconstructionFilter<Picture>>(
          m_Backend);
    }
    else
    {
      filter = NewFilter<CudaAngularSpectrumHologramReconstructionFilter<Picture>,
                         GPUAngularSpectrumHologramReconstructionFilter<Picture>>(m_Backend);
    }
    this->Configure(*filter);
    filter->SetInput(m_First);
    filter->UpdateOutputInformation();
    WriteVolume(filter->GetOutput(), file);
  }

  /** Calls done(frame, filter) for each hologram, in order. */
  void
  MeasureParticles(const std::function<void(size_t, ParticleFilter &)> & done)
  {
    // A thread for each hologram needs no barriers, but a window of planes each.
    constexpr size_t mostPixelsAtOnce = 1 << 25;
    const size_t     frames = m_Settings.holograms.size();
    const size_t     threads = omp_get_max_threads();
    const bool       byFrame = m_Backend == Backend::Host && frames >= 2 * threads &&
                         threads * m_First->GetBufferedRegion().GetNumberOfPixels() <= mostPixelsAtOnce;
    std::vector<ParticleFilter::Pointer> filters(byFrame ? threads : 1);
    std::generate(filters.begin(), filters.end(), [&] { return this->NewParticleFilter(); });

    for (size_t first = 0; first < frames; first += filters.size())
    {
      const int                       count = static_cast<int>(std::min(filters.size(), frames - first));
      std::vector<std::exception_ptr> errors(count);
      for (int i = 0; i < count; ++i)
      {
        filters[i]->SetInput(first + i == 0 ? m_First : ReadPicture(m_Settings.holograms[first + i], m_Settings.pitch));
      }
      const auto update = [&](int i)
      {
        try
        {
          this->Update(*filters[i], first + i);
        }
        catch (...)
        {
          errors[i] = std::current_exception();
        }
      };
      if (count == 1)
      {
        update(0);
      }
      else
      {
#pragma omp parallel for
        for (int i = 0; i < count; ++i)
        {
          update(i);
        }
      }
      for (int i = 0; i < count; ++i)
      {
        if (errors[i])
        {
          std::rethrow_exception(errors[i]);
        }
        done(first + i, *filters[i]);
      }
    }
  }

private:
  double
  EstimateSecondsOnCpu() const
  {
    constexpr double secondsPerVoxel = 3e-9; // on one thread
    const auto       size = m_First->GetBufferedRegion().GetSize();
    const Optics     optics{ { int(size[0]), int(size[1]) },
                         m_Settings.pitch,
                         m_Settings.wavelength / m_Settings.refractiveIndex };
    const double     planes = m_Settings.planes > 0
                                ? m_Settings.planes
                                : (m_Settings.depths[1] - m_Settings.depths[0]) / optics.PlaneSpacing(m_Settings.depths[0]);
    return secondsPerVoxel * planes * double(size[0] * size[1] * m_Settings.holograms.size()) / omp_get_max_threads();
  }

  template <typename TFilter>
  void
  Configure(TFilter & filter)
  {
    filter.SetWavelength(m_Settings.wavelength);
    filter.SetRefractiveIndex(m_Settings.refractiveIndex);
    filter.SetMinimumDepth(m_Settings.depths[0]);
    filter.SetMaximumDepth(m_Settings.depths[1]);
    filter.SetNumberOfPlanes(m_Settings.planes);
    filter.SetBorder(m_Settings.border);
    if (m_Background)
    {
      filter.SetBackground(Alias(m_Background));
    }
    m_Bar.Watch(filter);
  }

  ParticleFilter::Pointer
  NewParticleFilter()
  {
    auto filter = NewFilter<CudaHologramParticleFilter<Picture>, GPUHologramParticleFilter<Picture>>(m_Backend);
    this->Configure(*filter);
    filter->SetMethod(m_Settings.method);
    filter->SetSensitivity(m_Settings.sensitivity);
    filter->SetGenerateImages(m_Settings.WantsImages());
    return filter;
  }

  void
  Update(ParticleFilter & filter, size_t frame) const
  {
    try
    {
      filter.UpdateLargestPossibleRegion();
    }
    catch (const ExceptionObject & error)
    {
      Fail(m_Settings.holograms[frame], ": ", error.GetDescription());
    }
  }

  const Settings & m_Settings;
  Picture::Pointer m_First;
  Picture::Pointer m_Background;
  Backend          m_Backend;
  ProgressBar      m_Bar;
};

/** Returns the summary. */
std::string
MeasureAndWrite(Reconstruction &                  reconstruction,
                std::ostream *                    table,
                const std::optional<OutputFile> & focusImage,
                const std::optional<OutputFile> & depthMap)
{
  constexpr double white = 1.5; // the background is 1
  size_t           all = 0;
  size_t           good = 0;
  double           smallest = 0;
  if (table)
  {
    *table
      << "frame,x_um,y_um,z_um,diameter_um,status,major_axis_um,minor_axis_um,orientation_deg,contrast,focus_score\n";
  }
  reconstruction.MeasureParticles(
    [&](size_t frame, ParticleFilter & filter)
    {
      const auto & particles = filter.GetParticles();
      all += particles.size();
      good +=
        std::count_if(particles.begin(),
                      particles.end(),
                      [](const HologramParticle & particle) { return particle.Status == HologramEnums::Status::Ok; });
      smallest = std::max(smallest, filter.GetSmallestDetectableDiameter());
      if (table)
      {
        WriteRows(*table, frame, filter);
      }
      if (focusImage)
      {
        WritePicture(filter.GetFocusImage(), white, *focusImage);
      }
      if (depthMap)
      {
        WritePicture(filter.GetDepthMap(), white, *depthMap);
      }
    });
  std::ostringstream summary;
  summary << all << " particles, " << good << " ok. Smallest detectable diameter: " << std::setprecision(3)
          << smallest * micrometresPerMillimetre << " um.\n";
  return summary.str();
}

void
Reconstruct(const Settings & settings, std::optional<Backend> choice)
{
  if (settings.holograms.size() > 1 && (settings.WantsImages() || !settings.stack.empty()))
  {
    throw UsageError("--stack, --focus-image and --depth-map take a single hologram.");
  }
  std::vector<std::string> inputs = settings.holograms;
  inputs.push_back(settings.background);
  VerifyDistinct(inputs, { settings.particles, settings.stack, settings.focusImage, settings.depthMap });
  std::array files{ OutputIfNamed(settings.particles),
                    OutputIfNamed(settings.stack),
                    OutputIfNamed(settings.focusImage),
                    OutputIfNamed(settings.depthMap) };
  auto & [particles, stack, focusImage, depthMap] = files;
  for (const std::string & name : { settings.stack, settings.depthMap })
  {
    if (!name.empty())
    {
      RequireReals(name);
    }
  }

  std::string        summary;
  std::ostringstream printed;
  {
    Reconstruction reconstruction(settings, choice);
    if (settings.WantsParticles())
    {
      const bool print = !particles && !settings.WantsImages();
      summary = MeasureAndWrite(reconstruction,
                                print       ? &printed
                                : particles ? &particles->Text()
                                            : nullptr,
                                focusImage,
                                depthMap);
    }
    if (stack)
    {
      reconstruction.WriteStack(*stack);
    }
  }
  for (auto & file : files)
  {
    if (file)
    {
      file->Commit();
    }
  }
  if (!(std::cout << printed.str() << std::flush))
  {
    Fail("Cannot write to standard output.");
  }
  std::cerr << summary;
}
} // namespace
} // namespace itk::om

int
main(int argc, char ** argv)
{
  using namespace itk::om;
  Settings settings;
  return Main(
    argc,
    argv,
    { "ReconstructHologram",
      "Measures the particles in in-line holograms, or reconstructs their planes. With no output named, it prints the "
      "table of particles.",
      { { "HOLOGRAM", &settings.holograms, "One picture each", Option::Required },
        { "--wavelength", AsLength(settings.wavelength), "In vacuum, as in 632.8nm", Option::Required },
        { "--pixel-size", AsPixelSize(settings.pitch), "As in 10um, or 5umx7um", Option::Required },
        { "--depth", AsRange(settings.depths), "Distances from the sensor, as in 80mm:180mm", Option::Required },
        { "--planes", &settings.planes, "How many (default: as many as the optics resolve)" },
        { "--background", &settings.background, "The same view without particles" },
        { "--refractive-index", &settings.refractiveIndex, "Of the medium (default 1)" },
        { "--method", AsChoice(settings.method, { Method::Wavelet, Method::AngularSpectrum }), "Default: wavelet" },
        { "--border",
          AsChoice(settings.border, { Border::Mean, Border::Edge, Border::Periodic }),
          "What lies outside the frame (default: mean)" },
        { "--sensitivity", &settings.sensitivity, "Above 1, fewer missed particles and more false ones (default 1)" },
        { "--particles", &settings.particles, "Write the particles as CSV" },
        { "--stack", &settings.stack, "Write the planes" },
        { "--focus-image", &settings.focusImage, "Write the extended-focus image" },
        { "--depth-map", &settings.depthMap, "Write the particles' depths in mm" } },
      [&](std::optional<Backend> choice) { Reconstruct(settings, choice); } });
}
