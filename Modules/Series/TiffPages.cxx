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
Field(const Tiff & tiff, uint32_t tag, T value = {})
{
  TIFFGetFieldDefaulted(tiff.get(), tag, &value);
  return value;
}

constexpr const char * damaged = "the page is damaged, or the file is cut short.";

bool
ReadTiles(const Tiff & tiff, const Size<3> & size, size_t pixelBytes, char * values)
{
  const size_t width = Field<uint32_t>(tiff, TIFFTAG_TILEWIDTH);
  const size_t height = Field<uint32_t>(tiff, TIFFTAG_TILELENGTH);
  Raster       tile;
  tile.size = { width, height, 1 };
  tile = tile.Like(PixelType::UInt8, pixelBytes);
  if (width * height == 0 || size_t(TIFFTileSize(tiff.get())) != width * height * pixelBytes)
  {
    return false;
  }
  for (size_t top = 0; top < size[1]; top += height)
  {
    for (size_t left = 0; left < size[0]; left += width)
    {
      if (TIFFReadTile(tiff.get(), tile.values.memory.get(), left, top, 0, 0) < 0)
      {
        return false;
      }
      for (size_t y = top; y < std::min<size_t>(top + height, size[1]); ++y)
      {
        std::memcpy(values + (y * size[0] + left) * pixelBytes,
                    tile.values.As<char>() + (y - top) * width * pixelBytes,
                    std::min(width, size[0] - left) * pixelBytes);
      }
    }
  }
  return true;
}

bool
ReadRows(const Tiff & tiff, const Size<3> & size, size_t pixelBytes, char * values)
{
  const size_t rowBytes = size[0] * pixelBytes;
  bool         whole = size_t(TIFFScanlineSize(tiff.get())) == rowBytes;
  for (uint32_t y = 0; y < size[1] && whole; ++y)
  {
    whole = TIFFReadScanline(tiff.get(), values + y * rowBytes, y) >= 0;
  }
  return whole;
}

/** Interleaved samples of type T. Those that are no pixel type become double. */
template <typename T, typename TPixel = T>
Raster
ReadSamples(const Tiff & tiff, const Raster & header)
{
  Raster       stored = header.Like(PixelType::UInt8, header.channels * sizeof(T));
  const auto   read = TIFFIsTiled(tiff.get()) ? ReadTiles : ReadRows;
  const size_t count = header.CountPixels() * header.channels;
  T *          values = stored.values.As<T>();
  if (!read(tiff, header.size, stored.channels, stored.values.As<char>()))
  {
    Fail(damaged);
  }
  if (Field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) == PHOTOMETRIC_MINISWHITE)
  {
    if constexpr (!std::is_integral_v<T>)
    {
      Fail("it has real values with 0 as white, and so no value for black.");
    }
    else
    {
      for (size_t i = 0; i < count; i += header.channels)
      {
        values[i] = T(~values[i]);
      }
    }
  }
  if constexpr (!std::is_same_v<T, TPixel>)
  {
    const Raster widened = header.Like(PixelType::Double, header.channels);
    std::copy_n(values, count, widened.values.As<double>());
    return widened;
  }
  stored.type = PixelTypeOf<TPixel>::value;
  stored.channels = header.channels;
  return stored;
}

/** Palettes, single bits and other colour spaces, as the library converts them. */
Raster
ReadColours(const Tiff & tiff, const Raster & header)
{
  const Raster page = header.Like(PixelType::UInt8, 4);
  const int    asStored = Field<uint16_t>(tiff, TIFFTAG_ORIENTATION);
  if (!TIFFReadRGBAImageOriented(tiff.get(), page.size[0], page.size[1], page.values.As<uint32_t>(), asStored, 1))
  {
    Fail(damaged);
  }
  return page;
}

/** With the first row at the top and the first column at the left. */
Raster
Upright(const Raster & page, int orientation)
{
  if (orientation == ORIENTATION_TOPLEFT)
  {
    return page;
  }
  const bool swapped = orientation >= ORIENTATION_LEFTTOP;
  const bool fromRight = orientation % 4 == ORIENTATION_TOPRIGHT || orientation % 4 == ORIENTATION_BOTRIGHT;
  const bool fromBottom = orientation % 4 == ORIENTATION_BOTRIGHT || orientation % 4 == 0;
  Raster     upright = page.Like(page.type, page.channels);
  upright.size = { page.size[swapped], page.size[!swapped], 1 };
  const size_t bytes = page.channels * BytesPerPixel(page.type);
  for (size_t y = 0; y < upright.size[1]; ++y)
  {
    for (size_t x = 0; x < upright.size[0]; ++x)
    {
      const size_t across = fromRight ? upright.size[0] - 1 - x : x;
      const size_t down = fromBottom ? upright.size[1] - 1 - y : y;
      const size_t source = swapped ? across * page.size[0] + down : down * page.size[0] + across;
      std::memcpy(
        upright.values.As<char>() + (y * upright.size[0] + x) * bytes, page.values.As<char>() + source * bytes, bytes);
    }
  }
  return upright;
}

/** Sets `converted` if the page is stored in another way than it is returned. */
Raster
ReadPage(const Tiff & tiff, uint64_t offset, bool & converted)
{
  if (!tiff || offset == 1 || !TIFFSetSubDirectory(tiff.get(), offset))
  {
    Fail(damaged);
  }
  static const std::map<std::pair<int, int>, Raster (*)(const Tiff &, const Raster &)> readers{
    { { SAMPLEFORMAT_UINT, 8 }, ReadSamples<uint8_t> },
    { { SAMPLEFORMAT_INT, 8 }, ReadSamples<int8_t> },
    { { SAMPLEFORMAT_UINT, 16 }, ReadSamples<uint16_t> },
    { { SAMPLEFORMAT_INT, 16 }, ReadSamples<int16_t> },
    { { SAMPLEFORMAT_UINT, 32 }, ReadSamples<uint32_t, double> },
    { { SAMPLEFORMAT_INT, 32 }, ReadSamples<int32_t, double> },
    { { SAMPLEFORMAT_UINT, 64 }, ReadSamples<uint64_t, double> },
    { { SAMPLEFORMAT_INT, 64 }, ReadSamples<int64_t, double> },
    { { SAMPLEFORMAT_IEEEFP, 32 }, ReadSamples<float> },
    { { SAMPLEFORMAT_IEEEFP, 64 }, ReadSamples<double> }
  };
  Raster header;
  header.size = { Field<uint32_t>(tiff, TIFFTAG_IMAGEWIDTH), Field<uint32_t>(tiff, TIFFTAG_IMAGELENGTH), 1 };
  header.channels = Field<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);
  const int  bits = Field<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE);
  const auto reader = readers.find({ Field<uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT), bits });
  const bool plain = reader != readers.end() && Field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) <= PHOTOMETRIC_RGB &&
                     header.channels <= 4 &&
                     (header.channels == 1 || Field<uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG);
  if (!plain && bits > 8)
  {
    Fail("its samples of ",
         bits,
         " bits have a layout that is not supported. Save them as grey, with 16-bit integers or 32-bit floats.");
  }
  converted = !plain;
  return Upright((plain ? reader->second : ReadColours)(tiff, header), Field<uint16_t>(tiff, TIFFTAG_ORIENTATION));
}

/** ImageJ saves a stack of more than 4 GB with the directory of its first page alone. */
void
VerifyNoHiddenPages(const Tiff & tiff, const std::string & path)
{
  constexpr std::string_view key = "\nimages=";
  const std::string_view     description = Field<const char *>(tiff, TIFFTAG_IMAGEDESCRIPTION, "");
  const size_t               at = description.starts_with("ImageJ=") ? description.find(key) : description.npos;
  if (const auto count = at == description.npos ? 1 : std::strtoull(description.data() + at + key.size(), nullptr, 10);
      count > 1)
  {
    Fail("Cannot read ",
         path,
         ": ImageJ's description has ",
         count,
         " images, but the file lists one. Save them as an image sequence.");
  }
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
      if (TIFFCurrentDirectory(tiff.get()) == 0)
      {
        VerifyNoHiddenPages(tiff, path);
      }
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
ReadTiffPages(const std::string & path, const std::vector<uint64_t> & offsets)
try
{
  const Tiff   tiff = Open(path);
  bool         converted = false;
  const Raster first = ReadPage(tiff, offsets.empty() ? 1 : offsets.front(), converted);
  Raster       image = first;
  if (offsets.size() > 1)
  {
    image.storedDimension = 3;
    image.size[2] = offsets.size();
    image = image.Like(first.type, first.channels);
    const size_t bytes = first.CountPixels() * first.channels * BytesPerPixel(first.type);
    for (size_t z = 0; z < offsets.size(); ++z)
    {
      const Raster page = z == 0 ? first : ReadPage(tiff, offsets[z], converted);
      if (page.size != first.size || page.type != first.type || page.channels != first.channels)
      {
        Fail("page ", z + 1, " differs from the first in its size or its kind of pixels, so they make no volume.");
      }
      std::memcpy(image.values.As<char>() + z * bytes, page.values.As<char>(), bytes);
    }
  }
  return converted ? WithoutIdleChannels(image) : image;
}
catch (const ExceptionObject & error)
{
  Fail("Cannot read ", path, ": ", error.GetDescription());
}
} // namespace itk::om
