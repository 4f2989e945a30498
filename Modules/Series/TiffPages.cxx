#include "TiffPages.h"

#include "omError.h"

#include <cstring>
#include <map>
#include <tiffio.h>

namespace itk::om
{
namespace
{
using Tiff = std::unique_ptr<TIFF, void (*)(TIFF *)>;

/** Silently, and unmapped, so that the pages that were read do not stay in memory. */
Tiff
Open(const std::string & path)
{
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions *)> options(TIFFOpenOptionsAlloc(),
                                                                              TIFFOpenOptionsFree);
  const auto silent = [](TIFF *, void *, const char *, const char *, va_list) { return 1; };
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), silent, nullptr);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), silent, nullptr);
  return { TIFFOpenExt(path.c_str(), "rm", options.get()), TIFFClose };
}

template <typename T>
T
Field(const Tiff & tiff, uint32_t tag)
{
  T value = 0;
  TIFFGetFieldDefaulted(tiff.get(), tag, &value);
  return value;
}

bool
ReadTiles(const Tiff & tiff, const Raster & page)
{
  const size_t pixelBytes = page.channels * BytesPerPixel(page.type);
  const size_t width = Field<uint32_t>(tiff, TIFFTAG_TILEWIDTH);
  const size_t height = Field<uint32_t>(tiff, TIFFTAG_TILELENGTH);
  Raster       tile = page;
  tile.size = { width, height, 1 };
  tile = tile.Like(page.type, page.channels);
  if (width * height == 0 || size_t(TIFFTileSize(tiff.get())) != width * height * pixelBytes)
  {
    return false;
  }
  for (size_t top = 0; top < page.size[1]; top += height)
  {
    for (size_t left = 0; left < page.size[0]; left += width)
    {
      if (TIFFReadTile(tiff.get(), tile.values.memory.get(), left, top, 0, 0) < 0)
      {
        return false;
      }
      for (size_t y = top; y < std::min<size_t>(top + height, page.size[1]); ++y)
      {
        std::memcpy(page.values.As<char>() + (y * page.size[0] + left) * pixelBytes,
                    tile.values.As<char>() + (y - top) * width * pixelBytes,
                    std::min(width, page.size[0] - left) * pixelBytes);
      }
    }
  }
  return true;
}

bool
ReadRows(const Tiff & tiff, const Raster & page)
{
  const size_t rowBytes = page.size[0] * page.channels * BytesPerPixel(page.type);
  bool         whole = size_t(TIFFScanlineSize(tiff.get())) == rowBytes;
  for (uint32_t y = 0; y < page.size[1] && whole; ++y)
  {
    whole = TIFFReadScanline(tiff.get(), page.values.As<char>() + y * rowBytes, y) >= 0;
  }
  return whole;
}
} // namespace

std::vector<uint64_t>
ListTiffPages(const std::string & path)
{
  std::vector<uint64_t> pages;
  for (const Tiff tiff = Open(path); tiff;)
  {
    if (!(Field<uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)))
    {
      pages.push_back(TIFFCurrentDirOffset(tiff.get()));
    }
    if (TIFFLastDirectory(tiff.get()))
    {
      break;
    }
    if (!TIFFReadDirectory(tiff.get()))
    {
      pages.push_back(1); // no page begins inside the header
      break;
    }
  }
  return pages;
}

Raster
ReadTiffPage(const std::string & path, uint64_t offset)
{
  const Tiff tiff = Open(path);
  if (!tiff || offset == 1 || !TIFFSetSubDirectory(tiff.get(), offset))
  {
    Fail("Cannot read ", path, ": the page is damaged, or the file is cut short.");
  }
  static const std::map<std::pair<int, int>, PixelType> types{
    { { SAMPLEFORMAT_UINT, 8 }, PixelType::UInt8 },    { { SAMPLEFORMAT_INT, 8 }, PixelType::Int8 },
    { { SAMPLEFORMAT_UINT, 16 }, PixelType::UInt16 },  { { SAMPLEFORMAT_INT, 16 }, PixelType::Int16 },
    { { SAMPLEFORMAT_IEEEFP, 32 }, PixelType::Float }, { { SAMPLEFORMAT_IEEEFP, 64 }, PixelType::Double }
  };
  const int  bits = Field<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE);
  const int  channels = Field<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);
  const auto type = types.find({ Field<uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT), bits });
  const bool plain = type != types.end() && Field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) <= PHOTOMETRIC_RGB &&
                     channels <= 4 &&
                     (channels == 1 || Field<uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) &&
                     Field<uint16_t>(tiff, TIFFTAG_ORIENTATION) == ORIENTATION_TOPLEFT;
  if (!plain && bits > 8)
  {
    Fail(
      "Cannot read ", path, ": its pages of ", bits, " bits have a layout that is not supported. Save them as grey.");
  }
  Raster page;
  page.size = { Field<uint32_t>(tiff, TIFFTAG_IMAGEWIDTH), Field<uint32_t>(tiff, TIFFTAG_IMAGELENGTH), 1 };
  page = plain ? page.Like(type->second, channels) : page.Like(PixelType::UInt8, 4);
  if (!(!plain                    ? TIFFReadRGBAImageOriented(
                                      tiff.get(), page.size[0], page.size[1], page.values.As<uint32_t>(), ORIENTATION_TOPLEFT, 1)
        : TIFFIsTiled(tiff.get()) ? ReadTiles(tiff, page)
                                  : ReadRows(tiff, page)))
  {
    Fail("Cannot read ", path, ": the page is damaged, or the file is cut short.");
  }
  return page;
}
} // namespace itk::om
