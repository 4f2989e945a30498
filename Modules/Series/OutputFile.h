#ifndef OutputFile_h
#define OutputFile_h

#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <vector>

namespace itk::om
{
/** A file that appears whole or not at all. It is written in a hidden folder beside its place, under its own name, so
 * that formats with a separate data file work too. Without Commit() or Secure() nothing remains. */
class OutputFile
{
public:
  /** Throws if the file could not be written, so create it before the work. With a length from Secure(), it goes on
   * from there in the draft that an earlier run left. */
  explicit OutputFile(const std::filesystem::path & path, std::optional<uint64_t> length = {});
  OutputFile(const OutputFile &) = delete;
  OutputFile &
  operator=(const OutputFile &) = delete;
  ~OutputFile();

  static std::filesystem::path
  DraftFolderOf(const std::filesystem::path & path);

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

  /** Writes out the text so far and returns its length. The draft now outlives a failure. */
  uint64_t
  Secure();

  /** Throws if any text failed to reach the disk. */
  void
  Close();

  /** Throws unless every file of the draft can still grow, which none can after it met a full disk or a quota. */
  void
  VerifyRoom() const;

  /** Closes it too. */
  void
  Commit();

private:
  std::filesystem::path m_Path;
  std::filesystem::path m_Folder;
  std::ofstream         m_Text;
  bool                  m_Secured = false;
  std::shared_ptr<void> m_Lock;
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
