#ifndef Tracker_h
#define Tracker_h

#include "Guide.h"

#include <list>

namespace itk::om
{
/** Follows points through the frames of a series; a pair of images is a series of one frame.
 *
 * When correlation fades, the last good frame becomes the reference of the points that were measured in it. The others
 * keep their older reference, so none is lost for good. */
class Tracker
{
public:
  explicit Tracker(Tools & tools)
    : m_Tools(tools)
  {
  }

  void
  Begin(const SpeckleEngine::Job & job, const SpeckleEngine::Inputs & inputs);

  /** A result for each point, valid until the next call. */
  const Measurement *
  Track(const TypedPixels & moving);

  // In TrackerState.cxx.
  std::string
  Save();

  /** After Begin(). */
  void
  Restore(std::string_view saved);

  size_t
  CountPoints() const
  {
    return m_Count;
  }

  unsigned int
  CountRenewals() const
  {
    return m_Renewals;
  }

private:
  /** A point, and how it had moved by the time of its reference. */
  struct Member
  {
    size_t               point;
    std::array<float, 3> displacement;
    float                sigma;
  };

  /** A reference, and the points that are measured against it. */
  struct Epoch
  {
    Reference            reference;
    bool                 hasAll = false; ///< the whole grid, which needs no list of members
    std::vector<Member>  members;
    Sites                sites;
    std::optional<Guide> guide;
    Guide::Nodes         lastGood;
  };

  /** Passes the whole state through an archive that writes or reads it. */
  template <typename TArchive>
  void
  Exchange(TArchive & archive);

  std::array<double, 3>
  PositionOf(size_t point) const;

  /** Leaves out those whose subset does not fit. */
  void
  Enlist(Epoch & epoch, const std::vector<Member> & members);

  /** Writes the results of the epoch's points. */
  void
  Measure(Epoch & epoch, Measurement * results);

  /** How many points that the last good frame measured have failed or faded. */
  size_t
  CountFaded(const Measurement * results) const;

  /** Makes the last good frame a reference, if that halves the faded points. */
  bool
  Renew(size_t faded);

  void
  Adopt(Epoch && renewed);

  void
  FollowFading();

  Tools &                            m_Tools;
  SpeckleGrid                        m_Grid;
  std::vector<std::array<double, 3>> m_Points;
  size_t                             m_Count = 0;
  std::list<Epoch>                   m_Epochs{ 1 }; ///< the fixed image first
  Target                             m_Target;
  Buffer                             m_Results; ///< on the host
  Frame                              m_GoodFrame;
  std::vector<Measurement>           m_GoodResults;
  size_t                             m_Tolerated = 0; ///< faded points that renewal has proved unable to mend
  unsigned int                       m_Renewals = 0;
};
} // namespace itk::om

#endif
