#ifndef SpeckleJob_h
#define SpeckleJob_h

#include "FrameFiles.h"
#include "OutputFile.h"
#include "ProgressBar.h"
#include "SpeckleFrame.h"
#include "omSpeckleEngine.h"

namespace itk::om
{
struct CorrelationSettings
{
  std::string              reference;
  std::vector<std::string> frames;
  std::string              mask;
  std::string              points;
  std::array<double, 2>    pitch{};
  SpeckleSettings          correlation;
  unsigned int             strainWindow = 5;
  SpeckleEnums::Strain     strain = SpeckleEnums::Strain::GreenLagrange;
  double                   frameInterval = 0;
  bool                     noiseFloor = false;
  bool                     resume = false;
  std::string              devices;
  std::string              table;
  std::string              field;
  std::string              transform;
  std::string              report;
};

/** The filters for one reference, of either dimension. They see the images along their own axes, as the table has them.
 */
class SpeckleJob
{
public:
  /** `reference` is one channel of floats. */
  static std::unique_ptr<SpeckleJob>
  Create(const CorrelationSettings & settings, const Raster & reference, Backend backend, ProgressBar & bar);

  virtual ~SpeckleJob() = default;

  /** Throws if the frame is bad. Thread-safe. */
  virtual Raster
  Read(const FrameFile & frame) const = 0;

  /** The next frame of the series. */
  virtual SpeckleFrame
  Measure(const Raster & frame) = 0;

  virtual std::string
  SaveSeries() const = 0;

  virtual void
  ResumeSeries(const std::string & saved) = 0;

  virtual std::array<double, 3>
  Spacing() const = 0;

  // These are of the last frame.
  virtual unsigned int
  CountRenewals() const = 0;

  virtual double
  GaugeLength() const = 0;

  virtual std::string
  DescribeNoiseFloor() const = 0;

  /** In the reference's physical space. As a `transform` it has no gaps, and three dimensions. */
  virtual void
  WriteField(const OutputFile & file, bool transform) = 0;
};
} // namespace itk::om

#endif
