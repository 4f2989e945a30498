#include "SeriesOutputs.h"

#include "Table.h"
#include "UsageError.h"
#include "itksys/SystemTools.hxx"
#include "omArchive.h"
#include "omSeal.h"

#include <iomanip>

namespace itk::om
{
namespace
{
namespace fs = std::filesystem;

// The checkpoint is this line and the sealed archive of LoadCheckpoint(). An entry of the journal is a length and the
// sealed archive of Done(). A change there, or to what the programs put into them, needs a new version.
constexpr std::string_view header = "OpticalMetrology checkpoint 1\n";

std::string
FingerprintOf(const std::vector<std::string> & paths)
{
  ArchiveWriter facts;
  for (const std::string & path : paths)
  {
    std::error_code ignored;
    facts(path, fs::file_size(path, ignored), fs::last_write_time(path, ignored).time_since_epoch().count());
  }
  return Digest(facts.bytes);
}

std::string
TimeOf(const std::string & path)
{
  std::ostringstream text;
  if (const std::time_t time = itksys::SystemTools::ModifiedTime(path); time > 0)
  {
    text << std::put_time(std::gmtime(&time), "%FT%TZ");
  }
  return text.str();
}
} // namespace

SeriesOutputs::SeriesOutputs(Description description)
  : m_Description(std::move(description))
{
  std::vector<std::string> names = m_Description.tables;
  const auto               first = std::ranges::find_if(names, [](const auto & name) { return !name.empty(); });
  const fs::path           table = first == names.end() ? "" : *first;
  if (table.empty() && m_Description.resume)
  {
    throw UsageError("--resume needs a table to be written to a file.");
  }
  for (const char * extension : { ".frames.csv", ".settings.txt" })
  {
    names.push_back(table.empty() ? "" : fs::path(table).replace_extension(extension).string());
  }
  std::vector<std::string> inputs = PathsOf(m_Description.frames);
  inputs.insert(inputs.end(), m_Description.otherInputs.begin(), m_Description.otherInputs.end());
  m_Description.otherOutputs.insert(m_Description.otherOutputs.end(), names.begin(), names.end());
  VerifyDistinct(inputs, m_Description.otherOutputs);
  m_Fingerprint = FingerprintOf(inputs);
  m_Folder = table.empty() ? "" : OutputFile::DraftFolderOf(table) / ".state";

  const auto lengths = m_Description.resume ? this->LoadCheckpoint() : std::vector<uint64_t>();
  for (const std::string & name : names)
  {
    const auto length = m_Drafts.size() < lengths.size() ? std::optional(lengths[m_Drafts.size()]) : std::nullopt;
    m_Tables.push_back(name.empty() ? nullptr : &m_Drafts.emplace_back(name, length));
  }
  if (table.empty())
  {
    return;
  }
  m_Summary = m_Tables.end()[-2];
  if (m_Next == 0)
  {
    m_Summary->Text() << "frame,file,page,time_s,modified,outcome," << m_Description.summaryColumns << ",reason\n";
    m_Tables.back()->Text() << m_Description.settings;
  }
  fs::create_directories(m_Folder);
  m_Journal.open(m_Folder / "journal", std::ios::binary | std::ios::app);
  fs::resize_file(m_Folder / "journal", m_JournalBytes);
}

std::vector<uint64_t>
SeriesOutputs::LoadCheckpoint()
{
  std::ifstream file(m_Folder / "checkpoint", std::ios::binary);
  if (!file)
  {
    return {};
  }
  std::ostringstream contents;
  contents << file.rdbuf();
  const std::string bytes = contents.str();
  const std::string advice = " Run without --resume to start again.";
  if (!bytes.starts_with(header))
  {
    Fail("Cannot resume: the saved state is damaged, or has a later format version.", advice);
  }
  ArchiveReader         archive(Unseal(std::string_view(bytes).substr(header.size())).value_or(""), damaged);
  std::string           settings;
  std::string           fingerprint;
  std::vector<uint64_t> lengths;
  archive(settings, fingerprint, m_Next, m_Skipped, m_JournalBytes, lengths, m_SavedState);
  if (settings != m_Description.settings)
  {
    Fail("Cannot resume: the settings have changed.", advice, " They were:\n", settings);
  }
  if (fingerprint != m_Fingerprint)
  {
    Fail("Cannot resume: the input files have changed.", advice);
  }
  std::error_code error;
  archive.Expect(m_Next <= m_Description.frames.size() &&
                 fs::file_size(m_Folder / "journal", error) >= m_JournalBytes && !error);
  return lengths;
}

std::ostream *
SeriesOutputs::Table(size_t index)
{
  return m_Tables[index] ? &m_Tables[index]->Text() : nullptr;
}

void
SeriesOutputs::Replay(const std::function<void(size_t, std::string_view)> & replay)
{
  std::ifstream journal(m_Folder / "journal", std::ios::binary);
  for (uint64_t at = 0; at < m_JournalBytes;)
  {
    uint64_t length = 0;
    journal.read(reinterpret_cast<char *>(&length), sizeof(length));
    std::string entry(std::min(length, m_JournalBytes), '\0');
    journal.read(entry.data(), std::streamsize(entry.size()));
    uint64_t    frame = 0;
    std::string record;
    ArchiveReader(Unseal(entry).value_or(""), damaged)(frame, record);
    replay(frame, record);
    at += sizeof(length) + entry.size();
  }
}

bool
SeriesOutputs::TakeCheckpoint()
{
  Clock::time_point due = m_Due;
  return m_Summary && Clock::now() > due && m_Due.compare_exchange_strong(due, Clock::time_point::max());
}

void
SeriesOutputs::EndFrame(const char * outcome, const std::string & cells, const std::string & reason)
{
  const FrameFile & frame = m_Description.frames[m_Next];
  if (m_Summary)
  {
    Rows row;
    row.Add(std::to_string(m_Next));
    row.AddText(frame.path);
    row.Add(frame.page > 0 ? std::to_string(frame.page) : "");
    row.Add(m_Description.frameInterval > 0 ? double(m_Next) * m_Description.frameInterval : NAN, 12);
    row.Add(TimeOf(frame.path));
    row.Add(outcome);
    row.Add(cells);
    row.AddText(reason);
    row.EndRow();
    m_Summary->Text() << row.Text();
  }
  ++m_Next;
}

void
SeriesOutputs::Done(const std::string & cells, const std::string & record)
{
  if (m_Summary)
  {
    ArchiveWriter contents;
    contents(m_Next, record);
    ArchiveWriter entry;
    entry(Seal(contents.bytes));
    m_Journal << entry.bytes;
    m_JournalBytes += entry.bytes.size();
  }
  this->EndFrame("done", cells, "");
}

void
SeriesOutputs::Skip(const std::string & reason)
{
  if (m_Description.frames.size() == 1)
  {
    Fail(reason);
  }
  std::cerr << "Skipped frame " + std::to_string(m_Next) + ": " + reason + '\n';
  ++m_Skipped;
  const std::string & columns = m_Description.summaryColumns;
  this->EndFrame("skipped", std::string(std::ranges::count(columns, ','), ','), reason);
}

void
SeriesOutputs::Checkpoint(const std::string & state, Clock::duration spent)
{
  const Clock::time_point start = Clock::now() - spent;
  std::vector<uint64_t>   lengths;
  for (OutputFile & draft : m_Drafts)
  {
    lengths.push_back(draft.Secure());
  }
  ArchiveWriter archive;
  archive(m_Description.settings, m_Fingerprint, m_Next, m_Skipped, m_JournalBytes, lengths, state);
  std::ofstream file(m_Folder / "next", std::ios::binary);
  if (!m_Journal.flush() || !(file << header << Seal(archive.bytes)).flush())
  {
    Fail("Cannot write to ", m_Folder.string(), ": ", std::strerror(errno), ".");
  }
  fs::rename(m_Folder / "next", m_Folder / "checkpoint");
  // It takes at most a fortieth of the time.
  m_Due = Clock::now() + std::max<Clock::duration>(std::chrono::milliseconds(500), 40 * (Clock::now() - start));
}

void
SeriesOutputs::VerifyAnyDone() const
{
  if (m_Skipped == m_Description.frames.size())
  {
    Fail("Every frame was skipped.");
  }
}

int
SeriesOutputs::Commit(std::vector<OutputFile *> files)
{
  for (OutputFile & draft : m_Drafts)
  {
    files.push_back(&draft);
  }
  std::ranges::for_each(files, std::mem_fn(&OutputFile::Close));
  if (m_Summary)
  {
    m_Journal.close();
    fs::remove_all(m_Folder);
  }
  std::ranges::for_each(files, std::mem_fn(&OutputFile::Commit));
  if (m_Skipped > 0)
  {
    std::cerr << "Skipped " << m_Skipped << " of " << m_Description.frames.size() << " frames.\n";
  }
  return m_Skipped > 0 ? 1 : 0;
}
} // namespace itk::om
