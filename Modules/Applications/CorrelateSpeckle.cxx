#include "CommandLine.h"
#include "DeviceChoice.h"
#include "ImageFiles.h"
#include "Overlap.h"
#include "SeriesOutputs.h"
#include "SpeckleJob.h"
#include "SpeckleReport.h"
#include "Table.h"
#include "Text.h"
#include "omArchive.h"
#include "omSystem.h"

#include <numeric>

namespace itk::om
{
namespace
{
using Search = SpeckleEnums::Search;
using Strain = SpeckleEnums::Strain;

double
EstimateSecondsOnCpu(const SpeckleSettings & correlation, const Raster & reference, size_t frames)
{
  const double dimension = reference.Dimension();
  const double pixels = reference.CountPixels();
  const double window =
    correlation.radius > 0 ? std::min(pixels, std::pow(2.0 * correlation.radius, dimension)) : pixels;
  const double secondsPerSample =
    (dimension == 3 ? 4e-8 : 1e-8 * correlation.order) + (correlation.search == Search::Auto ? 0 : 3e-11 * window);
  return secondsPerSample * pixels * std::pow(double(correlation.subset) / std::max(correlation.step, 1u), dimension) *
         double(frames) / omp_get_max_threads();
}

/** Takes the frames through the job, and keeps what the report and the summary need. */
class SpeckleSeries
{
public:
  SpeckleSeries(SpeckleJob & job, SeriesOutputs & outputs, std::ostream * table)
    : m_Job(job)
    , m_Outputs(outputs)
    , m_Table(table)
  {
  }

  void
  Run()
  {
    m_Outputs.Replay([&](size_t frame, std::string_view record)
                     { ArchiveReader(record, SeriesOutputs::damaged)(digests[frame]); });
    if (!m_Outputs.SavedState().empty())
    {
      std::string   series;
      ArchiveReader reader(m_Outputs.SavedState(), SeriesOutputs::damaged);
      Exchange(reader, series, last);
      m_Job.ResumeSeries(series);
    }
    RunOverlapped(m_Outputs.Next(),
                  m_Outputs.Frames().size(),
                  1,
                  [&](size_t frame)
                  {
                    return m_Outputs.OrSkipped(
                      [&]() -> Computing
                      {
                        return [this, frame, image = m_Job.Read(m_Outputs.Frames()[frame])](size_t)
                        { return this->Measure(frame, image); };
                      });
                  });
  }

  SpeckleDigests digests;
  SpeckleFrame   last;

private:
  template <typename TArchive>
  static void
  Exchange(TArchive & archive, std::string & series, SpeckleFrame & frame)
  {
    archive(series,
            frame.dimension,
            frame.unit,
            frame.grid,
            frame.positions,
            frame.displacements,
            frame.correlations,
            frame.statuses,
            frame.strains);
  }

  /** No frame can make this fail, so an error here is one of the settings, and ends the run. */
  Writing
  Measure(size_t frame, const Raster & image)
  {
    const auto  result = std::make_shared<SpeckleFrame>(m_Job.Measure(image));
    const bool  checkpoint = frame + 1 < m_Outputs.Frames().size() && m_Outputs.TakeCheckpoint();
    const auto  start = SeriesOutputs::Clock::now();
    std::string saved = checkpoint ? m_Job.SaveSeries() : "";
    const auto  spent = SeriesOutputs::Clock::now() - start;
    return [this, frame, result, renewals = m_Job.CountRenewals(), series = std::move(saved), spent]() mutable
    {
      last = std::move(*result);
      this->Write(frame, renewals);
      if (!series.empty())
      {
        ArchiveWriter state;
        Exchange(state, series, last);
        m_Outputs.Checkpoint(state.bytes, spent);
      }
    };
  }

  void
  Write(size_t frame, unsigned int renewals)
  {
    if (m_Table)
    {
      if (digests.empty())
      {
        last.WriteHeader(*m_Table);
      }
      last.WriteRows(*m_Table, frame);
    }
    SpeckleFrame::Digest & digest = digests[frame] = last.Summarize();
    digest.renewals = renewals;
    Rows cells;
    for (const double value : { double(last.statuses.size()),
                                double(digest.counts[0]),
                                double(renewals),
                                digest.meanStrain[0],
                                digest.meanStrain[1],
                                digest.meanStrain[2] })
    {
      cells.Add(value, 10);
    }
    ArchiveWriter record;
    record(digest);
    m_Outputs.Done(cells.Text().substr(0, cells.Text().size() - 1), record.bytes);
  }

  SpeckleJob &    m_Job;
  SeriesOutputs & m_Outputs;
  std::ostream *  m_Table;
};

std::string
Summarize(const SpeckleSeries & series, double gaugeLength, Invocation & invocation)
{
  SpeckleFrame::Digest all = series.digests.rbegin()->second;
  all.counts = CountStatuses(series.digests);
  const uint64_t points = std::accumulate(all.counts.begin(), all.counts.end(), uint64_t{});
  invocation.results = { { "point_count", points },         { "ok_count", all.counts[0] },
                         { "gauge_length", gaugeLength },   { "mean_exx", all.meanStrain[0] },
                         { "mean_eyy", all.meanStrain[1] }, { "mean_exy", all.meanStrain[2] } };
  std::ostringstream text;
  text << points << " points";
  for (size_t status = 0; status < speckleStatusCount; ++status)
  {
    if (status == 0 || all.counts[status] > 0)
    {
      text << ", " << all.counts[status] << ' ' << SpeckleEnums::Status(status);
    }
  }
  text << (std::isnan(gaugeLength) ? ".\n"
                                   : ". Gauge length: " + Rounded(gaugeLength) + ' ' + series.last.unit + ".\n");
  if (all.renewals > 0)
  {
    text << "Renewals of the reference: " << all.renewals << ".\n";
  }
  return text.str();
}

void
Correlate(CorrelationSettings settings, Invocation & invocation)
{
  // Alone, the reference is a series that begins with it. Otherwise the pages of a TIFF file may be a volume's slices.
  auto       frames = ListFrames({ settings.reference }, settings.frames.empty());
  const auto first = frames.front();
  if (settings.frames.empty() ? frames.size() < 2 : frames.size() > 1)
  {
    throw UsageError("Give one reference and the deformed images, or one folder or multi-page TIFF file that begins "
                     "with the reference.");
  }
  const Raster reference = Luminance(first.Read(), PixelType::Float);
  frames = settings.frames.empty() ? std::vector(frames.begin() + 1, frames.end())
                                   : ListFrames(settings.frames, reference.Dimension() == 2);
  settings.correlation.series = frames.size() > 1;
  const bool hasField = !(settings.field + settings.transform).empty();
  if (frames.size() > 1 && (settings.noiseFloor || hasField))
  {
    throw UsageError("--field, --transform and --noise-floor take a single deformed image.");
  }
  if (hasField && !settings.points.empty())
  {
    throw UsageError("--field and --transform need a grid, not --points.");
  }

  const Backend backend =
    ChooseBackend(invocation.backend, EstimateSecondsOnCpu(settings.correlation, reference, frames.size()));
  PrepareHeapForFrames(backend != Backend::Host);
  invocation.settings += "device = " + NameOf(backend) + '\n';
  SeriesOutputs outputs({ frames,
                          { first.path, settings.mask, settings.points },
                          { settings.table },
                          { settings.field, settings.transform, settings.report },
                          invocation.settings,
                          "points,ok,renewals,mean_exx,mean_eyy,mean_exy",
                          settings.frameInterval,
                          settings.resume });
  std::array files{ OutputIfNamed(settings.field), OutputIfNamed(settings.transform), OutputIfNamed(settings.report) };
  auto & [field, transform, report] = files;
  for (const auto * file : { &field, &transform })
  {
    if (*file)
    {
      RequireGeometry((*file)->FinalPath());
    }
  }

  std::string summary;
  {
    ProgressBar bar(frames.size());
    bar.Advance(double(outputs.Next()));
    const auto    job = SpeckleJob::Create(settings, reference, backend, bar);
    const bool    print = settings.table.empty() && !hasField && !report && !settings.noiseFloor;
    SpeckleSeries series(*job, outputs, print ? &std::cout : outputs.Table(0));
    series.Run();
    outputs.VerifyAnyDone();
    summary =
      Summarize(series, job->GaugeLength(), invocation) + (settings.noiseFloor ? job->DescribeNoiseFloor() : "");
    for (const auto * file : { &field, &transform })
    {
      if (*file)
      {
        job->WriteField(**file, file == &transform);
      }
    }
    if (report)
    {
      WriteReport({ settings.reference,
                    invocation.settings,
                    reference.values.As<float>(),
                    { reference.size[0], reference.size[1], reference.size[2] },
                    job->Spacing(),
                    settings.points.empty() ? settings.correlation.step : 0,
                    job->GaugeLength(),
                    series.last,
                    series.digests,
                    frames.size() },
                  report->Text());
    }
  }
  invocation.status = outputs.CommitWith(files);
  (settings.noiseFloor ? std::cout : std::cerr) << summary;
}
} // namespace
} // namespace itk::om

int
main(int argc, char ** argv)
{
  using namespace itk::om;
  CorrelationSettings settings;
  SpeckleSettings &   correlation = settings.correlation;
  return Main(
    argc,
    argv,
    { "CorrelateSpeckle",
      "Measures displacement and strain between speckled images or volumes. With no output named, it prints the table.",
      { { "REFERENCE",
          File{ &settings.reference, File::InputImage },
          "The specimen at rest; alone, a folder or multi-page TIFF file that begins with it",
          Option::Required },
        { "DEFORMED",
          File{ &settings.frames, File::InputImage },
          "Frames in order, folders of them, or multi-page TIFF files" },
        { "--subset", &correlation.subset, "Its side in pixels, odd (default 33)" },
        { "--step", &correlation.step, "Pixels between points (default 8)" },
        { "--order", &correlation.order, "Of the shape function: 1 (default), or 2 for steep gradients" },
        { "--mask", File{ &settings.mask, File::InputMask }, "Nonzero on the specimen in the reference" },
        { "--points",
          File{ &settings.points, File::InputTable },
          "A CSV file with columns x and y in the table's unit, instead of the grid" },
        { "--frame-interval", AsDuration(settings.frameInterval), "For the summary, as in 40ms" },
        { "--pixel-size", AsPixelSize(settings.pitch), "On the specimen, as in 20um; lengths are then in mm" },
        { "--search",
          AsChoice(correlation.search, { Search::Auto, Search::Exhaustive, Search::Cross, Search::Genetic }),
          "For the whole-pixel match (default: auto)" },
        { "--radius", &correlation.radius, "The largest shift to search, in pixels (default: the whole image)" },
        { "--seed", &correlation.seed, "Of the genetic search (default 0)" },
        { "--minimum-correlation", &correlation.leastCorrelation, "Below it nothing matches (default 0.3)" },
        { "--renewal-correlation",
          &correlation.renewalCorrelation,
          "Below it a series renews its reference (default 0.9; 0 for never)" },
        { "--strain-window", &settings.strainWindow, "Its side in points, odd (default 5)" },
        { "--strain",
          AsChoice(settings.strain, { Strain::GreenLagrange, Strain::Engineering, Strain::Hencky }),
          "Default: green" },
        { "--noise-floor",
          &settings.noiseFloor,
          "For two frames at rest: print the scatter of displacement and strain" },
        { "--table", File{ &settings.table, File::OutputTable }, "Write the points as CSV" },
        { "--field", File{ &settings.field, File::OutputField }, "Write the displacements as an image of vectors" },
        { "--transform",
          File{ &settings.transform, File::OutputTransform },
          "Write them without gaps, as a transform for resampling" },
        { "--report", File{ &settings.report, File::OutputPage }, "Write an HTML page" },
        { "--resume", &settings.resume, "Go on from where a killed run stopped", Option::Incidental },
        { "--devices", AsText(settings.devices, "N,N..."), "Which GPUs (default: all)", Option::Incidental } },
      { { "point_count", "In all frames" },
        { "ok_count", "Of those, the points that were measured" },
        { "gauge_length", "Of the strain, in the table's unit" },
        { "mean_exx", "In the last frame" },
        { "mean_eyy", "In the last frame" },
        { "mean_exy", "In the last frame" } },
      [&](Invocation & invocation) { Correlate(settings, invocation); } });
}
