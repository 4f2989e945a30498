"""Arrays as images and images as arrays, without copies: NumPy's, xarray's, and PyTorch's and CuPy's on any device."""

import functools
import sys
from typing import Any

import itk
import numpy as np

from . import bindings

Image = Any
_PIXELS = {"uint8": "UC", "uint16": "US", "int16": "SS", "float32": "F", "float64": "D", "complex64": "CF"}
_CUDA, _CUDA_MANAGED = 2, 13  # DLPack's device types


def is_itk(value: object) -> bool:
    return isinstance(value, itk.Object)


def cuda_device(array: Any) -> int | None:
    if isinstance(array, np.ndarray) or is_itk(array) or not hasattr(array, "__dlpack_device__"):
        return None
    kind, index = array.__dlpack_device__()
    return int(index) if kind in (_CUDA, _CUDA_MANAGED) else None


def _library(array: Any) -> Any:
    return sys.modules[type(array).__module__.partition(".")[0]]


def _dtype(array: Any) -> str:
    return _dtype_name(array.dtype)


@functools.cache
def _dtype_name(dtype: Any) -> str:
    return str(dtype.name if isinstance(dtype, np.dtype) else dtype).removeprefix("torch.")


@functools.cache
def dtype_of(image_class: Any) -> str:
    """Of the class's scalars."""
    pixel = image_class.__name__.removeprefix("itkImage").rstrip("0123456789")
    return next((name for name, mangled in _PIXELS.items() if mangled == pixel), "float32")


def as_array(value: Any) -> Any:
    """A GPU's array stays as it is. An xarray's axes are put in the order z, y, x, c."""
    if is_xarray(value) and set(value.dims) <= set("xyzc"):
        value = value.transpose(*sorted(value.dims, reverse=True))
    return value if cuda_device(value) is not None else np.asarray(value)


def holds(dtype: str, array: Any) -> bool:
    return np.can_cast(_dtype(array).replace("bfloat16", "float32"), dtype)


def holding_dtype(*arrays: Any) -> str:
    """The first wrapped type that holds all values of the arrays."""
    for dtype in _PIXELS:
        if dtype != "complex64" and all(holds(dtype, array) for array in arrays):
            return dtype
    raise TypeError(f"The pixels must be real numbers, not {' and '.join(map(_dtype, arrays))}.")


def as_flags(array: Any) -> Any:
    """Bytes that are nonzero where the array is."""
    return array if _dtype(array) in ("uint8", "bool") else array != 0


def view(array: Any, dtype: str, vectors: bool = False) -> Image:
    """The array's last axis is the image's first, or else holds the vectors. It is copied only if it must be."""
    dimension = array.ndim - vectors
    if dimension not in (2, 3):
        raise ValueError(f"An image has 2 or 3 axes, but the array has the shape {tuple(array.shape)}.")
    if not vectors and dimension == 3 and array.shape[2] in (3, 4):
        raise ValueError(
            f"An array of the shape {tuple(array.shape)} may be a colour picture or a volume. "
            "Pass a grey picture, or the volume as an itk.Image."
        )
    name = f"itkImageVF{dimension}{dimension}" if vectors else f"itkImage{_PIXELS[dtype]}{dimension}"
    if isinstance(array, np.ndarray):
        array = array.view("uint8") if array.dtype == bool else array
        return bindings.ViewBuffer(name, np.require(array, dtype, ["C", "A"]))
    library = _library(array)
    array = array if _dtype(array) == dtype else library.asarray(array, dtype=getattr(library, dtype))
    image = bindings.ViewTensor(name, array.__dlpack__())
    if image is None:
        dense = library.concatenate([array.reshape(-1)]).reshape(array.shape)
        image = bindings.ViewTensor(name, dense.__dlpack__())
    return image


class _HostPixels:
    def __init__(self, image: Image) -> None:
        self._image = bindings.SharePixels(image)
        address, shape = bindings.DescribePixels(self._image)
        typestr = np.dtype(dtype_of(image.__class__)).str
        self.__array_interface__ = {"version": 3, "data": (address, False), "shape": shape, "typestr": typestr}


class _DevicePixels:
    """A filter waits for its work, so they are ready on every stream."""

    def __init__(self, image: Image, device: int) -> None:
        self._image, self._device = image, device

    def __dlpack__(self, **_: object) -> object:
        return bindings.ExportTensor(self._image, self._device)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, self._device


def to_numpy(image: Image) -> np.ndarray:
    return np.asarray(_HostPixels(image))


def is_xarray(value: object) -> bool:
    return "xarray" in sys.modules and isinstance(value, sys.modules["xarray"].DataArray)


def has_geometry(value: object) -> bool:
    return is_itk(value) or is_xarray(value)


def like(original: Any, image: Image, on_device: bool) -> Any:
    """The image's pixels as the kind of thing that `original` is."""
    if is_itk(original):
        return bindings.SharePixels(image)
    if is_xarray(original):
        return itk.xarray_from_image(bindings.SharePixels(image))
    device = cuda_device(original)
    if device is not None and on_device:
        return _library(original).from_dlpack(_DevicePixels(image, device))
    array = to_numpy(image)
    if "torch" in sys.modules and isinstance(original, sys.modules["torch"].Tensor):
        return sys.modules["torch"].from_numpy(array).to(original.device)
    if device is None:
        return array
    with original.device:
        return _library(original).asarray(array)
