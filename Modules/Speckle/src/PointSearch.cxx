#include "PointSearch.h"

#include "PoorFits.h"
#include "Warps.h"

namespace itk::om
{
namespace
{
Measurement
JudgeWholePixels(const Bench & bench, const Window & window, const Searcher::Found & found, const Peak & repeat)
{
  if (found.pattern.status != StatusOk)
  {
    return Failure(found.pattern.status);
  }
  const Peak & peak = found.peaks[0];
  Measurement  result = Failure(StatusOk);
  bool         atRim = false;
  for (int axis = 0; axis < bench.Dimension(); ++axis)
  {
    result.displacement[axis] = float(peak.at[axis] - window.at[axis]);
    atRim =
      atRim || peak.at[axis] == window.first[axis] || peak.at[axis] == window.first[axis] + window.count[axis] - 1;
  }
  result.zncc = peak.zncc < -1 ? NAN : peak.zncc;
  result.sigma = 0.2886751f; // of rounding
  const bool repeats = ToInt3(repeat.at) != Int3{} && Rivals(repeat.zncc, peak.zncc);
  const bool rivalled = found.peaks[1].zncc >= found.pattern.threshold && Rivals(found.peaks[1].zncc, peak.zncc);
  result.status = peak.zncc < found.pattern.threshold                              ? StatusNoMatch
                  : repeats || rivalled                                            ? StatusAmbiguous
                  : bench.Inside(ToInt3(peak.at), bench.Side()) != ToInt3(peak.at) ? StatusOutOfView
                  : atRim                                                          ? StatusNoMatch
                                                                                   : StatusOk;
  return result;
}
} // namespace

Plan
PlanFromPeaks(const Searcher::Found & found, const Int3 & at, int dimension, float significance)
{
  Plan plan{};
  plan.significance = significance;
  for (const Peak & peak : found.peaks)
  {
    // Refining raises a correlation, but not from half of the best to a rival's.
    if (peak.zncc > 0 && peak.zncc > 0.6f * found.peaks[0].zncc)
    {
      plan.starts[plan.count++] = StartTowards(at, ToInt3(peak.at), dimension);
    }
  }
  return plan;
}

void
SearchEachSite(const Comparer & comparer, const Sites & sites, Measurement * measurements)
{
  Bench &                 bench = comparer.tools.bench;
  Searcher &              searcher = comparer.tools.searcher;
  const SpeckleSettings & settings = bench.Settings();
  const auto &            mask = comparer.reference.hostMask;
  const size_t            atOnce = std::clamp<size_t>(sites.Size() / 32, 1024, 1 << 16);
  PoorFits                poorFits(bench);
  for (size_t first = 0; first < sites.Size(); first += atOnce)
  {
    const size_t        end = std::min(first + atOnce, sites.Size());
    std::vector<size_t> members;
    std::vector<Int3>   positions;
    std::vector<Window> windows;
    for (size_t i = first; i < end; ++i)
    {
      const Int3 at = ToInt3(sites[i].at);
      measurements[i] = Failure(StatusMasked);
      if (mask.empty() || mask[bench.Pixels().IndexOf(at)])
      {
        members.push_back(i);
        positions.push_back(at);
        windows.push_back(searcher.WindowAround(at, bench.Side(), comparer.tools.bench.Radius()));
      }
    }
    const auto found = searcher.Run(settings.search, comparer.reference, comparer.target.values, windows, bench.Side());
    // An exhaustive search sees every rival itself.
    const auto repeats = settings.search == SpeckleEnums::Search::Exhaustive
                           ? std::vector<Peak>(members.size())
                           : searcher.FindRepeats(comparer.reference, positions);

    std::vector<Measurement> results(members.size());
    std::vector<Plan>        plans;
    for (size_t k = 0; k < members.size(); ++k)
    {
      if (settings.subpixel)
      {
        plans.push_back(PlanFromPeaks(found[k], positions[k], bench.Dimension(), searchSignificance));
        std::copy_n(repeats[k].at, 3, plans.back().repeat);
      }
      else
      {
        results[k] = JudgeWholePixels(bench, windows[k], found[k], repeats[k]);
      }
    }
    const auto siteOf = [&](size_t k)
    {
      Site site = sites[members[k]];
      site.plan = int(k);
      return site;
    };
    comparer.tools.RefineOnAll({ comparer.reference, comparer.target, plans, plans.size(), siteOf }, results.data());
    for (size_t k = 0; k < members.size(); ++k)
    {
      measurements[members[k]] = results[k];
      poorFits.Note(positions[k], results[k]);
    }
    bench.Report(float(end) / float(sites.Size()));
  }
  if (settings.subpixel)
  {
    poorFits.Flag(sites, measurements);
  }
}
} // namespace itk::om
