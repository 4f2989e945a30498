#include "ParticleSeries.h"

#include "Length.h"
#include "Overlap.h"
#include "Text.h"
#include "omArchive.h"

#include <iomanip>

namespace itk::om
{
namespace
{
void
WriteCells(std::ostream & out, std::initializer_list<double> values, double scale)
{
  for (const double value : values)
  {
    out << ',' << value * scale;
  }
}

void
WriteParticles(std::ostream & out, size_t frame, const std::vector<HologramParticle> & particles)
{
  out << std::fixed << std::setprecision(3);
  for (const HologramParticle & particle : particles)
  {
    out << frame;
    WriteCells(out,
               { particle.Position[0], particle.Position[1], particle.Position[2], particle.Diameter },
               micrometresPerMillimetre);
    out << ',' << particle.Status;
    WriteCells(out, { particle.MajorAxis, particle.MinorAxis }, micrometresPerMillimetre);
    WriteCells(out, { particle.Orientation * Math::deg_per_rad, particle.Contrast, particle.FocusScore }, 1);
    out << '\n';
  }
}

void
WriteTracks(std::ostream & out, const std::vector<TrackPoint> & points, double interval)
{
  for (const TrackPoint & point : points)
  {
    out << point.Track << ',' << point.Frame << std::defaultfloat << std::setprecision(12) << ','
        << point.Frame * interval << std::fixed << std::setprecision(3);
    WriteCells(
      out, { point.Position[0], point.Position[1], point.Position[2], point.Diameter }, micrometresPerMillimetre);
    WriteCells(out << std::defaultfloat << std::setprecision(6),
               { point.Velocity[0], point.Velocity[1], point.Velocity[2] },
               1e-3);
    out << '\n';
  }
}
} // namespace

ParticleSeries::ParticleSeries(const HologramSettings & settings, HologramJob & job, SeriesOutputs & outputs)
  : m_Settings(settings)
  , m_Job(job)
  , m_Outputs(outputs)
  , m_Filters(job.CountLanes())
{
  for (size_t lane = 0; lane < m_Filters.size(); ++lane)
  {
    m_Filters[lane] = job.NewParticleFilter(lane, m_Filters.size());
  }
  m_Tracker->SetFrameInterval(settings.frameInterval);
  m_Tracker->SetSearchRadius(settings.trackRadius);
}

std::vector<HologramParticle>
ParticleSeries::AlongAxes(const HologramJob::ParticleFilter & filter)
{
  const HologramJob::Picture &  picture = *filter.GetInput();
  std::vector<HologramParticle> particles = filter.GetParticles();
  for (HologramParticle & particle : particles)
  {
    const auto offset =
      picture.GetInverseDirection() * (MakePoint(particle.Position[0], particle.Position[1]) - picture.GetOrigin());
    std::ranges::copy(offset, particle.Position.begin());
  }
  return particles;
}

auto
ParticleSeries::Measure(HologramJob::ParticleFilter & filter, size_t frame, const HologramJob::Picture * picture)
  -> Record
{
  try
  {
    filter.SetInput(picture);
    filter.SetBackground(m_Job.BackgroundFor(frame));
    filter.UpdateLargestPossibleRegion();
  }
  catch (const ExceptionObject & error)
  {
    Fail(m_Outputs.Frames()[frame].Name(), ": ", error.GetDescription());
  }
  return { AlongAxes(filter),
           filter.GetSampleVolume(),
           filter.GetSmallestMeasurableDiameter(),
           filter.GetSmallestDetectableDiameter() };
}

std::vector<TrackPoint>
ParticleSeries::Accumulate(size_t frame, const Record & record)
{
  m_FirstDone = m_FirstDone.value_or(frame);
  m_Detectable = std::max(m_Detectable, record.detectable);
  m_Found += record.particles.size();
  m_Sizes->AddFrame(record.particles, record.volume, record.smallest);
  return m_Settings.tracks.empty() ? std::vector<TrackPoint>() : m_Tracker->AddFrame(frame, record.particles);
}

void
ParticleSeries::Write(size_t frame, const Record & record, std::ostream * table)
{
  if (table && !m_FirstDone)
  {
    *table
      << "frame,x_um,y_um,z_um,diameter_um,status,major_axis_um,minor_axis_um,orientation_deg,contrast,focus_score\n";
  }
  const size_t goodBefore = m_Sizes->GetNumberOfParticles();
  const auto   points = this->Accumulate(frame, record);
  if (table)
  {
    WriteParticles(*table, frame, record.particles);
  }
  if (std::ostream * tracks = m_Outputs.Table(Tracks))
  {
    WriteTracks(*tracks, points, m_Settings.frameInterval);
  }
  ArchiveWriter archive;
  Record::Exchange(archive, record);
  m_Outputs.Done(std::to_string(record.particles.size()) + ',' +
                   std::to_string(m_Sizes->GetNumberOfParticles() - goodBefore) + ',' +
                   Rounded(record.smallest * micrometresPerMillimetre),
                 archive.bytes);
  if (m_Outputs.TakeCheckpoint())
  {
    m_Outputs.Checkpoint({});
  }
}

void
ParticleSeries::Run(bool print, bool needsImages, ProgressBar & bar)
{
  m_Outputs.Replay(
    [&](size_t frame, std::string_view bytes)
    {
      Record record;
      Record::Exchange(ArchiveReader(bytes, SeriesOutputs::damaged), record);
      this->Accumulate(frame, record);
    });
  bar.Advance(double(m_Outputs.Next()));
  if (std::ostream * tracks = m_Outputs.Table(Tracks); tracks && m_Outputs.Next() == 0)
  {
    *tracks << "track,frame,time_s,x_um,y_um,z_um,diameter_um,vx_m_per_s,vy_m_per_s,vz_m_per_s\n";
  }
  for (const auto & filter : m_Filters)
  {
    bar.Watch(*filter);
  }
  const bool atOnce = needsImages && m_Outputs.Frames().size() == 1 && m_Outputs.Next() == 0;
  m_Filters.front()->SetGenerateImages(atOnce);

  std::ostream * table = print ? &std::cout : m_Outputs.Table(Particles);
  RunOverlapped(m_Outputs.Next(),
                m_Outputs.Frames().size(),
                m_Filters.size(),
                [&](size_t frame)
                {
                  return m_Outputs.OrSkipped(
                    [&]() -> Computing
                    {
                      return [&, frame, picture = m_Job.Read(frame)](size_t lane)
                      {
                        return m_Outputs.OrSkipped(
                          [&]() -> Writing
                          {
                            return [&, frame, record = this->Measure(*m_Filters[lane], frame, picture)]
                            { this->Write(frame, record, table); };
                          });
                      };
                    });
                });
  if (needsImages && !atOnce && m_FirstDone)
  {
    m_Filters.front()->GenerateImagesOn();
    this->Measure(*m_Filters.front(), *m_FirstDone, m_Job.Read(*m_FirstDone));
  }
}

std::string
ParticleSeries::Summarize(Invocation & invocation) const
{
  const ParticleSizeDistribution & sizes = *m_Sizes;
  std::ostringstream               text;
  const auto                       note = [&](const std::string & name, double value)
  {
    invocation.results[name] = value;
    return Rounded(value);
  };
  invocation.results["particle_count"] = double(sizes.GetNumberOfParticles());
  if (sizes.GetNumberOfParticles() > 0)
  {
    for (const std::string kind : { "number", "volume" })
    {
      text << "By " << kind;
      for (const int percent : { 10, 50, 90 })
      {
        const double diameter =
          kind == "number" ? sizes.GetDiameterByNumber(percent / 100.0) : sizes.GetDiameterByVolume(percent / 100.0);
        text << (percent == 10 ? ": D" : ", D") << percent << ' '
             << note("d" + std::to_string(percent) + "_by_" + kind + "_um", diameter * micrometresPerMillimetre)
             << " um";
      }
      text << ".\n";
    }
    text << "Sauter diameter: " << note("sauter_diameter_um", sizes.GetSauterDiameter() * micrometresPerMillimetre)
         << " um.\n";
  }
  text << "Concentration: "
       << note("concentration_per_cm3", cubicMillimetresPerCubicCentimetre * sizes.GetConcentration())
       << " per cm3, in " << note("volume_cm3", sizes.GetSampledVolume() / cubicMillimetresPerCubicCentimetre)
       << " cm3 sampled.\n";
  if (sizes.IsCutByDetectionLimit())
  {
    text << "The detection limit cuts the distribution: particles below "
         << Rounded(sizes.GetDetectionLimit() * micrometresPerMillimetre) << " um are missing.\n";
  }
  if (!m_Settings.tracks.empty())
  {
    text << m_Tracker->GetNumberOfTracks() << " tracks.\n";
  }
  text << m_Found << " particles, " << sizes.GetNumberOfParticles()
       << " ok. Smallest detectable diameter: " << std::setprecision(3) << m_Detectable * micrometresPerMillimetre
       << " um.\n";
  return text.str();
}
} // namespace itk::om
