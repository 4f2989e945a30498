#ifndef HologramJob_h
#define HologramJob_h

#include "CommandLine.h"
#include "FrameFiles.h"
#include "itkHologramParticleFilter.h"
#include "itkHologramStackFilter.h"

#include <mutex>

namespace itk::om
{
struct HologramSettings
{
  std::vector<std::string>           holograms;
  std::string                        background;
  std::string                        backgroundImage; ///< the same, as Slicer passes it
  unsigned int                       backgroundFrames = 21;
  double                             wavelength = 0;
  double                             refractiveIndex = 1;
  std::vector<std::array<double, 2>> layers;
  double                             sourceDistance = 0;
  std::array<double, 2>              pitch{};
  std::array<double, 2>              depths{};
  unsigned int                       planes = 0;
  HologramEnums::Method              method = HologramEnums::Method::Wavelet;
  HologramEnums::Border              border = HologramEnums::Border::Mean;
  double                             sensitivity = 1;
  double                             frameInterval = 0;
  double                             trackRadius = 0;
  bool                               autofocus = false;
  bool                               resume = false;
  std::string                        devices;
  std::string                        particles;
  std::string                        tracks;
  std::string                        markups;
  std::string                        stack;
  std::string                        focusImage;
  std::string                        depthMap;
  std::string                        report;

  bool
  HasMedianBackground() const
  {
    return background == "median" || background == "moving";
  }

  std::string
  BackgroundFile() const
  {
    return background.empty() || this->HasMedianBackground() ? backgroundImage : background;
  }
};

/** The frames, their backgrounds, and filters that are set up for them. */
class HologramJob
{
public:
  using Picture = Image<float, 2>;
  using ParticleFilter = HologramParticleFilter<Picture>;
  using StackFilter = HologramStackFilter<Picture, Image<float, 3>>;

  HologramJob(const HologramSettings & settings, const std::vector<FrameFile> & frames, std::optional<Backend> choice);

  Backend
  GetBackend() const
  {
    return m_Backend;
  }

  /** How many frames to work on at a time. */
  size_t
  CountLanes() const;

  /** A lane's filter has one of the devices. With a single lane it has them all. */
  ParticleFilter::Pointer
  NewParticleFilter(size_t lane, size_t lanes);

  /** For the first frame. */
  StackFilter::Pointer
  NewStackFilter();

  /** Throws if the frame is bad. Thread-safe, as is the next. */
  Picture::Pointer
  Read(size_t frame) const;

  /** A new image each time, since a pipeline writes to its input's regions. Null if there is none. */
  Picture::Pointer
  BackgroundFor(size_t frame);

private:
  void
  FindExample();

  double
  EstimateSecondsOnCpu() const;

  /** Of `count` frames, spread evenly over `span` from `first` on. */
  Picture::Pointer
  MedianOf(size_t first, size_t span, size_t count) const;

  template <typename TFilter>
  void
  Configure(TFilter & filter);

  const HologramSettings &           m_Settings;
  const std::vector<FrameFile> &     m_Frames;
  size_t                             m_ExampleFrame = 0;
  Picture::Pointer                   m_Example;
  Backend                            m_Backend = Backend::Host;
  std::vector<std::string>           m_Devices;
  std::mutex                         m_Mutex;
  std::map<size_t, Picture::Pointer> m_Backgrounds; ///< by their first frame
};
} // namespace itk::om

#endif
