#include "CommandLine.h"
#include "DeviceChoice.h"
#include "ImageFiles.h"
#include "ProgressBar.h"
#include "omEdgeEngine.h"

namespace itk::om
{
namespace
{
struct Settings
{
  std::string  input;
  std::string  output;
  EdgeSettings edges;
  bool         raw = false;
};

Parsed
AsThreshold(EdgeSettings & edges)
{
  return { "NUMBER|auto",
           [&edges](const std::string & text)
           {
             edges.thresholding = text == "auto" ? EdgeEnums::Thresholding::Automatic : EdgeEnums::Thresholding::Fixed;
             edges.threshold = text == "auto" ? 0 : ParseNumber(text);
           },
           [&edges]
           {
             return edges.thresholding == EdgeEnums::Thresholding::Fixed ? ShowNumber(edges.threshold)
                    : edges.thresholding == EdgeEnums::Thresholding::Off ? ""
                                                                         : "auto";
           } };
}

void
Detect(const Settings & settings, Invocation & invocation)
{
  VerifyDistinct({ settings.input }, { settings.output });
  OutputFile file(settings.output);
  Raster     image = ReadRaster(settings.input);
  image = image.channels == 1 ? image : Luminance(image, PixelType::Float);
  const Raster edges = image.Like(PixelType::Float);

  EdgeJob job{ settings.edges,   image.Dimension(), image.size,       settings.raw ? EdgeJob().spacing : image.spacing,
               image.AsPixels(), image.size,        edges.AsPixels(), image.size };
  job.settings.normalize = !settings.raw;
  job.settings.edgeValue = 255;
  const double threshold = DetectEdges(ChooseExecution(invocation.backend), job, ProgressBar(1).AsProgress());
  invocation.results["threshold_used"] = threshold;
  WriteRaster(edges, file);
  file.Commit();
  if (settings.edges.thresholding == EdgeEnums::Thresholding::Automatic)
  {
    std::cerr << "Threshold: " << threshold << '\n';
  }
}
} // namespace
} // namespace itk::om

int
main(int argc, char ** argv)
{
  using namespace itk::om;
  using Operator = itk::EdgeEnums::Operator;
  using Response = itk::EdgeEnums::Response;
  using Border = itk::EdgeEnums::Border;
  Settings       settings;
  EdgeSettings & edges = settings.edges;
  return Main(
    argc,
    argv,
    { "DetectEdges",
      "Computes the gradient of a 2D or 3D image. Colour goes through its luminance.",
      { { "IN", File{ &settings.input, File::InputImage }, "The image", Option::Required },
        { "OUT",
          File{ &settings.output, File::OutputImage },
          "The edges: float where the format holds it, and otherwise scaled",
          Option::Required },
        { "--operator", AsChoice(edges.op, { Operator::Scharr, Operator::Prewitt }), "Default: scharr" },
        { "--response",
          AsChoice(edges.response, { Response::Magnitude, Response::Sum, Response::Maximum, Response::Component }),
          "Default: magnitude" },
        { "--component", &edges.component, "The direction for --response component (default 0, along x)" },
        { "--four-directions", &edges.fourDirections, "In 2D, add the diagonals" },
        { "--raw", &settings.raw, "The weighted sums, not slopes per physical unit" },
        { "--border",
          AsChoice(edges.border, { Border::Replicate, Border::Mirror, Border::Zero }),
          "Default: replicate" },
        { "--threshold", AsThreshold(edges), "Write 255 above it and 0 elsewhere" } },
      { { "threshold_used", "The fixed or automatic threshold" } },
      [&](Invocation & invocation) { Detect(settings, invocation); } });
}
