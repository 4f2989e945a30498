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
} // namespace itk::om

#endif
