#include "Pipeline.h"

#include "itkDeviceImage.h"
#include "itkProcessObject.h"

#include <chrono>
#include <map>
#include <thread>

namespace itk::om::py
{
namespace
{
/** Lets Python's signal handlers run at the progress events of a filter and of all before it. */
class SignalWatch
{
public:
  explicit SignalWatch(ProcessObject & filter)
  {
    this->Watch(filter);
  }
  ITK_DISALLOW_COPY_AND_MOVE(SignalWatch);
  ~SignalWatch()
  {
    for (const auto & [filter, tag] : m_Tags)
    {
      filter->RemoveObserver(tag);
    }
  }

  /** Throws what a handler raised, if any did. */
  void
  Rethrow()
  {
    if (m_Raised)
    {
      PyErr_Restore(m_Error[0], m_Error[1], m_Error[2]);
      throw Raised{};
    }
  }

private:
  using Clock = std::chrono::steady_clock;

  void
  Watch(ProcessObject & filter)
  {
    if (m_Tags.count(&filter) > 0)
    {
      return;
    }
    m_Tags[&filter] =
      filter.AddObserver(ProgressEvent(), [this, &filter](const EventObject &) { this->Check(filter); });
    for (const auto & input : filter.GetInputs())
    {
      if (input && input->GetSource())
      {
        this->Watch(*input->GetSource());
      }
    }
  }

  void
  Check(ProcessObject & filter)
  {
    // Taking the lock from a busy interpreter costs milliseconds.
    if (std::this_thread::get_id() != m_Thread ||
        (!m_Raised && Clock::now() - m_Checked < std::chrono::milliseconds(100)))
    {
      return;
    }
    const Locked locked;
    m_Raised = m_Raised || PyErr_CheckSignals() != 0;
    m_Checked = Clock::now();
    if (m_Raised)
    {
      filter.AbortGenerateDataOn();
      if (PyErr_Occurred())
      {
        PyErr_Fetch(&m_Error[0], &m_Error[1], &m_Error[2]); // observers must not find it set
      }
    }
  }

  std::map<ProcessObject::Pointer, unsigned long> m_Tags;
  std::thread::id                                 m_Thread = std::this_thread::get_id();
  Clock::time_point                               m_Checked = Clock::now();
  bool                                            m_Raised = false;
  std::array<PyObject *, 3>                       m_Error{};
};
} // namespace

void
SetError() noexcept
{
  try
  {
    throw;
  }
  catch (const Raised &)
  {
    return;
  }
  catch (const ExceptionObject & error)
  {
    PyErr_SetString(PyExc_RuntimeError, error.GetDescription());
  }
  catch (const std::bad_alloc &)
  {
    PyErr_NoMemory();
  }
  catch (const std::exception & error)
  {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
}

void
RunPipeline(PyObject * filter, bool largestRegion, bool keepOnDevice)
{
  auto &             process = *static_cast<ProcessObject *>(Unwrap(filter, "itkProcessObject *"));
  SignalWatch        watch(process);
  std::exception_ptr error;
  PyThreadState *    state = PyEval_SaveThread();
  try
  {
    const KeepOnDevice keep({ keepOnDevice ? process.GetIndexedOutputs().front().GetPointer() : nullptr });
    largestRegion ? process.UpdateLargestPossibleRegion() : process.Update();
  }
  catch (...)
  {
    error = std::current_exception();
  }
  PyEval_RestoreThread(state);
  watch.Rethrow();
  if (error)
  {
    std::rethrow_exception(error);
  }
}
} // namespace itk::om::py
