#include "FrameFiles.h"

#include "ImageFiles.h"
#include "TiffPages.h"
#include "omError.h"

#include <regex>

namespace itk::om
{
namespace
{
namespace fs = std::filesystem;

/** In lower case, and with every number as long as any other. */
std::string
SortKey(const std::string & name)
{
  std::string key;
  for (size_t at = 0; at < name.size();)
  {
    const size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    key += digits > 0 ? std::string(32 - std::min<size_t>(digits, 32), '0') + name.substr(at, digits)
                      : std::string(1, std::tolower(name[at], std::locale::classic()));
    at += std::max<size_t>(digits, 1);
  }
  return key;
}

std::vector<std::string>
ImagesIn(const fs::path & folder)
{
  static const std::regex image(R"([^.].*\.(png|bmp|tiff?|jpe?g|nrrd|nhdr|mh[ad]|nii|nii\.gz|dcm))", std::regex::icase);
  std::vector<std::pair<std::string, std::string>> found;
  for (const fs::directory_entry & entry : fs::directory_iterator(folder))
  {
    if (const std::string name = entry.path().filename().string();
        !entry.is_directory() && std::regex_match(name, image))
    {
      // Without the extension, so that a.png comes before a-1.png.
      const fs::path stem = entry.path().stem();
      found.emplace_back(SortKey((stem.extension() == ".nii" ? stem.stem() : stem).string()), entry.path().string());
    }
  }
  if (found.empty())
  {
    Fail("The folder ", folder.string(), " holds no images.");
  }
  std::ranges::sort(found);
  std::vector<std::string> paths(found.size());
  std::ranges::transform(found, paths.begin(), [](const auto & file) { return file.second; });
  return paths;
}
} // namespace

std::string
FrameFile::Name() const
{
  return page > 0 ? path + ", page " + std::to_string(page) : path;
}

Raster
FrameFile::Read() const
{
  return page > 0 ? ReadTiffPages(path, { offset }) : ReadRaster(path);
}

std::vector<FrameFile>
ListFrames(const std::vector<std::string> & names, bool pages)
{
  static const std::regex tiff(R"(\.tiff?)", std::regex::icase);
  std::vector<FrameFile>  frames;
  for (const std::string & name : names)
  {
    for (const std::string & path : fs::is_directory(name) ? ImagesIn(name) : std::vector{ name })
    {
      const auto offsets = pages && std::regex_match(fs::path(path).extension().string(), tiff)
                             ? ListTiffPages(path)
                             : std::vector<uint64_t>();
      if (offsets.size() < 2)
      {
        frames.push_back({ path });
        continue;
      }
      for (unsigned int page = 0; page < offsets.size(); ++page)
      {
        frames.push_back({ path, page + 1, offsets[page] });
      }
    }
  }
  return frames;
}

std::vector<std::string>
PathsOf(const std::vector<FrameFile> & frames)
{
  std::vector<std::string> paths;
  for (const FrameFile & frame : frames)
  {
    if (frame.page <= 1)
    {
      paths.push_back(frame.path);
    }
  }
  return paths;
}
} // namespace itk::om
