#include "OutputFile.h"

#include "CommandLine.h"
#include "omError.h"

#include <cstring>
#include <random>
#include <set>

namespace itk::om
{
namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path)
  : m_Path(std::move(path))
{
  std::error_code error;
  if (fs::is_symlink(m_Path, error))
  {
    m_Path = fs::weakly_canonical(m_Path);
  }
  if (!m_Path.has_filename() || (fs::exists(m_Path, error) && !fs::is_regular_file(m_Path, error)))
  {
    Fail("Cannot write ", m_Path.string(), ": it is not a regular file.");
  }
  m_Folder = m_Path.parent_path() / (".draft-" + std::to_string(std::random_device()()));
  if (!fs::create_directory(m_Folder, error))
  {
    Fail("Cannot write ", m_Path.string(), ": ", error.message(), ".");
  }
}

OutputFile::~OutputFile()
{
  m_Text.close();
  std::error_code ignored;
  fs::remove_all(m_Folder, ignored);
}

std::ostream &
OutputFile::Text()
{
  if (!m_Text.is_open())
  {
    m_Text.imbue(std::locale::classic());
    m_Text.open(this->DraftPath(), std::ios::binary);
  }
  return m_Text;
}

void
OutputFile::Commit()
{
  if (m_Text.is_open())
  {
    m_Text.close();
  }
  if (!m_Text)
  {
    Fail("Cannot write ", m_Path.string(), ": ", std::strerror(errno), ".");
  }

  for (const fs::path & draft : std::vector<fs::path>(fs::directory_iterator(m_Folder), {}))
  {
    fs::rename(draft, m_Path.parent_path() / draft.filename());
  }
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
  }
  for (const std::string & output : outputs)
  {
    if (!take(output))
    {
      throw UsageError("The output " + output + " is also an input or another output.");
    }
  }
}
} // namespace itk::om
