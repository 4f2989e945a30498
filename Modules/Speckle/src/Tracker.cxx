#include "Tracker.h"

#include "PointSearch.h"
#include "Seeding.h"
#include "omError.h"

#include <utility>

namespace itk::om
{
void
Tracker::Begin(const SpeckleEngine::Job & job, const SpeckleEngine::Inputs & inputs)
{
  Bench & bench = m_Tools.bench;
  m_Epochs.resize(1);
  Epoch & first = m_Epochs.front();
  auto &  mask = first.reference.hostMask;
  mask.resize(inputs.mask ? bench.Pixels().Size() : 0);
  std::transform(inputs.mask, inputs.mask + mask.size(), mask.begin(), [](unsigned char value) { return value != 0; });
  if (inputs.mask && !std::ranges::contains(mask, 1))
  {
    Fail("The mask is empty: all its pixels are 0.");
  }
  Frame fixed{ first.reference.values };
  bench.Load(inputs.fixed, fixed);
  bench.PrepareReference(fixed, first.reference);

  m_Grid = job.grid;
  m_Points = job.points;
  m_Count = m_Points.empty() ? Sites(m_Grid).Size() : m_Points.size();
  m_GoodResults.clear();
  m_GoodFrame = {};
  m_Tolerated = 0;
  m_Renewals = 0;
  std::vector<Member> members(m_Points.size());
  for (size_t point = 0; point < members.size(); ++point)
  {
    members[point].point = point;
  }
  this->Enlist(first, members);
  if (m_Points.empty())
  {
    first.hasAll = true;
    first.sites = Sites(m_Grid);
  }
}

std::array<double, 3>
Tracker::PositionOf(size_t point) const
{
  if (!m_Points.empty())
  {
    return m_Points[point];
  }
  const Site site = Sites(m_Grid)[point];
  return { double(site.at[0]), double(site.at[1]), double(site.at[2]) };
}

void
Tracker::Enlist(Epoch & epoch, const std::vector<Member> & members)
{
  epoch.hasAll = false;
  epoch.members.clear();
  epoch.sites = {};
  epoch.guide.reset();
  epoch.lastGood.clear();
  for (const Member & member : members)
  {
    auto position = this->PositionOf(member.point);
    for (int axis = 0; axis < m_Tools.bench.Dimension(); ++axis)
    {
      position[axis] += member.displacement[axis];
    }
    if (const auto site = m_Tools.bench.SiteOf(position))
    {
      epoch.members.push_back(member);
      epoch.sites.Add(*site);
    }
  }
}

void
Tracker::Measure(Epoch & epoch, Measurement * results)
{
  if (epoch.sites.Size() == 0)
  {
    return;
  }
  const Comparer           comparer{ m_Tools, epoch.reference, m_Target };
  std::vector<Measurement> own(epoch.members.size());
  Measurement *            measurements = epoch.hasAll ? results : own.data();
  if (m_Tools.bench.Settings().search == SpeckleEnums::Search::Auto)
  {
    if (!epoch.guide)
    {
      epoch.guide.emplace(m_Tools, epoch.reference, epoch.sites);
    }
    epoch.guide->Begin(comparer, epoch.lastGood);
    SeedGuide(comparer, *epoch.guide);
    epoch.guide->Measure(comparer, epoch.sites, measurements);
  }
  else
  {
    SearchEachSite(comparer, epoch.sites, measurements);
  }
  for (size_t i = 0; i < own.size(); ++i)
  {
    const Member & member = epoch.members[i];
    Measurement &  result = results[member.point] = own[i];
    for (int axis = 0; axis < 3; ++axis)
    {
      result.displacement[axis] += member.displacement[axis];
    }
    result.sigma = std::hypot(result.sigma, member.sigma);
  }
}

const Measurement *
Tracker::Track(const TypedPixels & moving)
{
  Bench & bench = m_Tools.bench;
  bench.Load(moving, m_Target);
  bench.PrepareTarget(m_Target);
  Device::Get(Backend::Host).Reserve(m_Results, m_Count * sizeof(Measurement));
  auto * results = m_Results.As<Measurement>();
  if (!m_Epochs.front().hasAll)
  {
    std::fill_n(results, m_Count, Failure(StatusOutOfView));
  }
  for (Epoch & epoch : m_Epochs)
  {
    this->Measure(epoch, results);
  }
  if (bench.Settings().series && bench.Settings().search == SpeckleEnums::Search::Auto)
  {
    this->FollowFading();
  }
  return results;
}

size_t
Tracker::CountFaded(const Measurement * results) const
{
  const double threshold = m_Tools.bench.Settings().renewalCorrelation;
  size_t       faded = 0;
  for (size_t i = 0; i < m_GoodResults.size() && threshold > 0; ++i)
  {
    const Measurement & now = results[i];
    faded += m_GoodResults[i].status == StatusOk &&
             (now.status == StatusOk ? now.zncc < threshold : now.status != StatusOutOfView);
  }
  return faded;
}

void
Tracker::FollowFading()
{
  const Measurement * results = m_Results.As<Measurement>();
  const size_t        faded = this->CountFaded(results);
  const size_t        measured =
    std::ranges::count_if(m_GoodResults, [](const Measurement & point) { return point.status == StatusOk; });
  m_Tolerated = std::min(m_Tolerated, faded * 3 / 2);
  if (faded > std::max(m_Tolerated, measured / 50) && !this->Renew(faded))
  {
    // The fault lies with this frame, or with all of them.
    m_Tolerated = faded * 3 / 2;
    return;
  }
  m_GoodResults.assign(results, results + m_Count);
  std::swap(m_GoodFrame, static_cast<Frame &>(m_Target));
  for (Epoch & epoch : m_Epochs)
  {
    epoch.lastGood = epoch.guide ? epoch.guide->GetNodes() : Guide::Nodes{};
  }
}

bool
Tracker::Renew(size_t faded)
{
  Bench &             bench = m_Tools.bench;
  Epoch               renewed;
  std::vector<Member> members;
  for (size_t point = 0; point < m_Count; ++point)
  {
    if (const Measurement & good = m_GoodResults[point]; good.status == StatusOk)
    {
      members.push_back({ point, { good.displacement[0], good.displacement[1], good.displacement[2] }, good.sigma });
    }
  }
  this->Enlist(renewed, members);
  if (auto & mask = renewed.reference.hostMask; !m_Epochs.front().reference.hostMask.empty())
  {
    mask.resize(bench.Pixels().Size());
    for (const Epoch & epoch : m_Epochs)
    {
      if (epoch.guide)
      {
        epoch.guide->MoveMask(epoch.lastGood, epoch.reference.hostMask, mask);
      }
    }
    for (size_t i = 0; i < renewed.sites.Size(); ++i)
    {
      mask[bench.Pixels().IndexOf(ToInt3(renewed.sites[i].at))] = 1;
    }
  }
  bench.PrepareReference(m_GoodFrame, renewed.reference);

  auto *                   results = m_Results.As<Measurement>();
  std::vector<Measurement> trial(results, results + m_Count);
  this->Measure(renewed, trial.data());
  if (2 * this->CountFaded(trial.data()) > faded)
  {
    return false;
  }
  for (size_t point = 0; point < m_Count; ++point)
  {
    results[point] = trial[point].status == StatusOk ? trial[point] : results[point];
  }
  m_GoodFrame = {}; // its memory is now the reference's
  this->Adopt(std::move(renewed));
  return true;
}

void
Tracker::Adopt(Epoch && renewed)
{
  constexpr size_t  mostEpochs = 4;
  std::vector<char> placed(m_Count);
  for (const Member & member : renewed.members)
  {
    placed[member.point] = 1;
  }
  // From the newest back. The points of references that there is no room for return to the fixed image.
  size_t kept = 2;
  for (auto epoch = std::prev(m_Epochs.end()); epoch != m_Epochs.begin(); --epoch)
  {
    std::vector<Member> left;
    for (const Member & member : epoch->members)
    {
      if (kept < mostEpochs && !std::exchange(placed[member.point], 1))
      {
        left.push_back(member);
      }
    }
    kept += !left.empty();
    this->Enlist(*epoch, left);
    epoch = left.empty() ? m_Epochs.erase(epoch) : epoch;
  }
  std::vector<Member> rest;
  for (size_t point = 0; point < m_Count; ++point)
  {
    if (!placed[point])
    {
      rest.push_back({ point, {}, 0 });
    }
  }
  this->Enlist(m_Epochs.front(), rest);
  m_Epochs.push_back(std::move(renewed));
  ++m_Renewals;
}
} // namespace itk::om
