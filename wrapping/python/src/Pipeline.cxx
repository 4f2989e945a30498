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
    innermost = this;
  }
  ITK_DISALLOW_COPY_AND_MOVE(SignalWatch);
  ~SignalWatch()
  {
    innermost = m_Outer;
    for (const auto & [filter, tag] : m_Tags)
    {
      filter->RemoveObserver(tag);
    }
  }

  /** Of this thread. */
  static inline thread_local SignalWatch * innermost = nullptr;

  /** Takes over Python's error, since observers must not find it set. The next progress event aborts. */
  void
  Keep()
  {
    if (this->HasRaised())
    {
      PyErr_Clear();
      return;
    }
    PyErr_Fetch(&m_Error[0], &m_Error[1], &m_Error[2]);
  }

  /** Throws what a handler raised, if any did. */
  void
  Rethrow()
  {
    if (this->HasRaised())
    {
      PyErr_Restore(m_Error[0], m_Error[1], m_Error[2]);
      throw Raised{};
    }
  }

private:
  using Clock = std::chrono::steady_clock;

  bool
  HasRaised() const
  {
    return m_Error[0] != nullptr;
  }

  void
  Watch(ProcessObject & filter)
  {
    if (m_Tags.contains(&filter))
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
        (!this->HasRaised() && Clock::now() - m_Checked < std::chrono::milliseconds(100)))
    {
      return;
    }
    const Locked locked;
    if (!this->HasRaised() && PyErr_CheckSignals() != 0)
    {
      this->Keep();
    }
    m_Checked = Clock::now();
    if (this->HasRaised())
    {
      filter.AbortGenerateDataOn();
    }
  }

  std::map<ProcessObject::Pointer, unsigned long> m_Tags;
  std::thread::id                                 m_Thread = std::this_thread::get_id();
  Clock::time_point                               m_Checked = Clock::now();
  std::array<PyObject *, 3>                       m_Error{};
  SignalWatch *                                   m_Outer = innermost;
};

/** In C++, because a function in Python could be interrupted before it reached its `try`. */
PyObject *
CallObserver(PyObject * observer, PyObject *)
{
  PyObject * result = PyObject_CallNoArgs(observer);
  if (!result && SignalWatch::innermost && PyErr_ExceptionMatches(PyExc_KeyboardInterrupt))
  {
    SignalWatch::innermost->Keep();
    Py_RETURN_NONE;
  }
  return result;
}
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

PyObject *
Interruptible(PyObject * observer)
{
  static PyMethodDef method{ "observer", CallObserver, METH_NOARGS, nullptr };
  return Checked(PyCFunction_New(&method, observer));
}
} // namespace itk::om::py
