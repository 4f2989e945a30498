#include "OutputFile.h"

#include "UsageError.h"
#include "omError.h"
#include "omSystem.h"

#include <cstring>
#include <set>

namespace itk::om
{
namespace fs = std::filesystem;

static fs::path
Resolved(const fs::path & path)
{
  std::error_code error;
  return fs::is_symlink(path, error) ? fs::weakly_canonical(path) : path;
}

fs::path
OutputFile::DraftFolderOf(const fs::path & path)
{
  return Resolved(path).replace_filename(".draft-" + Resolved(path).filename().string().substr(0, 240));
}

OutputFile::OutputFile(const fs::path & path, std::optional<uint64_t> length)
  : m_Path(Resolved(path))
  , m_Folder(DraftFolderOf(path))
  , m_Secured(length)
{
  std::error_code error;
  if (!m_Path.has_filename() || (fs::exists(m_Path, error) && !fs::is_regular_file(m_Path, error)))
  {
    Fail("Cannot write ", m_Path.string(), ": it is not a regular file.");
  }
  if (fs::create_directory(m_Folder, error); error || fs::is_symlink(m_Folder))
  {
    Fail("Cannot write ", m_Path.string(), ": ", error ? error.message() : "its draft folder is a link", ".");
  }
  m_Lock = LockFolder(m_Folder.string());
  if (!m_Lock)
  {
    Fail("Cannot write ", m_Path.string(), ": another run is writing it.");
  }
  if (!length)
  {
    for (const fs::path & left : std::vector<fs::path>(fs::directory_iterator(m_Folder), {})) // by a killed run
    {
      fs::remove_all(left);
    }
  }
  else
  {
    if (fs::file_size(this->DraftPath(), error) < *length || error)
    {
      Fail(
        "Cannot resume: the draft of ", m_Path.string(), " is gone or cut short. Run without --resume to start again.");
    }
    fs::resize_file(this->DraftPath(), *length);
  }
}

OutputFile::~OutputFile()
{
  m_Text.close();
  if (std::error_code ignored; !m_Secured)
  {
    fs::remove_all(m_Folder, ignored);
  }
}

std::ostream &
OutputFile::Text()
{
  if (!m_Text.is_open())
  {
    m_Text.imbue(std::locale::classic());
    m_Text.open(this->DraftPath(), std::ios::binary | std::ios::app);
  }
  return m_Text;
}

uint64_t
OutputFile::Secure()
{
  if (!this->Text().flush())
  {
    this->Close();
  }
  m_Secured = true;
  return fs::file_size(this->DraftPath());
}

void
OutputFile::Close()
{
  if (m_Text.is_open())
  {
    m_Text.close();
  }
  if (!m_Text)
  {
    Fail("Cannot write ", m_Path.string(), ": ", std::strerror(errno), ".");
  }
}

void
OutputFile::VerifyRoom() const
{
  for (const fs::directory_entry & draft : fs::directory_iterator(m_Folder))
  {
    const auto    length = draft.file_size();
    std::ofstream probe(draft.path(), std::ios::binary | std::ios::app);
    probe << std::string(size_t{ 64 } << 10, '-');
    if (probe.close(); !probe)
    {
      Fail("Cannot write ", m_Path.string(), ": ", std::strerror(errno), ".");
    }
    fs::resize_file(draft, length);
  }
}

void
OutputFile::Commit()
{
  this->Close();
  m_Secured = false;
  for (const fs::path & draft : std::vector<fs::path>(fs::directory_iterator(m_Folder), {}))
  {
    fs::rename(draft, m_Path.parent_path() / draft.filename());
  }
}

/** Where ITK puts the pixels of a detached header; empty for any other name. */
static std::string
DataFileOf(const std::string & name)
{
  const fs::path extension = fs::path(name).extension();
  return extension == ".mhd" || extension == ".nhdr" ? fs::path(name).replace_extension(".raw").string() : "";
}

void
VerifyDistinct(const std::vector<std::string> & inputs, const std::vector<std::string> & outputs)
{
  std::set<fs::path> taken;
  const auto         take = [&](const std::string & name)
  { return name.empty() || taken.insert(fs::weakly_canonical(fs::absolute(name))).second; };
  for (const std::string & input : inputs)
  {
    take(input);
    take(DataFileOf(input));
  }
  for (const std::string & output : outputs)
  {
    if (!take(output))
    {
      throw UsageError("The output " + output + " is also an input or another output.");
    }
    if (const std::string data = DataFileOf(output); !take(data) || (fs::exists(data) && !fs::exists(output)))
    {
      throw UsageError("The output " + output + " would write its pixels to " + data +
                       ", which belongs to another file.");
    }
  }
}
} // namespace itk::om
