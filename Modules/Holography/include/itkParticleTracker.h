#ifndef itkParticleTracker_h
#define itkParticleTracker_h

#include "itkHologramParticle.h"
#include "itkObject.h"
#include "itkObjectFactory.h"

namespace itk
{
/** \class ParticleTracker
 * \brief Links the particles of successive frames into tracks, with their velocities.
 *
 * A track predicts its next position from its last step, and a new one from the flow of the others. Position, depth and
 * size all have to fit, and a link is made only if no other fits nearly as well. A track survives two missing frames.
 *
 * \ingroup OpticalMetrology
 */
class OpticalMetrology_EXPORT ParticleTracker : public Object
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ParticleTracker);

  using Self = ParticleTracker;
  using Superclass = Object;
  using Pointer = SmartPointer<Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ParticleTracker);

  /** The time from one frame to the next. The default is 1. */
  itkSetMacro(FrameInterval, double);
  itkGetConstMacro(FrameInterval, double);

  /** How far, in a frame, a particle may stray from the common flow. The default, 0, is their mean distance in the
   * image. */
  itkSetMacro(SearchRadius, double);
  itkGetConstMacro(SearchRadius, double);

  /** Takes the particles that are Ok, and returns the new points of tracks. A track appears once it has two, and its
   * first has the velocity of the second. Frames must ascend, and may have gaps, but a track starts only between
   * consecutive ones. */
  std::vector<TrackPoint>
  AddFrame(unsigned int frame, const std::vector<HologramParticle> & particles);

  itkGetConstMacro(NumberOfTracks, SizeValueType);

protected:
  ParticleTracker() = default;
  ~ParticleTracker() override = default;

private:
  using Step = Vector<double, 3>;

  struct Track
  {
    TrackPoint last;
    bool       linked = false;
    Step       step{}; ///< in one frame
  };

  /** The shift that takes most tracks onto a particle like them. */
  Step
  VoteOnFlow(const std::vector<TrackPoint> & found, double radius) const;

  /** For each track, the index of its particle or -1. `found` is sorted by y. */
  std::vector<int>
  Match(const std::vector<TrackPoint> & found, const Step & flow, double radius) const;

  double             m_FrameInterval{ 1 };
  double             m_SearchRadius{ 0 };
  std::vector<Track> m_Tracks;
  long long          m_Frame{ -1 };
  SizeValueType      m_NumberOfTracks{ 0 };
};
} // namespace itk

#endif
