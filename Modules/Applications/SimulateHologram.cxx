#include "CommandLine.h"
#include "ImageFiles.h"
#include "Length.h"
#include "ProgressBar.h"
#include "Text.h"
#include "itkHologramSimulationSource.h"

#include <iomanip>

namespace itk::om
{
namespace
{
struct Settings
{
  std::string                 output;
  std::string                 truth;
  double                      wavelength = 0;
  double                      refractiveIndex = 1;
  std::array<double, 2>       pitch{};
  std::array<double, 2>       depths{};
  std::array<double, 2>       diameters{};
  std::array<unsigned int, 2> size{ 1024, 1024 };
  unsigned int                count = 100;
  double                      noise = 0.02;
  unsigned int                seed = 0;
};

void
WriteTruth(const std::vector<HologramDisc> & discs, std::ostream & out)
{
  out << "frame,x_um,y_um,z_um,diameter_um,status\n" << std::setprecision(10);
  for (const HologramDisc & disc : discs)
  {
    out << 0;
    for (const double length : { disc.X, disc.Y, disc.Depth, disc.Diameter })
    {
      out << ',' << length * micrometresPerMillimetre;
    }
    out << ",ok\n";
  }
}

void
Simulate(const Settings & settings)
{
  VerifyDistinct({}, { settings.output, settings.truth });
  OutputFile                picture(settings.output);
  std::optional<OutputFile> truth = OutputIfNamed(settings.truth);

  auto source = HologramSimulationSource::New();
  source->SetSize(MakeSize(settings.size[0], settings.size[1]));
  source->SetSpacing(MakeVector(settings.pitch[0], settings.pitch[1]));
  source->SetWavelength(settings.wavelength);
  source->SetRefractiveIndex(settings.refractiveIndex);
  source->SetNoise(settings.noise);
  source->SetSeed(settings.seed);
  const double pixel = std::max(settings.pitch[0], settings.pitch[1]);
  const bool   sized = settings.diameters != std::array<double, 2>{};
  source->ScatterDiscs(
    settings.count, settings.depths, sized ? settings.diameters : std::array{ 4 * pixel, 20 * pixel });
  ProgressBar bar(1);
  bar.Watch(*source);
  source->Update();

  const Image<float, 2> * hologram = source->GetOutput();
  const float *           pixels = hologram->GetBufferPointer();
  const float brightest = *std::max_element(pixels, pixels + hologram->GetBufferedRegion().GetNumberOfPixels());
  WritePicture(hologram, std::max(2.0f, brightest), picture);
  if (truth)
  {
    WriteTruth(source->GetDiscs(), truth->Text());
    truth->Commit();
  }
  picture.Commit();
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
    { "SimulateHologram",
      "Simulates the in-line hologram of randomly placed opaque discs, on the CPU.",
      { { "OUT", File{ &settings.output, File::OutputImage }, "The hologram", Option::Required },
        { "--wavelength", AsLength(settings.wavelength), "In vacuum, as in 632.8nm", Option::Required },
        { "--pixel-size", AsPixelSize(settings.pitch), "As in 10um, or 5umx7um", Option::Required },
        { "--depth", AsRange(settings.depths), "Distances from the sensor, as in 80mm:180mm", Option::Required },
        { "--diameter", AsRange(settings.diameters), "As in 40um:200um (default: 4 to 20 pixels)" },
        { "--count", &settings.count, "The number of discs (default 100)" },
        { "--size", AsSize(settings.size), "In pixels (default 1024)" },
        { "--noise", &settings.noise, "Standard deviation, as a fraction of the background (default 0.02)" },
        { "--seed", &settings.seed, "For the discs and the noise (default 0)" },
        { "--refractive-index", &settings.refractiveIndex, "Of the medium (default 1)" },
        { "--truth", File{ &settings.truth, File::OutputTable }, "Write the discs as CSV" } },
      {},
      [&](Invocation &) { Simulate(settings); } });
}
