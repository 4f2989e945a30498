#include "omSpeckleEngine.h"

#include "EngineState.h"
#include "Tracker.h"
#include "omError.h"

namespace itk::om
{
static_assert(int(SpeckleEnums::Status::Uncertain) == StatusUncertain);

class SpeckleEngine::State
{
public:
  explicit State(Device & device)
    : m_Tools(device)
  {
  }

  Device &
  GetDevice() const
  {
    return m_Tools.bench.GetDevice();
  }

  Summary
  Run(const Execution & execution,
      const Job &       job,
      const Inputs &    inputs,
      const Outputs &   outputs,
      const Progress &  progress)
  {
    m_Tools.Set(execution, job, progress);
    if (!inputs.continues || m_Tracker.CountPoints() == 0)
    {
      m_Tracker.Begin(job, inputs);
    }
    if (!inputs.saved.empty())
    {
      m_Tracker.Restore(inputs.saved);
    }
    this->Write(job, m_Tracker.Track(inputs.moving), outputs);
    return { m_Tools.searcher.evaluations, m_Tracker.CountRenewals() };
  }

  std::string
  Save()
  {
    return m_Tracker.Save();
  }

private:
  void
  Write(const Job & job, const Measurement * results, const Outputs & outputs) const
  {
    double squares = 0;
    for (const auto & row : job.toPhysical)
    {
      squares += row[0] * row[0] + row[1] * row[1] + row[2] * row[2];
    }
    const double pixel = std::sqrt(squares / job.dimension);
    ForEachInParallel(m_Tracker.CountPoints(),
                      4096,
                      m_Tools.bench.Threads(),
                      [&](size_t point)
                      {
                        const Measurement & result = results[point];
                        const bool          ok = result.status == StatusOk;
                        for (int row = 0; row < job.dimension; ++row)
                        {
                          double sum = 0;
                          for (int column = 0; column < job.dimension; ++column)
                          {
                            sum += job.toPhysical[row][column] * result.displacement[column];
                          }
                          outputs.displacements[point * job.dimension + row] = ok ? float(sum) : NAN;
                        }
                        outputs.correlations[point] = result.zncc;
                        outputs.uncertainties[point] = ok ? float(result.sigma * pixel) : NAN;
                        outputs.statuses[point] = static_cast<unsigned char>(result.status);
                      });
  }

  Tools   m_Tools;
  Tracker m_Tracker{ m_Tools };
};

SpeckleEngine::SpeckleEngine() = default;
SpeckleEngine::~SpeckleEngine() = default;

std::string
SpeckleEngine::SaveSeries() const
{
  return m_State ? m_State->Save() : std::string();
}

void
SpeckleEngine::Verify(const Job & job)
{
  const SpeckleSettings & settings = job.settings;
  const unsigned int      largest = job.dimension == 3 ? LargestSubset / 2 : LargestSubset;
  if (settings.subset % 2 == 0 || settings.subset < 5 || settings.subset > largest)
  {
    Fail("The subset size must be odd, from 5 to ", largest, ", not ", settings.subset, ".");
  }
  for (int axis = 0; axis < job.dimension; ++axis)
  {
    if (int(settings.subset) > job.size[axis])
    {
      Fail("The subset of ",
           settings.subset,
           " pixels is larger than the image, which has ",
           job.size[axis],
           " along ",
           "xyz"[axis],
           ".");
    }
  }
  const auto verifyRange = [](const char * name, double value, double least, double most)
  {
    if (!(value >= least && value <= most))
    {
      Fail("The ", name, " must be from ", least, " to ", most, ", not ", value, ".");
    }
  };
  if (job.dimension == 3 && settings.order != 1)
  {
    Fail("Volumes have first-order shape functions only.");
  }
  verifyRange("order", settings.order, 1, 2);
  verifyRange("step", settings.step, 1, 100000);
  verifyRange("minimum correlation", settings.leastCorrelation, 0.05, 1);
  verifyRange("peak threshold", settings.peakThreshold, 0, 1);
  verifyRange("renewal correlation", settings.renewalCorrelation, 0, 1);
  verifyRange("climber spacing", settings.climberSpacing, 2, 100000);
  verifyRange("population size", settings.population, 2, 100000);
  verifyRange("number of generations", settings.generations, 0, 10000);
  verifyRange("crossover probability", settings.crossover, 0, 1);
  verifyRange("mutation probability", settings.mutation, 0, 1);
  verifyRange("elite size", settings.elite, 0, settings.population - 1);
  if (!settings.subpixel && settings.search == SpeckleEnums::Search::Auto)
  {
    Fail("The automatic search grows from subpixel results. For whole pixels, choose another search.");
  }
  Bench::LayoutOf(job);
}

SpeckleGrid
SpeckleEngine::LayGrid(const Job & job, const std::array<long long, 3> & start)
{
  SpeckleGrid grid;
  grid.step = static_cast<int>(job.settings.step);
  const int radius = static_cast<int>(job.settings.subset / 2);
  for (int axis = 0; axis < job.dimension; ++axis)
  {
    grid.first[axis] = radius + int((grid.step - (start[axis] + radius) % grid.step) % grid.step);
    const int room = job.size[axis] - 1 - radius - grid.first[axis];
    if (room < 0)
    {
      Fail("No multiple of the step, ",
           grid.step,
           ", leaves room for a subset along ",
           "xyz"[axis],
           ". Choose a smaller step or subset.");
    }
    grid.count[axis] = 1 + room / grid.step;
  }
  if (const size_t points = Sites(grid).Size(); points > 1 << 28)
  {
    Fail("The grid has ", points, " points; the limit is 2^28. Choose a larger step.");
  }
  return grid;
}

SpeckleEngine::Summary
SpeckleEngine::Run(const Execution & execution,
                   const Job &       job,
                   const Inputs &    inputs,
                   const Outputs &   outputs,
                   const Progress &  progress)
{
  Summary summary;
  RunWithState(
    m_State, *execution.device, [&](State & state) { summary = state.Run(execution, job, inputs, outputs, progress); });
  return summary;
}
} // namespace itk::om
