#ifndef EngineState_h
#define EngineState_h

#include "omDevice.h"

namespace itk::om
{
/** Calls run(state) with what an engine keeps between runs on one device. After an exception the state is dropped,
 * which waits for its streams and frees its memory, so the next run starts clean. */
template <typename TState, typename TRun>
void
RunWithState(std::unique_ptr<TState> & state, Device & device, const TRun & run)
{
  try
  {
    if (!state || &state->GetDevice() != &device)
    {
      state.reset();
      state = std::make_unique<TState>(device);
    }
    run(*state);
  }
  catch (...)
  {
    state.reset();
    throw;
  }
}

inline void
RethrowFirst(const std::vector<std::exception_ptr> & errors)
{
  for (const std::exception_ptr & error : errors)
  {
    if (error)
    {
      std::rethrow_exception(error);
    }
  }
}

/** Calls work(part) for each of `parts`, on a thread each; part 0 has the caller's. Rethrows the first exception. */
template <typename TWork>
void
DriveEach(size_t parts, const TWork & work)
{
  if (parts == 1)
  {
    work(0); // outside a parallel region, so that it can have its own
    return;
  }
  std::vector<std::exception_ptr> errors(parts);
#pragma omp parallel for num_threads(int(parts)) schedule(static, 1)
  for (int part = 0; part < int(parts); ++part)
  {
    try
    {
      work(size_t(part));
    }
    catch (...)
    {
      errors[part] = std::current_exception();
    }
  }
  RethrowFirst(errors);
}

/** Calls run(state, part, parts) with a state for each of the execution's devices, or for its own alone unless `share`.
 */
template <typename TState, typename TRun>
void
RunOnEach(std::vector<std::unique_ptr<TState>> & states, const Execution & execution, bool share, const TRun & run)
{
  states.resize(1 + (share ? execution.helpers.size() : 0));
  DriveEach(states.size(),
            [&](size_t part)
            {
              Device & device = part == 0 ? *execution.device : *execution.helpers[part - 1];
              RunWithState(states[part], device, [&](TState & state) { run(state, int(part), int(states.size())); });
            });
}
} // namespace itk::om

#endif
