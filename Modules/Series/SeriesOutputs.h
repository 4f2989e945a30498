#ifndef SeriesOutputs_h
#define SeriesOutputs_h

#include "FrameFiles.h"
#include "OutputFile.h"
#include "Overlap.h"

#include <atomic>
#include <chrono>
#include <list>

namespace itk::om
{
/** The files that grow with a series, and the checkpoints from which a killed run goes on.
 *
 * Beside the first table lie a summary with a row for each frame, and the settings. Until Commit() all are drafts, and
 * the first table's draft folder also holds the journal and the checkpoint. */
class SeriesOutputs
{
public:
  struct Description
  {
    std::vector<FrameFile>   frames;
    std::vector<std::string> otherInputs;
    std::vector<std::string> tables;       ///< empty names are not wanted
    std::vector<std::string> otherOutputs; ///< only checked against the rest
    std::string              settings;
    std::string              summaryColumns; ///< after the outcome
    double                   frameInterval = 0;
    bool                     resume = false;
  };

  explicit SeriesOutputs(Description description);

  const std::vector<FrameFile> &
  Frames() const
  {
    return m_Description.frames;
  }

  /** The first frame that is still to do. */
  size_t
  Next() const
  {
    return m_Next;
  }

  /** Null if it is not wanted. */
  std::ostream *
  Table(size_t index);

  /** What the last checkpoint was given. */
  const std::string &
  SavedState() const
  {
    return m_SavedState;
  }

  /** Calls replay(frame, record) for the frames that an earlier run has done. */
  void
  Replay(const std::function<void(size_t, std::string_view)> & replay);

  /** Whether the frame that is being computed should bring a state. Thread-safe. */
  bool
  TakeCheckpoint();

  /** Ends the next frame, after its rows are in the tables. `cells` fill the summary's columns. */
  void
  Done(const std::string & cells, const std::string & record);

  /** Ends it with a message instead. Throws that if the series has only this frame. */
  void
  Skip(const std::string & reason);

  static constexpr const char * damaged =
    "Cannot resume: the saved state is damaged. Run without --resume to start again.";

  using Clock = std::chrono::steady_clock;

  /** After Done(). `spent` is the time that the state took to make. */
  void
  Checkpoint(const std::string & state, Clock::duration spent = {});

  size_t
  CountSkipped() const
  {
    return m_Skipped;
  }

  /** Returns what stage() does: a Computing or a Writing. If it throws, returns one that skips the frame. */
  template <typename TStage>
  auto
  OrSkipped(const TStage & stage) -> decltype(stage())
  {
    try
    {
      return stage();
    }
    catch (const ExceptionObject & error)
    {
      Writing skip = [this, reason = std::string(error.GetDescription())] { this->Skip(reason); };
      if constexpr (std::is_same_v<decltype(stage()), Writing>)
      {
        return skip;
      }
      else
      {
        return [skip](size_t) { return skip; };
      }
    }
  }

  void
  VerifyAnyDone() const;

  /** Commits its own files and these optional ones, unless any failed to reach the disk. Returns the exit status. */
  template <typename TFiles>
  int
  CommitWith(TFiles & files)
  {
    std::vector<OutputFile *> others;
    for (auto & file : files)
    {
      if (file)
      {
        others.push_back(&*file);
      }
    }
    return this->Commit(others);
  }

private:
  int
  Commit(std::vector<OutputFile *> files);

  /** The drafts' lengths at the last checkpoint; none if there is none to go on from. */
  std::vector<uint64_t>
  LoadCheckpoint();

  void
  EndFrame(const char * outcome, const std::string & cells, const std::string & reason);

  Description                    m_Description;
  std::string                    m_Fingerprint;
  std::filesystem::path          m_Folder; ///< empty without a table
  std::list<OutputFile>          m_Drafts; ///< the tables, the summary and the settings
  std::vector<OutputFile *>      m_Tables;
  OutputFile *                   m_Summary = nullptr;
  std::ofstream                  m_Journal;
  uint64_t                       m_JournalBytes = 0;
  std::string                    m_SavedState;
  uint64_t                       m_Next = 0;
  uint64_t                       m_Skipped = 0;
  std::atomic<Clock::time_point> m_Due{ Clock::now() + std::chrono::milliseconds(500) };
};
} // namespace itk::om

#endif
