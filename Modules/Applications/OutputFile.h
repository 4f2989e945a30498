#ifndef OutputFile_h
#define OutputFile_h

#include <filesystem>
#include <fstream>
#include <optional>
#include <vector>

namespace itk::om
{
/** A file that appears whole or not at all. It is written in a hidden folder beside its place, under its own name, so
 * that formats with a separate data file work too. Without Commit() nothing remains. */
class OutputFile
{
public:
  /** Throws if the file could not be written, so create it before the work. */
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile &) = delete;
  OutputFile &
  operator=(const OutputFile &) = delete;
  ~OutputFile();

  const std::filesystem::path &
  FinalPath() const
  {
    return m_Path;
  }

  std::filesystem::path
  DraftPath() const
  {
    return m_Folder / m_Path.filename();
  }

  /** The draft as a text stream, in the classic locale. */
  std::ostream &
  Text();

  /** Throws if any text failed to reach the disk. */
  void
  Commit();

private:
  std::filesystem::path m_Path;
  std::filesystem::path m_Folder;
  std::ofstream         m_Text;
};

inline std::optional<OutputFile>
OutputIfNamed(const std::string & name)
{
  return name.empty() ? std::nullopt : std::optional<OutputFile>(std::in_place, name);
}

/** Throws if an output is also an input or another output. Empty names are skipped. */
void
VerifyDistinct(const std::vector<std::string> & inputs, const std::vector<std::string> & outputs);
} // namespace itk::om

#endif
