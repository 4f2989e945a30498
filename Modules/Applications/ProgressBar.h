#ifndef ProgressBar_h
#define ProgressBar_h

#include "itkProcessObject.h"

#include <chrono>
#include <mutex>

namespace itk::om
{
/** While one that is on lives, progress goes to standard output in Slicer's protocol. */
class SlicerProgress
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SlicerProgress);
  SlicerProgress(std::string name, bool on);
  ~SlicerProgress();

private:
  std::string                           m_Name;
  std::chrono::steady_clock::time_point m_Start = std::chrono::steady_clock::now();
};

/** A bar on standard error, if that is a terminal. It is erased when the work ends. Thread-safe. */
class ProgressBar
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ProgressBar);

  /** `steps` is the work in all: one for each run of a watched filter. */
  explicit ProgressBar(size_t steps);
  ~ProgressBar();

  /** The filter must not run after the bar is gone. */
  void
  Watch(ProcessObject & filter);

  void
  Advance(double steps);

  /** For an engine's one run. */
  std::function<void(float)>
  AsProgress();

private:
  std::mutex m_Mutex;
  bool       m_Visible;
  double     m_Steps;
  double     m_Done = 0;
  int        m_Percent = -1;
};
} // namespace itk::om

#endif
