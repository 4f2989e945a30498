#include "Refiner.h"

namespace itk::om
{
extern const Program RefineProgram;

void
Refiner::Run(const Request & request, Measurement * measurements, Detail * details)
{
  if (request.count == 0)
  {
    return;
  }
  Stream &     stream = m_Bench.GetStream();
  const int    dimension = m_Bench.Dimension();
  const int    side = m_Bench.Side();
  const int    model = dimension == 3 ? 2 : int(m_Bench.Settings().order) - 1;
  const Kernel kernel{ KernelName{ &RefineProgram, "RefineSites", 2 * model + m_Bench.Variant() },
                       GetHostKernels().RefineSites[model] };

  const size_t flagBytes = SubsetElements(side, dimension);
  const double workPerSite = std::pow(side, dimension) * (dimension == 3 ? 800 : 200);
  const size_t units = stream.GetDevice().IsHost() ? m_Bench.Threads() : stream.GetDevice().GetProperties().units;
  const size_t batch = std::clamp<size_t>(m_Bench.WorkPerLaunch() / workPerSite, 4 * units, 1 << 20);
  const size_t mostGroups =
    std::min(units * (m_Bench.Variant() == 1 ? 64 : 256), std::max(units, (size_t{ 128 } << 20) / flagBytes));

  stream.Store(m_Plans, request.plans);
  const auto list = [&](size_t first)
  {
    m_Batch.resize(std::min(batch, request.count - std::min(first, request.count)));
    ForEachInParallel(
      m_Batch.size(), 4096, m_Bench.Threads(), [&](size_t i) { m_Batch[i] = request.siteOf(first + i); });
  };
  list(0);
  for (size_t first = 0; first < request.count; first += batch)
  {
    const size_t count = m_Batch.size();
    const size_t each = DivideUp(count, mostGroups);
    const size_t groups = DivideUp(count, each);
    stream.Store(m_Sites, m_Batch);
    stream.GetDevice().Reserve(m_Flags, groups * flagBytes);
    if (details)
    {
      stream.GetDevice().Reserve(m_Details, count * sizeof(Detail));
    }
    stream.Produce({ measurements + first, {} },
                   count * sizeof(Measurement),
                   m_Measurements,
                   [&](const Buffer & results)
                   {
                     stream.Launch(
                       kernel,
                       { int(groups), 1, m_Bench.GroupSize(dimension == 3 ? VolumeGroupSize : ImageGroupSize) },
                       request.reference.values,
                       request.reference.gradients[0],
                       request.reference.gradients[1],
                       request.reference.gradients[2],
                       request.reference.mask,
                       request.target.spline,
                       m_Bench.GetLayout(),
                       RefineTask{ side, float(m_Bench.Settings().leastCorrelation), int(count), int(each) },
                       m_Sites,
                       m_Plans,
                       m_Flags,
                       results,
                       details ? m_Details : Buffer{});
                     list(first + batch); // while a device works
                   });
    if (details)
    {
      stream.Download(details + first, m_Details, count * sizeof(Detail));
    }
    const float done = float(first + count) / float(request.count);
    m_Bench.Report(request.progress[0] + done * (request.progress[1] - request.progress[0]));
  }
}
} // namespace itk::om
