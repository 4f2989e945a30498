#include "CommandLine.h"
#include "DeviceChoice.h"
#include "ImageFiles.h"
#include "ProgressBar.h"
#include "omEqualizationEngine.h"

namespace itk::om
{
namespace
{
struct Settings
{
  std::string               input;
  std::string               output;
  std::string               mask;
  std::vector<unsigned int> tiles;
  std::optional<double>     clipLimit;
};

std::optional<ContrastLimit>
LimitFor(const Settings & settings, unsigned int dimension)
{
  if (settings.tiles.empty() && !settings.clipLimit)
  {
    return std::nullopt;
  }
  ContrastLimit limit;
  limit.clipLimit = settings.clipLimit.value_or(limit.clipLimit);
  if (settings.tiles.size() == 1)
  {
    limit.tiles.Fill(settings.tiles.front());
  }
  else if (settings.tiles.size() == dimension)
  {
    std::ranges::copy(settings.tiles, limit.tiles.begin());
  }
  else if (!settings.tiles.empty())
  {
    throw UsageError("--tiles has " + std::to_string(settings.tiles.size()) + " numbers, but the image is " +
                     std::to_string(dimension) + "D.");
  }
  return limit;
}

void
Run(const Settings & settings, std::optional<Backend> choice)
{
  VerifyDistinct({ settings.input, settings.mask }, { settings.output });
  OutputFile   file(settings.output);
  const Raster image = ReadRaster(settings.input);
  const Raster mask = settings.mask.empty() ? Raster() : ReadMask(settings.mask, image);
  const Raster before = Luminance(image, image.type);
  const Raster after = before.Like(before.type);
  Equalize(ChooseExecution(choice),
           { image.Dimension(),
             image.size,
             before.AsPixels(),
             mask.AsPixels().pixels,
             after.AsPixels().pixels,
             {},
             {},
             LimitFor(settings, image.Dimension()) },
           ProgressBar(1).AsProgress());
  WriteRaster(WithLuminance(image, after), file);
  file.Commit();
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
    { "EqualizeHistogram",
      "Equalises a 2D or 3D image. Colour keeps its hue and alpha. With --tiles or --clip-limit it is CLAHE.",
      { { "IN", File{ &settings.input, File::InputImage }, "The image", Option::Required },
        { "OUT", File{ &settings.output, File::OutputImage }, "The result, of the same pixel type", Option::Required },
        { "--mask", File{ &settings.mask, File::InputMask }, "Count only the pixels where this image is not zero" },
        { "--tiles",
          Parsed{ "N[xN[xN]]",
                  [&](const std::string & text) { settings.tiles = ParseCounts(text); },
                  [&] { return ShowCounts(settings.tiles); } },
          "Along each axis (default 8)" },
        { "--clip-limit",
          Parsed{ "NUMBER",
                  [&](const std::string & text) { settings.clipLimit = ParseNumber(text); },
                  [&] { return settings.clipLimit ? ShowNumber(*settings.clipLimit) : ""; } },
          "In multiples of the mean bin; 0 is none (default 2)" } },
      {},
      [&](Invocation & invocation) { Run(settings, invocation.backend); } });
}
