"""Turns whatever is given for one of a filter's images into an image."""

import re
from typing import Any

import itk
import numpy as np

from . import _arrays
from ._arrays import Image

FLAGS = "Mask", "StatusImage"
NAMES = "Input", "FixedImage", "MovingImage", "Background", *FLAGS


def positional_names(class_name: str) -> tuple[str, ...]:
    """The inputs that arguments without a keyword set. The first is the primary one."""
    if "Speckle" in class_name:
        return "FixedImage", "MovingImage", "Mask"
    if re.search("(Source|Autofocus|Background|Distribution|Tracker)$", class_name):
        return ()
    return ("Input", "StatusImage") if "Strain" in class_name else ("Input",)


def primary(value: Any, spacing: Any, vectors: bool, dtype: str | None = None, companion: Any = None) -> Image:
    """Unless `dtype` is given, the pixel type also holds the values of `companion`, if that is an array."""
    if _arrays.has_geometry(value) and spacing is not None:
        raise TypeError("spacing= is for arrays. This input has a spacing of its own.")
    if _arrays.is_itk(value):
        return itk.output(value)
    array = _arrays.as_array(value)
    others = [] if companion is None or _arrays.is_itk(companion) else [_arrays.as_array(companion)]
    image = _arrays.view(
        array, "float32" if vectors else _lossless(array, dtype or _arrays.holding_dtype(array, *others)), vectors
    )
    if _arrays.is_xarray(value):
        _place(image, value)
    if spacing is not None:
        steps = (
            [float(step) for step in spacing]
            if hasattr(spacing, "__len__")
            else [float(spacing)] * (array.ndim - vectors)
        )
        if len(steps) != array.ndim - vectors or not all(0 < step < np.inf for step in steps):
            raise ValueError(f"spacing= takes one positive length, or one for each axis with x first, not {spacing}.")
        image.SetSpacing(steps)
    return image


def secondary(name: str, value: Any, first: Image | None, dtype: str | None) -> Image:
    """An array takes the geometry of the primary input, `first`."""
    if _arrays.is_itk(value):
        first = image = itk.output(value)
        if name not in FLAGS or type(image).__name__.startswith("itkImageUC"):
            return image
        value = itk.array_view_from_image(image)
    array = _arrays.as_array(value)
    if name in FLAGS:
        image = _arrays.view(_arrays.as_flags(array), "uint8")
    else:
        image = _arrays.view(array, _lossless(array, dtype or _arrays.holding_dtype(array)))
    if first is not None and first.GetImageDimension() == array.ndim:
        first.UpdateOutputInformation()
        image.SetSpacing(first.GetSpacing())
        image.SetOrigin(first.GetOrigin())
        image.SetDirection(first.GetDirection())
        if any(start := first.GetLargestPossibleRegion().GetIndex()):
            image.SetRegions(itk.ImageRegion[array.ndim](start, array.shape[::-1]))
    return image


def _place(image: Image, labelled: Any) -> None:
    """Gives the image an xarray's coordinates."""
    axes = "xyz"[: image.GetImageDimension()]
    if not set(axes) <= set(labelled.dims):
        raise ValueError(f"An xarray's dimensions must be named {', '.join(axes)}, not {labelled.dims}.")
    lines = [np.asarray(labelled[axis], float) for axis in axes]
    steps = [float(np.ptp(line)) / (len(line) - 1) if len(line) > 1 else 1.0 for line in lines]
    for axis, line, step in zip(axes, lines, steps):
        if not (step > 0 and np.allclose(np.diff(line), step, rtol=0.01, atol=0)):
            raise ValueError(f"The coordinates along {axis} must ascend in even steps.")
    image.SetSpacing(steps)
    image.SetOrigin([line[0] for line in lines])
    if "direction" in labelled.attrs:
        image.SetDirection(np.flip(labelled.attrs["direction"]))


def _lossless(array: Any, dtype: str) -> str:
    if not _arrays.holds(dtype, array):
        raise TypeError(f"This filter's pixels are {dtype}, which cannot hold the array's {array.dtype}.")
    return dtype
