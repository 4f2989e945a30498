"""The public C++ filters on NumPy arrays, through the library that bridge/ builds. Axes are in NumPy's order."""

import ctypes
import functools
import os
import shutil
from ctypes import c_double, c_int, c_void_p
from pathlib import Path

import numpy as np

TYPES = [np.dtype(name) for name in ("u1", "i1", "u2", "i2", "f4", "f8")]
BACKENDS = ["cpu", "cuda", "opencl"]
RESPONSES = ["magnitude", "sum", "maximum", "component"]
BORDERS = ["replicate", "mirror", "zero"]
THREADS = len(os.sched_getaffinity(0))


@functools.cache
def library():
    return ctypes.CDLL(Path(shutil.which("ReconstructHologram")).parents[1] / "lib" / "libomBridge.so")


def struct(*fields):
    """A C structure from (type, value) pairs."""
    layout = type("Layout", (ctypes.Structure,), {"_fields_": [(f"f{i}", kind) for i, (kind, _) in enumerate(fields)]})
    return layout(*(value for _, value in fields))


def ints(*values):
    return [(c_int, int(value)) for value in values]


def doubles(*values):
    return [(c_double, value) for value in values]


def axes(values, fill=0):
    return (*values[::-1], fill)[:3]


def describe(array, index=(0, 0, 0), spacing=(1, 1, 1)):
    assert array.flags.c_contiguous
    layout = ints(TYPES.index(array.dtype), array.ndim, *axes(index), *axes(array.shape))
    return struct((c_void_p, array.ctypes.data), *layout, *doubles(*axes(spacing)))


class Run:
    """Where a filter runs and how often. Afterwards it holds the times."""

    def __init__(self, device, threads=THREADS, on_device=False, repeats=0):
        self.seconds = np.empty(1 + repeats)
        settings = ints(BACKENDS.index(device), threads, on_device, len(self.seconds))
        self.settings = struct(*settings, (c_void_p, self.seconds.ctypes.data))

    def call(self, name, *arguments):
        call(name, *(ctypes.byref(a) if isinstance(a, ctypes.Structure) else a for a in (self.settings, *arguments)))

    @property
    def ms(self):
        """The median after the first update."""
        return 1e3 * float(np.median(self.seconds[1:]))

    @property
    def first_ms(self):
        return 1e3 * float(self.seconds[0])


def call(name, *arguments):
    function = getattr(library(), name)
    function.restype = ctypes.c_char_p
    if error := function(*arguments):
        raise RuntimeError(error.decode())


def limit_memory(device, size):
    call("LimitMemory", BACKENDS.index(device), ctypes.c_size_t(size))


def detect_edges(
    run, image, dtype="f4", operator="scharr", response="magnitude", component=0, four=False, raw=False,
    border="replicate", threshold=None, keep_below=False, spacing=(1, 1, 1), index=(0, 0, 0), region=None,
):  # fmt: skip
    """The edges in `region`, a tuple of slices, and the threshold that was used. `component` is ITK's."""
    region = region or tuple(slice(0, n) for n in image.shape)
    out = np.empty(image[region].shape, dtype)
    thresholding = 0 if threshold is None else 2 if threshold == "auto" else 1
    choices = operator == "prewitt", RESPONSES.index(response), component, four, raw, BORDERS.index(border)
    options = struct(*ints(*choices, thresholding, keep_below), *doubles(threshold if thresholding == 1 else 0))
    corner = [start + part.start for start, part in zip(index, region)]
    run.call("DetectEdges", describe(image, index, spacing), describe(out, corner), options)
    return out, options.f8


def equalize(run, image, mask=None, tiles=(0, 0, 0), clip=2.0, output=(np.nan, np.nan)):
    out = np.empty_like(image)
    options = struct(*ints(*axes(tiles)), *doubles(clip, *output))
    run.call("Equalize", describe(image), None if mask is None else describe(mask), describe(out), options)
    return out
