#include "EngineState.h"
#include "Propagator.h"
#include "omStackEngine.h"

namespace itk::om
{
static_assert(StorePair == int(StackValue::Real) && StoreAmplitude == int(StackValue::Amplitude) &&
              StorePhase == int(StackValue::Phase) && StoreComplex == int(StackValue::Complex));

static size_t
PlaneBytes(const StackEngine::Job & job)
{
  return (job.value == StackValue::Complex ? sizeof(float2) : sizeof(float)) * job.region.GetSize(0) *
         job.region.GetSize(1);
}

struct StackEngine::State
{
  explicit State(Device & device)
    : propagator(device)
  {
  }

  void
  Run(int threads, const Job & job, const HologramInput & input, const Pixels & output, const Progress & progress)
  {
    propagator.Begin(job.optics, job.depths, job.value != StackValue::Real, input, threads);
    Stream & stream = propagator.GetStream();

    const auto index = [&](unsigned int axis) { return static_cast<int>(job.region.GetIndex(axis)); };
    const auto size = [&](unsigned int axis) { return static_cast<int>(job.region.GetSize(axis)); };
    Target     target{
      index(0), index(1), size(0), size(1), index(2), index(2) + size(2), index(2), size(2), int(job.value)
    };
    const size_t planeBytes = PlaneBytes(job);
    const auto   reached = [&](int plane) { progress(float(plane - index(2)) / float(size(2))); };

    if (!output.host || stream.GetDevice().IsHost())
    {
      propagator.Reconstruct(stream.Import(output, planeBytes * size(2), staging), target, reached);
    }
    else
    {
      // A few planes at a time, so that a stack larger than the device works.
      const size_t stagingBytes = std::min<size_t>(256 << 20, stream.GetDevice().GetMemoryLimit() / 8);
      target.slots = std::min(size(2), 2 * int(std::max<size_t>(1, stagingBytes / planeBytes / 2)));
      stream.GetDevice().Reserve(staging, planeBytes * target.slots);
      for (const int end = target.endPlane; target.firstPlane < end;
           target.origin = target.firstPlane = target.endPlane)
      {
        target.endPlane = std::min(end, target.firstPlane + target.slots);
        propagator.Reconstruct(staging, target, reached);
        stream.Download(static_cast<char *>(output.host) + planeBytes * (target.firstPlane - index(2)),
                        staging,
                        planeBytes * (target.endPlane - target.firstPlane));
      }
    }
    propagator.VerifyInput();
    stream.Finish();
  }

  Device &
  GetDevice() const
  {
    return propagator.GetStream().GetDevice();
  }

  Buffer     staging;
  Propagator propagator;
};

StackEngine::StackEngine() = default;

StackEngine::~StackEngine() = default;

void
StackEngine::Run(const Execution &     execution,
                 const Job &           job,
                 const HologramInput & input,
                 const Pixels &        output,
                 const Progress &      progress)
{
  const size_t planes = job.region.GetSize(2);
  RunOnEach(m_States,
            execution,
            output.host && input.IsOnHost() && planes > execution.helpers.size(),
            [&](State & state, int part, int parts)
            {
              const size_t first = planes * part / parts;
              Job          own = job;
              own.region.SetIndex(2, job.region.GetIndex(2) + first);
              own.region.SetSize(2, planes * (part + 1) / parts - first);
              const Pixels rest{ static_cast<char *>(output.host) + first * PlaneBytes(job), output.device };
              state.Run(execution.threads, own, input, rest, part == 0 ? progress : [](float) {});
            });
}
} // namespace itk::om
