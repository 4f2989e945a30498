#include "Searcher.h"

#include "Warps.h"

namespace itk::om
{
namespace
{
using Search = SpeckleEnums::Search;
constexpr Peak noPeak{ {}, -2 };

/** A box that holds each of the windows. */
Lattice
Extent(const Window * windows, size_t count)
{
  Lattice extent;
  for (size_t i = 0; i < count; ++i)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      extent.count[axis] = std::max(extent.count[axis], windows[i].count[axis]);
    }
  }
  return extent;
}

Lattice
Divide(const Lattice & extent, const Int3 & cell)
{
  return {
    { DivideUp(extent.count[0], cell[0]), DivideUp(extent.count[1], cell[1]), DivideUp(extent.count[2], cell[2]) }
  };
}

Lattice
TilesOf(const Lattice & extent)
{
  return Divide(extent, { TileWidth, TileHeight, 1 });
}

Lattice
ClimbersOf(const Lattice & extent, const SpeckleSettings & settings)
{
  const int spacing = static_cast<int>(settings.climberSpacing);
  return Divide(extent, { spacing, spacing, spacing });
}
} // namespace

Window
Searcher::WindowAround(const Int3 & at, int side, int radius) const
{
  Window window{ { at[0], at[1], at[2] }, {}, { 1, 1, 1 } };
  for (int axis = 0; axis < m_Bench.Dimension(); ++axis)
  {
    const int size = m_Bench.GetLayout().size[axis];
    const int reach = radius > 0 ? std::min(radius, size) : size;
    window.first[axis] = std::max(at[axis] - reach, side / 2) - 1;
    window.count[axis] = at[axis] + std::min(reach, size - 1 - side / 2 - at[axis]) + 2 - window.first[axis];
  }
  return window;
}

template <typename TKernel, typename... TMore>
void
Searcher::Compare(const char * name, TKernel host, int groups, const Batch & batch, const TMore &... more)
{
  m_Bench.Launch(name,
                 host,
                 groups,
                 batch.frame,
                 m_Bench.GetLayout(),
                 m_Windows,
                 batch.side,
                 m_Flags,
                 m_Templates,
                 m_Patterns,
                 more...);
}

std::vector<Searcher::Found>
Searcher::Run(Search                      method,
              const Reference &           reference,
              const Buffer &              frame,
              const std::vector<Window> & windows,
              int                         side)
{
  Stream &      stream = m_Bench.GetStream();
  const auto &  settings = m_Bench.Settings();
  const size_t  elements = SubsetElements(side, m_Bench.Dimension());
  const Lattice extent = Extent(windows.data(), windows.size());
  const size_t  partsEach = method == Search::Cross     ? ClimbersOf(extent, settings).Size()
                            : method == Search::Genetic ? settings.population
                                                        : TilesOf(extent).Size();
  // A round of probes is one launch, and each of their evaluations is far slower than an exhaustive search's.
  const size_t mostParts =
    method == Search::Exhaustive ? 1 << 18 : std::min<size_t>(1 << 18, m_Bench.WorkPerLaunch() / (40.0 * elements));
  const size_t atOnce = std::max<size_t>(1, std::min(mostParts / partsEach, (size_t{ 4 } << 20) / elements));

  std::vector<Found> found(windows.size(), { {}, { noPeak, noPeak } });
  for (size_t first = 0; first < windows.size(); first += atOnce)
  {
    const size_t count = std::min(atOnce, windows.size() - first);
    const Batch  batch{ frame, &windows[first], &found[first], int(count), side };
    stream.GetDevice().Reserve(m_Windows, count * sizeof(Window));
    stream.GetDevice().Reserve(m_Flags, count * elements);
    stream.GetDevice().Reserve(m_Templates, count * elements * sizeof(float));
    stream.GetDevice().Reserve(m_Patterns, count * sizeof(Pattern));
    stream.Upload(m_Windows, batch.windows, count * sizeof(Window));
    m_Bench.Launch(OM_SEARCH_KERNEL(MakeTemplates),
                   batch.count,
                   reference.values,
                   reference.mask,
                   m_Bench.GetLayout(),
                   m_Windows,
                   side,
                   float(settings.peakThreshold),
                   searchSignificance,
                   m_Flags,
                   m_Templates,
                   m_Patterns);
    const auto patterns = stream.Fetch<Pattern>(m_Patterns, count);
    for (size_t i = 0; i < count; ++i)
    {
      batch.found[i].pattern = patterns[i];
    }
    if (method == Search::Cross)
    {
      this->Climb(batch, this->PlaceClimbers(batch), DivideUp<int>(settings.climberSpacing, 2));
    }
    else if (method == Search::Genetic)
    {
      this->Climb(batch, this->Evolve(batch), 1);
    }
    else
    {
      this->SearchExhaustively(batch);
    }
  }
  return found;
}

void
Searcher::SearchExhaustively(const Batch & batch)
{
  Stream &      stream = m_Bench.GetStream();
  const Lattice extent = Extent(batch.windows, batch.count);
  const Lattice tiles = TilesOf(extent);
  const int     groups = int(tiles.Size()) * batch.count;
  const double  workEach = std::pow(batch.side, m_Bench.Dimension()) * double(extent.Size()) / double(tiles.Size());
  const int     atOnce = int(std::clamp<double>(m_Bench.WorkPerLaunch() / workEach, m_Bench.Threads(), 1e9));
  stream.GetDevice().Reserve(m_Results, 2 * sizeof(Peak) * groups);
  for (int first = 0; first < groups; first += atOnce)
  {
    if (first > 0)
    {
      stream.Finish();
    }
    m_Bench.Report();
    this->Compare(OM_SEARCH_KERNEL(SearchTiles),
                  std::min(atOnce, groups - first),
                  batch,
                  tiles.count[0],
                  tiles.count[1],
                  tiles.count[2],
                  first,
                  m_Results);
  }

  const auto peaks = stream.Fetch<Peak>(m_Results, 2 * size_t(groups));
  for (int i = 0; i < batch.count; ++i)
  {
    Found & found = batch.found[i];
    for (int rank = 0; rank < 2; ++rank)
    {
      const int apart = rank == 0 ? -1 : PeakRadius(found.pattern.length);
      for (size_t k = 0; k < 2 * tiles.Size(); ++k)
      {
        const Peak & peak = peaks[2 * tiles.Size() * i + k];
        if (peak.zncc > found.peaks[rank].zncc && Separation(ToInt3(peak.at), ToInt3(found.peaks[0].at)) > apart)
        {
          found.peaks[rank] = peak;
        }
      }
    }
    evaluations += found.pattern.status == StatusOk ? Extent(batch.windows + i, 1).Size() : 0;
  }
}

std::vector<Probe>
Searcher::PlaceClimbers(const Batch & batch) const
{
  const Lattice      places = ClimbersOf(Extent(batch.windows, batch.count), m_Bench.Settings());
  std::vector<Probe> climbers(places.Size() * batch.count, { noPeak, 0, 0 });
  for (int i = 0; i < batch.count; ++i)
  {
    const Window & window = batch.windows[i];
    const Lattice  own = ClimbersOf(Extent(&window, 1), m_Bench.Settings());
    own.ForBox({},
               own.count,
               [&](size_t index, const Int3 & cell)
               {
                 Probe & climber = climbers[i * places.Size() + index];
                 climber.step = batch.found[i].pattern.status == StatusOk ? 1 : 0;
                 for (int axis = 0; axis < 3; ++axis)
                 {
                   climber.peak.at[axis] = window.first[axis] + int((2 * Int64{ cell[axis] } + 1) * window.count[axis] /
                                                                    (2 * own.count[axis]));
                 }
               });
  }
  return climbers;
}

void
Searcher::Climb(const Batch & batch, const std::vector<Probe> & climbers, int longestStep)
{
  constexpr int roundsAtOnce = 4;
  constexpr int mostRounds = 16 * roundsAtOnce;
  Stream &      stream = m_Bench.GetStream();
  const int     each = int(climbers.size()) / batch.count;
  const int     groups = DivideUp(int(climbers.size()), m_Bench.GroupSize(LineGroupSize));
  stream.Store(m_Probes[0], climbers);
  stream.GetDevice().Reserve(m_Results, sizeof(unsigned) * mostRounds * batch.count);
  stream.Zero(m_Results, sizeof(unsigned) * mostRounds * batch.count);
  for (int round = 0; round < mostRounds; ++round)
  {
    this->Compare(
      OM_SEARCH_KERNEL(ClimbRound), groups, batch, batch.count, each, longestStep, round, m_Results, m_Probes[0]);
    if (round % roundsAtOnce == roundsAtOnce - 1)
    {
      m_Bench.Report();
      const auto arrivals = stream.Fetch<unsigned>(m_Results, size_t(round + 1) * batch.count);
      if (std::find(arrivals.end() - batch.count, arrivals.end(), 0) == arrivals.end())
      {
        break;
      }
    }
  }

  const auto probes = stream.Fetch<Probe>(m_Probes[0], climbers.size());
  for (size_t k = 0; k < probes.size(); ++k)
  {
    // A climber that is still under way has no peak.
    Peak & best = batch.found[k / each].peaks[0];
    best = probes[k].step == 0 && probes[k].peak.zncc > best.zncc ? probes[k].peak : best;
    evaluations += probes[k].evaluations;
  }
}

std::vector<Probe>
Searcher::Evolve(const Batch & batch)
{
  Stream &       stream = m_Bench.GetStream();
  const auto &   settings = m_Bench.Settings();
  const Breeding breeding{
    int(settings.population), int(settings.elite), float(settings.crossover), float(settings.mutation), settings.seed
  };
  const int count = breeding.population * batch.count;
  for (Buffer & probes : m_Probes)
  {
    stream.GetDevice().Reserve(probes, count * sizeof(Probe));
  }
  for (int generation = 0; generation <= int(settings.generations); ++generation)
  {
    m_Bench.Report();
    this->Compare(OM_SEARCH_KERNEL(Breed),
                  DivideUp(count, m_Bench.GroupSize(LineGroupSize)),
                  batch,
                  batch.count,
                  breeding,
                  generation,
                  m_Probes[0],
                  m_Probes[1]);
    std::swap(m_Probes[0], m_Probes[1]);
  }

  const auto         population = stream.Fetch<Probe>(m_Probes[0], count);
  std::vector<Probe> fittest(batch.count, { noPeak, 1, 0 });
  for (int k = 0; k < count; ++k)
  {
    Peak & best = fittest[k / breeding.population].peak;
    best = population[k].peak.zncc > best.zncc ? population[k].peak : best;
    evaluations += population[k].evaluations;
  }
  return fittest;
}

std::vector<Peak>
Searcher::FindRepeats(const Reference & reference, const std::vector<Int3> & positions)
{
  constexpr float resemblance = 0.75;
  const int       dimension = m_Bench.Dimension();
  const int       side = std::min(m_Bench.Side(), dimension == 3 ? 9 : 21);
  const int       reach = dimension == 3 ? 7 : 15;

  std::vector<Window> windows;
  windows.reserve(positions.size());
  for (const Int3 & at : positions)
  {
    // A repeat works both ways, so half of the shifts are enough.
    Window    window = this->WindowAround(at, side, reach - 1);
    const int before = at[1] - window.first[1];
    const int after = window.count[1] - 1 - before;
    window.first[1] = after >= before ? at[1] : window.first[1];
    window.count[1] = 1 + std::max(before, after);
    windows.push_back(window);
  }
  const size_t counted = evaluations;
  const auto   found = this->Run(Search::Exhaustive, reference, reference.values, windows, side);
  evaluations = counted;

  std::vector<Peak> repeats(positions.size(), noPeak);
  for (size_t i = 0; i < positions.size(); ++i)
  {
    // In an exact repeat either peak may be the subset itself.
    const Peak & peak = found[i].peaks[ToInt3(found[i].peaks[0].at) == positions[i] ? 1 : 0];
    for (int axis = 0; axis < 3 && peak.zncc > resemblance; ++axis)
    {
      repeats[i].at[axis] = peak.at[axis] - positions[i][axis];
    }
    repeats[i].zncc = peak.zncc;
  }
  return repeats;
}
} // namespace itk::om
