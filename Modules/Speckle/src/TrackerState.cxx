// What a series needs in order to go on in another process, as bytes. A change here needs a new format version.
#include "Tracker.h"
#include "omArchive.h"
#include "omSeal.h"

namespace itk::om
{
namespace
{
constexpr unsigned int formatVersion = 1;

template <typename TArchive>
void
ExchangeFrame(TArchive & archive, Bench & bench, Buffer & values)
{
  std::vector<float> pixels;
  if (!TArchive::reads && values.memory)
  {
    pixels = bench.GetStream().Fetch<float>(values, bench.FrameBytes() / sizeof(float));
  }
  archive(pixels);
  if (TArchive::reads && !pixels.empty())
  {
    archive.Expect(pixels.size() * sizeof(float) == bench.FrameBytes());
    bench.GetStream().Store(values, pixels);
  }
}
} // namespace

template <typename TArchive>
void
Tracker::Exchange(TArchive & archive)
{
  Bench &      bench = m_Tools.bench;
  unsigned int version = formatVersion;
  size_t       count = m_Count;
  size_t       epochs = m_Epochs.size();
  archive(version, count, epochs);
  archive.Expect(version == formatVersion && count == m_Count && epochs >= 1 && epochs <= 8);
  archive(m_Tolerated, m_Renewals, m_GoodResults, m_GoodFrame.hasGaps);
  archive.Expect(m_GoodResults.empty() || m_GoodResults.size() == m_Count);
  ExchangeFrame(archive, bench, m_GoodFrame.values);

  m_Epochs.resize(epochs);
  for (Epoch & epoch : m_Epochs)
  {
    const bool renewed = &epoch != &m_Epochs.front();
    Frame      frame{ epoch.reference.values };
    if (renewed)
    {
      ExchangeFrame(archive, bench, frame.values);
      archive(epoch.reference.hostMask);
      archive.Expect(frame.values.memory &&
                     (epoch.reference.hostMask.empty() || epoch.reference.hostMask.size() == bench.Pixels().Size()));
    }
    bool                hasAll = epoch.hasAll;
    std::vector<Member> members = epoch.members;
    Guide::Nodes        lastGood = epoch.lastGood;
    archive(hasAll, members, lastGood);
    if (!TArchive::reads)
    {
      continue;
    }
    archive.Expect(std::ranges::all_of(members, [&](const Member & member) { return member.point < m_Count; }));
    if (renewed)
    {
      bench.PrepareReference(frame, epoch.reference);
    }
    if (!hasAll)
    {
      this->Enlist(epoch, members);
    }
    if (!lastGood.empty())
    {
      epoch.guide.emplace(m_Tools, epoch.reference, epoch.sites);
      archive.Expect(lastGood.size() == epoch.guide->GetNodes().size());
      epoch.lastGood = lastGood;
    }
  }
}

std::string
Tracker::Save()
{
  ArchiveWriter archive;
  this->Exchange(archive);
  return Seal(archive.bytes);
}

void
Tracker::Restore(std::string_view saved)
{
  ArchiveReader archive(Unseal(saved).value_or(""),
                        "The saved series is damaged, or of other images or settings, or of a later version.");
  this->Exchange(archive);
}
} // namespace itk::om
