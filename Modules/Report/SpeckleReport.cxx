#include "SpeckleReport.h"

#include "Page.h"
#include "Plot.h"
#include "Table.h"

#include <algorithm>
#include <cmath>

namespace itk::om
{
namespace
{
/** Maps over the reference; for a volume, of the grid's middle layer. */
class Maps
{
public:
  explicit Maps(const SpeckleReport & report)
    : m_Report(report)
    , m_Layer(report.last.grid[0] * report.last.grid[1])
    , m_First(report.last.grid[2] / 2 * m_Layer)
    , m_Background(this->MakeBackground())
  {
  }

  Plot
  Paint(const std::function<Colour(size_t)> & colourOf) const
  {
    Plot                 plot = m_Background;
    const SpeckleFrame & frame = m_Report.last;
    if (m_Report.step == 0)
    {
      for (size_t point = 0; point < m_Layer; ++point)
      {
        if (colourOf(point)[3] > 0)
        {
          plot.AddMark(frame.positions[point * frame.dimension],
                       frame.positions[point * frame.dimension + 1],
                       4,
                       colourOf(point),
                       true);
        }
      }
      return plot;
    }
    const auto edges = [&](int axis) -> Range
    {
      const double step = m_Report.step * m_Report.spacing[axis];
      return { frame.positions[axis] - step / 2, frame.positions[axis] + step * (double(frame.grid[axis]) - 0.5) };
    };
    plot.AddPicture({ frame.grid[0], frame.grid[1] },
                    edges(0),
                    edges(1),
                    [&](size_t x, size_t y) { return colourOf(m_First + y * frame.grid[0] + x); });
    return plot;
  }

  std::string
  Scaled(const std::string & label, const std::function<float(size_t)> & valueOf) const
  {
    std::vector<float> values(m_Layer);
    for (size_t i = 0; i < m_Layer; ++i)
    {
      values[i] = valueOf(m_First + i);
    }
    const Range range = RangeOf(values, 0.002);
    Plot        plot =
      this->Paint([&](size_t point) { return ScaleColour((valueOf(point) - range[0]) / (range[1] - range[0])); });
    plot.AddColourBar({ label, range });
    return plot.Svg();
  }

private:
  Plot
  MakeBackground() const
  {
    const SpeckleFrame & frame = m_Report.last;
    const auto &         size = m_Report.size;
    const auto           edges = [&](int axis) -> Range
    { return { -m_Report.spacing[axis] / 2, m_Report.spacing[axis] * (double(size[axis]) - 0.5) }; };
    const size_t slice = frame.dimension == 3 && m_Report.step > 0
                           ? std::lround(frame.positions[3 * m_First + 2] / m_Report.spacing[2])
                           : size[2] / 2;
    Plot plot({ "x (" + frame.unit + ")", edges(0) }, { "y (" + frame.unit + ")", { edges(1)[1], edges(1)[0] } }, true);
    plot.AddGreyPicture({ size[0], size[1] }, edges(0), edges(1), m_Report.reference + slice * size[0] * size[1]);
    return plot;
  }

  const SpeckleReport & m_Report;
  size_t                m_Layer;
  size_t                m_First;
  Plot                  m_Background;
};

std::string
StrainPlot(const SpeckleReport & report)
{
  const auto         names = report.last.StrainNames();
  std::vector<float> all{ 0 };
  for (const auto & [frame, digest] : report.digests)
  {
    std::transform(digest.meanStrain.begin(),
                   digest.meanStrain.begin() + std::ptrdiff_t(names.size()),
                   std::back_inserter(all),
                   [](double strain) { return 105 * strain; });
  }
  Plot plot({ "Frame", { -0.5, std::max(double(report.frames), 5.0) - 0.5 } }, { "Mean strain (%)", RangeOf(all) });
  for (size_t column = 0; column < names.size(); ++column)
  {
    std::vector<Range> line;
    for (size_t frame = 0; frame < report.frames; ++frame)
    {
      const auto digest = report.digests.find(frame);
      line.push_back({ double(frame), digest == report.digests.end() ? NAN : 100 * digest->second.meanStrain[column] });
    }
    plot.AddLine(line, CategoryColour(column));
    plot.AddLegend(names[column], CategoryColour(column));
  }
  return plot.Svg();
}
} // namespace

void
WriteReport(const SpeckleReport & report, std::ostream & out)
{
  const SpeckleFrame & last = report.last;
  const auto & [shown, digest] = *report.digests.rbegin();
  Page page(out, "Displacement and strain of " + report.name);
  page.AddTable({ { "Series", "" },
                  { "Frames measured", std::to_string(report.digests.size()) },
                  { "Frames skipped", std::to_string(report.frames - report.digests.size()) },
                  { "Renewals of the reference", std::to_string(digest.renewals) },
                  { "Gauge length (" + last.unit + ")", Rounded(report.gaugeLength) } });

  const Maps maps(report);
  Plot failures = maps.Paint([&](size_t point)
                             { return last.statuses[point] ? CategoryColour(last.statuses[point] - 1) : Colour{}; });
  std::vector<std::vector<std::string>> causes{
    { "Status", "Points in frame " + std::to_string(shown), "In all frames" }
  };
  const auto counts = CountStatuses(report.digests);
  for (size_t status = 0; status < speckleStatusCount; ++status)
  {
    const uint64_t    all = counts[status];
    const std::string name = ToText(SpeckleEnums::Status(status));
    if (all > 0)
    {
      causes.push_back({ name, std::to_string(digest.counts[status]), std::to_string(all) });
    }
    if (status > 0 && digest.counts[status] > 0)
    {
      failures.AddLegend(name, CategoryColour(status - 1));
    }
  }
  page.AddTable(causes);

  page.AddHeading("Frame " + std::to_string(shown) + ", over the reference");
  page.AddParagraph(
    std::string("x is the column and y the row. Colours saturate for the outermost 0.2% of the values.") +
    (last.dimension == 3 ? " The maps show the middle layer of points." : ""));
  for (unsigned int axis = 0; axis < last.dimension; ++axis)
  {
    page.AddFigure(maps.Scaled("uvw"[axis] + (" (" + last.unit + ")"),
                               [&](size_t point) { return last.displacements[point * last.dimension + axis]; }),
                   std::string("Displacement along ") + "xyz"[axis] + ".");
  }
  const auto names = last.StrainNames();
  for (size_t column = 0; column < names.size() && report.step > 0; ++column)
  {
    page.AddFigure(maps.Scaled(names[column] + " (%)", [&](size_t point) { return 100 * last.Strain(point, column); }),
                   "The strain tensor's component " + names[column] + ".");
  }
  page.AddFigure(maps.Scaled("ZNCC", [&](size_t point) { return last.correlations[point]; }), "Correlation.");
  page.AddFigure(failures.Svg(), "The points that failed, by cause.");
  if (report.step > 0)
  {
    page.AddFigure(StrainPlot(report), "Strain against frame, as the mean over the points that have one.");
  }
  page.Finish(report.settings);
}
} // namespace itk::om
