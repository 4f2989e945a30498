#ifndef ParticleSeries_h
#define ParticleSeries_h

#include "HologramJob.h"
#include "ProgressBar.h"
#include "SeriesOutputs.h"
#include "itkParticleSizeDistribution.h"
#include "itkParticleTracker.h"

namespace itk::om
{
/** Measures the particles of every frame, and writes their table and tracks. */
class ParticleSeries
{
public:
  /** In the order of SeriesOutputs' tables. */
  enum Table
  {
    Particles,
    Tracks
  };
  static constexpr const char * summaryColumns = "particles,ok,detection_limit_um";

  ParticleSeries(const HologramSettings & settings, HologramJob & job, SeriesOutputs & outputs);

  /** With `print`, the table goes to standard output. */
  void
  Run(bool print, bool needsImages, ProgressBar & bar);

  const ParticleSizeDistribution &
  GetSizes() const
  {
    return *m_Sizes;
  }

  size_t
  GetFirstFrameDone() const
  {
    return m_FirstDone.value_or(0);
  }

  /** After Run() with `needsImages`: the filter with the results and images of the first frame that was done. */
  HologramJob::ParticleFilter &
  GetShown() const
  {
    return *m_Filters.front();
  }

  /** The filter's particles, with positions along the image's axes from its first pixel. */
  static std::vector<HologramParticle>
  AlongAxes(const HologramJob::ParticleFilter & filter);

  /** Sets the invocation's results, and returns them in words. */
  std::string
  Summarize(Invocation & invocation) const;

private:
  /** A frame's results, as the journal keeps them. */
  struct Record
  {
    std::vector<HologramParticle> particles;
    HologramSampleVolume          volume{};
    double                        smallest = 0; ///< that has a size
    double                        detectable = 0;

    template <typename TArchive, typename TRecord>
    static void
    Exchange(TArchive && archive, TRecord & record)
    {
      archive(record.particles, record.volume, record.smallest, record.detectable);
    }
  };

  Record
  Measure(HologramJob::ParticleFilter & filter, size_t frame, const HologramJob::Picture * picture);

  /** Returns the new points of tracks. */
  std::vector<TrackPoint>
  Accumulate(size_t frame, const Record & record);

  void
  Write(size_t frame, const Record & record, std::ostream * table);

  const HologramSettings &                          m_Settings;
  HologramJob &                                     m_Job;
  SeriesOutputs &                                   m_Outputs;
  std::vector<HologramJob::ParticleFilter::Pointer> m_Filters;
  ParticleSizeDistribution::Pointer                 m_Sizes = ParticleSizeDistribution::New();
  ParticleTracker::Pointer                          m_Tracker = ParticleTracker::New();
  size_t                                            m_Found = 0;
  double                                            m_Detectable = 0;
  std::optional<size_t>                             m_FirstDone;
};
} // namespace itk::om

#endif
