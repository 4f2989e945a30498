#include "DeviceChoice.h"
#include "HologramReport.h"
#include "ImageFiles.h"
#include "ParticleSeries.h"
#include "Text.h"
#include "itkHologramAutofocus.h"
#include "omSystem.h"

namespace itk::om
{
namespace
{
constexpr double white = 1.5; // in a picture of integers; the background is 1

void
VerifyUsage(const HologramSettings & settings, size_t frames)
{
  const auto refuse = [](bool wrong, const char * message)
  {
    if (wrong)
    {
      throw UsageError(message);
    }
  };
  refuse(frames > 1 && (settings.autofocus ||
                        !(settings.stack + settings.focusImage + settings.depthMap + settings.markups).empty()),
         "--stack, --focus-image, --depth-map, --markups and --autofocus take a single hologram.");
  refuse(!settings.tracks.empty() && settings.frameInterval == 0, "--tracks needs --frame-interval.");
  refuse(!settings.background.empty() && !settings.backgroundImage.empty(),
         "Give --background or --background-image, not both.");
  refuse(settings.autofocus &&
           !(settings.particles + settings.tracks + settings.markups + settings.depthMap + settings.report).empty(),
         "--autofocus is for an extended object, and writes only --focus-image and --stack.");
  refuse(settings.sourceDistance != 0 && !settings.stack.empty(),
         "--stack takes no --source-distance: each plane would have another pixel size.");
}

/** Slicer's fiducial CSV, in the stack's physical space. */
void
WriteMarkups(const std::vector<HologramParticle> & particles, std::ostream & out)
{
  out << "# Markups fiducial file version = 4.11\n# CoordinateSystem = LPS\n# columns = "
         "id,x,y,z,ow,ox,oy,oz,vis,sel,lock,label,desc,associatedNodeID\n";
  size_t row = 0;
  for (const HologramParticle & particle : particles)
  {
    if (const auto & at = particle.Position; particle.Status == HologramEnums::Status::Ok)
    {
      out << row << ',' << at[0] << ',' << at[1] << ',' << at[2] << ",0,0,0,1,1,1,1,P" << row << ','
          << micrometresPerMillimetre * particle.Diameter << " um,\n";
    }
    ++row;
  }
}

/** Returns the depth. */
double
Autofocus(const HologramSettings & settings, HologramJob & job, const std::optional<OutputFile> & focusImage)
{
  // The stack's depths are the apparent ones.
  const LightPath path(settings.layers, settings.refractiveIndex, settings.sourceDistance);
  const auto      range = path.Apparent({ settings.depths[0], settings.depths[1] });
  const auto      stack = job.NewStackFilter();
  stack->SetLayers({});
  stack->SetMinimumDepth(range.minimum);
  stack->SetMaximumDepth(range.maximum);
  const double apparent = HologramAutofocus::New()->FindDepth(stack->GetOutput());
  const double depth = path.TrueDepth(apparent);
  if (focusImage)
  {
    stack->SetMinimumDepth(apparent);
    stack->SetMaximumDepth(apparent);
    stack->SetNumberOfPlanes(1);
    stack->UpdateLargestPossibleRegion();
    const auto plane = HologramJob::Picture::New();
    plane->Graft(stack->GetInput());
    plane->SetPixelContainer(stack->GetOutput()->GetPixelContainer());
    plane->SetSpacing(plane->GetSpacing() / path.Magnification(depth));
    WritePicture(plane, white, *focusImage);
  }
  return depth;
}

void
Reconstruct(const HologramSettings & settings, Invocation & invocation)
{
  const auto frames = ListFrames(settings.holograms, true);
  VerifyUsage(settings, frames.size());
  const std::vector<std::string> others{
    settings.stack, settings.focusImage, settings.depthMap, settings.markups, settings.report
  };
  HologramJob job(settings, frames, invocation.backend);
  PrepareHeapForFrames(job.GetBackend() != Backend::Host);
  invocation.settings += "device = " + NameOf(job.GetBackend()) + '\n';
  SeriesOutputs outputs({ frames,
                          { settings.BackgroundFile() },
                          { settings.particles, settings.tracks },
                          others,
                          invocation.settings,
                          ParticleSeries::summaryColumns,
                          settings.frameInterval,
                          settings.resume });
  std::array    files{ OutputIfNamed(others[0]),
                       OutputIfNamed(others[1]),
                       OutputIfNamed(others[2]),
                       OutputIfNamed(others[3]),
                       OutputIfNamed(others[4]) };
  auto & [stack, focusImage, depthMap, markups, report] = files;
  for (const std::string & name : { settings.stack, settings.depthMap })
  {
    if (!name.empty())
    {
      RequireReals(name);
    }
  }

  const bool  needsImages = focusImage || depthMap || report;
  const bool  named = needsImages || markups || !(settings.particles + settings.tracks).empty();
  const bool  wantsParticles = !settings.autofocus && (named || !stack);
  std::string summary;
  {
    ProgressBar bar(frames.size() * (int{ wantsParticles } + int{ stack.has_value() }) + int{ settings.autofocus });
    if (settings.autofocus)
    {
      const double depth = invocation.results["focus_depth_mm"] = Autofocus(settings, job, focusImage);
      bar.Advance(1);
      std::cout << "Sharpest at " << depth << " mm.\n";
    }
    if (wantsParticles)
    {
      ParticleSeries series(settings, job, outputs);
      series.Run(!named, needsImages, bar);
      outputs.VerifyAnyDone();
      summary = series.Summarize(invocation);
      HologramJob::ParticleFilter & shown = series.GetShown();
      if (focusImage)
      {
        WritePicture(shown.GetFocusImage(), white, *focusImage);
      }
      if (depthMap)
      {
        WritePicture(shown.GetDepthMap(), white, *depthMap);
      }
      if (markups)
      {
        WriteMarkups(shown.GetParticles(), markups->Text());
      }
      if (report)
      {
        WriteReport({ settings.holograms.front(),
                      invocation.settings,
                      frames.size(),
                      outputs.CountSkipped(),
                      series.GetSizes(),
                      *shown.GetFocusImage(),
                      ParticleSeries::AlongAxes(shown),
                      frames[series.GetFirstFrameDone()].Name(),
                      settings.depths },
                    report->Text());
      }
    }
    if (stack)
    {
      const auto filter = job.NewStackFilter();
      bar.Watch(*filter);
      WriteVolume(filter->GetOutput(), *stack);
    }
  }
  invocation.status = outputs.CommitWith(files);
  std::cerr << summary;
}
} // namespace
} // namespace itk::om

int
main(int argc, char ** argv)
{
  using namespace itk::om;
  using Border = itk::HologramEnums::Border;
  using Method = itk::HologramEnums::Method;
  HologramSettings settings;
  return Main(
    argc,
    argv,
    { "ReconstructHologram",
      "Measures the particles in in-line holograms, or reconstructs their planes. With no output named, it prints the "
      "table of particles.",
      { { "HOLOGRAM",
          File{ &settings.holograms, File::InputImage },
          "Pictures, folders of them, or multi-page TIFF files",
          Option::Required },
        { "--wavelength", AsLength(settings.wavelength), "In vacuum, as in 632.8nm", Option::Required },
        { "--pixel-size", AsPixelSize(settings.pitch), "As in 10um, or 5umx7um", Option::Required },
        { "--depth",
          AsRange(settings.depths),
          "Distances from the sensor or the last layer, as in 80mm:180mm",
          Option::Required },
        { "--planes", &settings.planes, "How many (default 0: as many as the optics resolve)" },
        { "--background",
          AsText(settings.background, "FILE|median|moving"),
          "The same view without particles, or the series' fixed or moving median" },
        { "--background-image",
          File{ &settings.backgroundImage, File::InputImage },
          "The same view without particles, whatever its name" },
        { "--background-frames", &settings.backgroundFrames, "For a median (default 21)" },
        { "--refractive-index", &settings.refractiveIndex, "Of the particles' medium (default 1)" },
        { "--layers",
          AsLayers(settings.layers),
          "Between the sensor and the medium, as in 20mm:1,5mm:1.52 for air and a window" },
        { "--source-distance",
          AsLength(settings.sourceDistance),
          "Of a point source from the sensor (default: a collimated beam)" },
        { "--method", AsChoice(settings.method, { Method::Wavelet, Method::AngularSpectrum }), "Default: wavelet" },
        { "--border",
          AsChoice(settings.border, { Border::Mean, Border::Edge, Border::Periodic }),
          "What lies outside the frame (default: mean)" },
        { "--sensitivity", &settings.sensitivity, "Above 1, fewer missed particles and more false ones (default 1)" },
        { "--autofocus", &settings.autofocus, "Print the depth at which an extended object is sharpest" },
        { "--frame-interval", AsDuration(settings.frameInterval), "As in 250us" },
        { "--track-radius",
          AsLength(settings.trackRadius),
          "How far a particle may stray from the flow in a frame (default: their mean distance)" },
        { "--particles", File{ &settings.particles, File::OutputTable }, "Write the particles as CSV" },
        { "--tracks", File{ &settings.tracks, File::OutputTable }, "Write their tracks and velocities as CSV" },
        { "--markups",
          File{ &settings.markups, File::OutputMarkups },
          "Write the particles that are ok as Slicer's .fcsv" },
        { "--stack", File{ &settings.stack, File::OutputImage }, "Write the planes" },
        { "--focus-image",
          File{ &settings.focusImage, File::OutputImage },
          "Write the extended-focus image, or the plane that --autofocus finds" },
        { "--depth-map", File{ &settings.depthMap, File::OutputImage }, "Write the particles' depths in mm" },
        { "--report", File{ &settings.report, File::OutputPage }, "Write an HTML page" },
        { "--resume", &settings.resume, "Go on from where a killed run stopped", Option::Incidental },
        { "--devices", AsText(settings.devices, "N,N..."), "Which GPUs (default: all)", Option::Incidental } },
      { { "particle_count", "Particles that are ok" },
        { "d10_by_number_um", "A tenth of the particles are smaller" },
        { "d50_by_number_um", "Half of the particles are smaller" },
        { "d90_by_number_um", "Nine tenths of the particles are smaller" },
        { "d10_by_volume_um", "A tenth of the volume is in smaller particles" },
        { "d50_by_volume_um", "Half of the volume is in smaller particles" },
        { "d90_by_volume_um", "Nine tenths of the volume are in smaller particles" },
        { "sauter_diameter_um", "D32" },
        { "concentration_per_cm3", "Corrected for the border" },
        { "volume_cm3", "Sampled in all frames" },
        { "focus_depth_mm", "From autofocus" } },
      [&](Invocation & invocation) { Reconstruct(settings, invocation); } });
}
