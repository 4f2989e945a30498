#include "WholeFiles.h"

#include "ImageFormats.h"
#include "gdcmReader.h"
#include "itkMetaDataObject.h"
#include "itk_jpeg.h"
#include "nifti1_io.h"
#include "omError.h"

#include <csetjmp>
#include <zlib.h>

namespace itk::om
{
namespace
{
constexpr const char * complaint = "the file is truncated, or its header claims more pixels than it holds.";

/** The little-endian integer at `offset`, or 0. */
uint64_t
IntegerAt(const std::string & path, uint64_t offset, int bytes)
{
  std::ifstream file(path, std::ios::binary);
  file.seekg(std::streamoff(offset));
  uint64_t value = 0;
  for (int i = 0; i < bytes; ++i)
  {
    value |= uint64_t(file.get() & 0xff) << 8 * i;
  }
  return file ? value : 0;
}

bool
IsWholeBmp(const ImageIOBase & format)
{
  const std::string path = format.GetFileName();
  const bool        oldHeader = IntegerAt(path, 14, 4) == 12;
  const uint64_t    compression = oldHeader ? 0 : IntegerAt(path, 30, 4);
  const uint64_t    row = (format.GetDimensions(0) * IntegerAt(path, oldHeader ? 24 : 28, 2) + 7) / 8;
  // Rows are padded to four bytes, though not every writer pads the last.
  const uint64_t end = IntegerAt(path, 10, 4) + (row + 3) / 4 * 4 * (format.GetDimensions(1) - 1) + row;
  return std::filesystem::file_size(path) >= (compression == 1 || compression == 2 ? IntegerAt(path, 2, 4) : end);
}

/** Decodes it at an eighth of its size, and stops where libjpeg would only warn that the data have run out. */
bool
DecodesWhole(std::FILE * file, jpeg_decompress_struct & decoder, jpeg_error_mgr & errors)
{
  static thread_local std::jmp_buf stop;
  decoder.err = jpeg_std_error(&errors);
  errors.error_exit = [](j_common_ptr) { std::longjmp(stop, 1); };
  errors.emit_message = [](j_common_ptr common, int)
  {
    if (common->err->msg_code == JWRN_JPEG_EOF || common->err->msg_code == JWRN_HIT_MARKER)
    {
      std::longjmp(stop, 1);
    }
  };
  if (setjmp(stop) != 0)
  {
    return false;
  }
  jpeg_create_decompress(&decoder);
  jpeg_stdio_src(&decoder, file);
  jpeg_read_header(&decoder, TRUE);
  decoder.scale_denom = 8 * decoder.scale_num;
  jpeg_start_decompress(&decoder);
  JSAMPARRAY row = decoder.mem->alloc_sarray(
    reinterpret_cast<j_common_ptr>(&decoder), JPOOL_IMAGE, decoder.output_width * decoder.output_components, 1);
  while (decoder.output_scanline < decoder.output_height)
  {
    jpeg_read_scanlines(&decoder, row, 1);
  }
  return true;
}

bool
IsWholeJpeg(const ImageIOBase & format)
{
  const std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(std::fopen(format.GetFileName(), "rb"), std::fclose);
  jpeg_decompress_struct                                 decoder{};
  jpeg_error_mgr                                         errors{};
  const bool                                             whole = file && DecodesWhole(file.get(), decoder, errors);
  jpeg_destroy_decompress(&decoder);
  return whole;
}

/** Reads a file as it is, or unpacked. */
auto
Unpack(const char * path)
{
  return std::unique_ptr<gzFile_s, int (*)(gzFile)>(gzopen(path, "rb"), gzclose);
}

bool
UnpackAlike(const char * one, const char * other)
{
  const std::array files{ Unpack(one), Unpack(other) };
  for (std::array<std::string, 2> blocks; blocks[0] == blocks[1];)
  {
    for (const size_t i : { 0, 1 })
    {
      blocks[i].resize(1 << 16);
      blocks[i].resize(std::max(gzread(files[i].get(), blocks[i].data(), blocks[i].size()), 0));
    }
    if (blocks[0].empty())
    {
      return blocks[1].empty();
    }
  }
  return false;
}

bool
IsWholeNifti(const ImageIOBase & format)
{
  const std::unique_ptr<nifti_image, void (*)(nifti_image *)> header(nifti_image_read(format.GetFileName(), 0),
                                                                     nifti_image_free);
  const std::unique_ptr<char, void (*)(void *)>               data(
    header ? nifti_findimgname(header->iname, header->nifti_type) : nullptr, std::free);
  if (!data)
  {
    return false;
  }
  if (std::string(data.get()) != header->iname && std::filesystem::exists(header->iname) &&
      !UnpackAlike(data.get(), header->iname))
  {
    Fail("NIfTI's library would take the pixels of ", data.get(), ", which differs from it. Rename one of the two.");
  }
  const uint64_t end = std::max(header->iname_offset, 0) + header->nvox * header->nbyper;
  // A gzip file ends with its length, which spares unpacking a whole one twice.
  if (nifti_is_gzfile(data.get()) && IntegerAt(data.get(), std::filesystem::file_size(data.get()) - 4, 4) == end)
  {
    return true;
  }
  const auto file = Unpack(data.get());
  return file && gzdirect(file.get()) >= 0 && gzseek(file.get(), z_off_t(end - 1), SEEK_SET) >= 0 &&
         gzgetc(file.get()) >= 0;
}

/** Compressed pixels are checked by their codecs. */
bool
IsWholeDicom(const ImageIOBase & format)
{
  const gdcm::Tag pixelData(0x7fe0, 0x0010);
  gdcm::Reader    reader;
  reader.SetFileName(format.GetFileName());
  if (!reader.ReadUpToTag(pixelData, { pixelData }))
  {
    return false;
  }
  const gdcm::TransferSyntax syntax = reader.GetFile().GetHeader().GetDataSetTransferSyntax();
  std::string                bits;
  std::string                colours;
  ExposeMetaData(format.GetMetaDataDictionary(), "0028|0100", bits);
  ExposeMetaData(format.GetMetaDataDictionary(), "0028|0004", colours);
  const int samples = colours.starts_with("RGB") ? 3 : 1;
  return syntax.IsEncapsulated() || syntax.IsEncoded() ||
         std::filesystem::file_size(format.GetFileName()) >=
           reader.GetStreamCurrentPosition() +
             format.GetImageSizeInPixels() * samples * std::strtoul(bits.c_str(), nullptr, 10) / 8;
}
} // namespace

void
VerifyWhole(const ImageIOBase & format)
{
  if (Is(format, { "BMP" })     ? !IsWholeBmp(format)
      : Is(format, { "JPEG" })  ? !IsWholeJpeg(format)
      : Is(format, { "Nifti" }) ? !IsWholeNifti(format)
                                : Is(format, { "GDCM" }) && !IsWholeDicom(format))
  {
    Fail(complaint);
  }
}

void
ReadWhole(ImageIOBase & format, void * values)
{
  // Where a compressed MetaImage ends early, its reader leaves the rest as it was.
  constexpr std::string_view mark = "\x93\x1f\xc4\x6b\xe2\x58\x0d\xb7";
  const size_t               bytes = format.GetImageSizeInBytes();
  const size_t               marked = std::min(bytes, mark.size());
  char *                     tail = static_cast<char *>(values) + bytes - marked;
  mark.copy(tail, marked);
  format.Read(values);
  if (std::string_view(tail, marked) == mark)
  {
    Fail(complaint);
  }
}
} // namespace itk::om
