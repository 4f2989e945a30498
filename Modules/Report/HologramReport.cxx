#include "HologramReport.h"

#include "Page.h"
#include "Plot.h"

namespace itk::om
{
namespace
{
std::string
Micrometres(double millimetres)
{
  return Rounded(micrometresPerMillimetre * millimetres);
}

void
AddFigures(Page & page, const HologramReport & report)
{
  const auto & sizes = report.sizes;
  const auto   row = [&](const char * name, double fraction) -> std::vector<std::string>
  {
    return { name, Micrometres(sizes.GetDiameterByNumber(fraction)), Micrometres(sizes.GetDiameterByVolume(fraction)) };
  };
  page.AddTable({ { "Series", "" },
                  { "Frames measured", std::to_string(report.frames - report.skipped) },
                  { "Frames skipped", std::to_string(report.skipped) },
                  { "Particles that are ok", std::to_string(sizes.GetNumberOfParticles()) } });
  page.AddTable({ { "Diameter (µm)", "By number", "By volume" }, row("D10", 0.1), row("D50", 0.5), row("D90", 0.9) });
  page.AddTable({ { "Corrected for the border", "" },
                  { "Sauter diameter (µm)", Micrometres(sizes.GetSauterDiameter()) },
                  { "Concentration (1/cm³)", Rounded(cubicMillimetresPerCubicCentimetre * sizes.GetConcentration()) },
                  { "Volume sampled (cm³)", Rounded(sizes.GetSampledVolume() / cubicMillimetresPerCubicCentimetre) },
                  { "Detection limit (µm)", Micrometres(sizes.GetDetectionLimit()) } });
  if (sizes.IsCutByDetectionLimit())
  {
    page.AddParagraph(
      "The detection limit cuts the distribution: smaller particles are missing, and the diameters are too large.");
  }
}

std::string
SizePlot(const ParticleSizeDistribution & sizes)
{
  constexpr int                     bins = 30;
  const double                      width = 1.05 * sizes.GetDiameterByNumber(1) / bins;
  std::array<std::vector<Range>, 2> steps;
  double                            highest = 0;
  for (int bin = 0; bin < bins; ++bin)
  {
    const auto fractions = sizes.GetFractionsBetween(bin * width, (bin + 1) * width);
    for (int kind = 0; kind < 2; ++kind)
    {
      steps[kind].insert(steps[kind].end(),
                         { { micrometresPerMillimetre * bin * width, 100 * fractions[kind] },
                           { micrometresPerMillimetre * (bin + 1) * width, 100 * fractions[kind] } });
      highest = std::max(highest, 105 * fractions[kind]);
    }
  }
  Plot         plot({ "Diameter (µm)", { 0, micrometresPerMillimetre * bins * width } },
                    { "Share in each bin (%)", { 0, highest } });
  const double limit = micrometresPerMillimetre * std::min(sizes.GetDetectionLimit(), bins * width);
  plot.AddLine({ { limit, 0 }, { limit, highest } }, CategoryColour(7));
  for (int kind = 0; kind < 2; ++kind)
  {
    plot.AddLine(steps[kind], CategoryColour(kind));
    plot.AddLegend(kind == 0 ? "By number" : "By volume", CategoryColour(kind));
  }
  plot.AddLegend("Limit", CategoryColour(7));
  return plot.Svg();
}
} // namespace

void
WriteReport(const HologramReport & report, std::ostream & out)
{
  Page page(out, "Particles in " + report.name);
  AddFigures(page, report);

  const auto  size = report.focusImage.GetBufferedRegion().GetSize();
  const auto  pitch = report.focusImage.GetSpacing();
  const Range x{ -pitch[0] / 2, (size[0] - 0.5) * pitch[0] };
  const Range y{ -pitch[1] / 2, (size[1] - 0.5) * pitch[1] };
  Plot        focus({ "x on the sensor (mm)", x }, { "y on the sensor (mm)", { y[1], y[0] } }, true);
  Plot        side({ "Depth (mm)", report.depths }, { "y (mm)", { y[1], y[0] } });
  focus.AddGreyPicture({ size[0], size[1] }, x, y, report.focusImage.GetBufferPointer());
  for (const HologramParticle & particle : report.particles)
  {
    const bool   ok = particle.Status == HologramEnums::Status::Ok;
    const Colour colour = CategoryColour(ok ? 0 : 1);
    focus.AddMark(particle.Index[0] * pitch[0],
                  particle.Index[1] * pitch[1],
                  3 + (ok ? 200 * particle.Diameter / (x[1] - x[0]) : 0),
                  colour,
                  false);
    side.AddMark(
      std::clamp(particle.Position[2], report.depths[0], report.depths[1]), particle.Position[1], 2.5, colour, true);
  }
  for (Plot * plot : { &focus, &side })
  {
    plot->AddLegend("ok", CategoryColour(0));
    plot->AddLegend("flagged", CategoryColour(1));
  }
  page.AddHeading("One frame: " + report.shown);
  page.AddFigure(focus.Svg(), "The extended-focus image. x is the column and y the row.");
  page.AddFigure(side.Svg(), "The particles from the side.");
  if (report.sizes.GetNumberOfParticles() > 0)
  {
    page.AddHeading("Sizes in all frames");
    page.AddFigure(SizePlot(report.sizes), "Particles that are ok, corrected for those that the frame cuts.");
  }
  page.Finish(report.settings);
}
} // namespace itk::om
