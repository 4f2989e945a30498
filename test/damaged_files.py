"""Image files in every format: whole, and with a header that claims far more than the file holds."""

import gzip
import io
import struct
import zlib

import numpy as np
import pydicom
import tifffile
from PIL import Image

PIXELS = np.random.default_rng(0).integers(50, 200, (120, 160), "u1")
SUFFIXES = ["png", "bmp", "jpg", "tif", "nrrd", "gz.nrrd", "mha", "z.mha", "nii", "nii.gz", "dcm"]


def _pillow(kind):
    file = io.BytesIO()
    Image.fromarray(PIXELS).save(file, kind)
    return bytearray(file.getvalue())


def _png(width, height):
    data = _pillow("png")
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return data


def _bmp(width, height):
    data = _pillow("bmp")
    data[18:26] = struct.pack("<II", width, height)
    return data


def _jpeg(width, height):
    data = _pillow("jpeg")
    frame = data.index(b"\xff\xc0")
    data[frame + 5 : frame + 9] = struct.pack(">HH", min(height, 65500), min(width, 65500))
    return data


def _tiff(width, height):
    file = io.BytesIO()
    tifffile.imwrite(file, PIXELS, metadata=None)
    file.seek(0)
    with tifffile.TiffFile(file) as tiff:
        for tag, value in ("ImageWidth", width), ("ImageLength", height), ("RowsPerStrip", height):
            tiff.pages[0].tags[tag].overwrite(value)
    return file.getvalue()


def _nrrd(width, height, packed):
    header = (
        f"NRRD0004\ntype: uchar\ndimension: 2\nsizes: {width} {height}\nencoding: {'gzip' if packed else 'raw'}\n\n"
    )
    return header.encode() + (gzip.compress(PIXELS.tobytes()) if packed else PIXELS.tobytes())


def _meta(width, height, packed):
    body = zlib.compress(PIXELS.tobytes()) if packed else PIXELS.tobytes()
    lines = "ObjectType = Image", "NDims = 2", "BinaryData = True", f"CompressedData = {packed}"
    lines += (f"CompressedDataSize = {len(body)}",) * packed
    lines += f"DimSize = {width} {height}", "ElementType = MET_UCHAR", "ElementDataFile = LOCAL\n"
    return "\n".join(lines).encode() + body


def _nifti(width, height):
    header = bytearray(352)
    struct.pack_into("<i", header, 0, 348)
    struct.pack_into("<8h", header, 40, 2, min(width, 32767), min(height, 32767), 1, 1, 1, 1, 1)
    struct.pack_into("<2h2x9f", header, 70, 2, 8, *[1] * 8, 352)
    header[344:348] = b"n+1\0"
    return header + PIXELS.tobytes()


def _dicom(width, height):
    dataset, file = pydicom.Dataset(), io.BytesIO()
    dataset.SOPClassUID = pydicom.uid.SecondaryCaptureImageStorage
    dataset.set_pixel_data(PIXELS, "MONOCHROME2", 8)
    dataset.Columns, dataset.Rows = min(width, 65535), min(height, 65535)
    dataset.save_as(file, enforce_file_format=True)
    return file.getvalue()


def contents(suffix, width=PIXELS.shape[1], height=PIXELS.shape[0]):
    """PIXELS, under a header with this size, or the largest that the format can state."""
    plain = {"png": _png, "bmp": _bmp, "jpg": _jpeg, "tif": _tiff, "nii": _nifti, "dcm": _dicom}
    if suffix == "nii.gz":
        return gzip.compress(_nifti(width, height))
    if suffix in plain:
        return bytes(plain[suffix](width, height))
    return (_nrrd if suffix.endswith("nrrd") else _meta)(width, height, "." in suffix)
