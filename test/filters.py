"""The public C++ filters on NumPy arrays, through the library that bridge/ builds. Axes are in NumPy's order."""

import ctypes
import functools
import os
import shutil
from ctypes import c_double, c_int, c_void_p
from pathlib import Path
from types import SimpleNamespace

import numpy as np

TYPES = [np.dtype(name) for name in ("u1", "i1", "u2", "i2", "f4", "f8")]
BACKENDS = ["cpu", "cuda", "opencl"]
RESPONSES = ["magnitude", "sum", "maximum", "component"]
BORDERS = ["replicate", "mirror", "zero"]
SEARCHES = ["auto", "exhaustive", "cross", "genetic"]
STATUSES = ["ok", "masked", "out_of_view", "no_texture", "no_match", "ambiguous", "poor_fit", "uncertain"]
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
        """The median after the first update, or the only one."""
        return 1e3 * float(np.median(self.seconds[min(1, len(self.seconds) - 1) :]))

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


def correlate_series(
    run, fixed, frames, mask=None, subset=33, step=8, order=1, search="auto", radius=0, subpixel=True, seed=0,
    points=None, renewal=0.9, index=(0, 0, 0),
):  # fmt: skip
    """A result for each frame. Its `at` and `u`, like `points`, have a row for each point, with x first."""
    if points is None:
        sides = zip(index, fixed.shape)
        lines = [
            np.arange(-((-start - subset // 2) // step) * step, start + n - subset // 2, step) for start, n in sides
        ]
        at = np.stack(np.meshgrid(*lines, indexing="ij")[::-1], -1).reshape(-1, fixed.ndim)
    else:
        at = np.array(points, float)
    results = []

    def observe(u, zncc, sigma, status, evaluations, renewals):
        u, zncc, sigma, status = (
            np.ctypeslib.as_array(values, at.shape if values is u else at.shape[:1]).copy()
            for values in (u, zncc, sigma, status)
        )
        ok, names = status == 0, np.array(STATUSES, object)[status]
        results.append(
            SimpleNamespace(
                at=at, u=u, zncc=zncc, sigma=sigma, status=names, ok=ok, evaluations=evaluations, renewals=renewals
            )
        )

    frames = np.ascontiguousarray(frames, fixed.dtype)
    choices = subset, step, order, SEARCHES.index(search), radius, subpixel, seed, len(frames)
    options = struct(*ints(*choices, 0 if points is None else len(at)), *doubles(renewal), (c_void_p, at.ctypes.data))
    kinds = *[ctypes.POINTER(ctypes.c_float)] * 3, ctypes.POINTER(ctypes.c_ubyte), ctypes.c_size_t, ctypes.c_uint
    fixed, mask = np.ascontiguousarray(fixed), None if mask is None else np.ascontiguousarray(mask, "u1")
    images = (None if image is None else describe(image, index[: fixed.ndim]) for image in (fixed, frames[0], mask))
    run.call("CorrelateSpeckle", *images, options, ctypes.CFUNCTYPE(None, *kinds)(observe))
    return results


def correlate(run, fixed, moving, **options):
    return correlate_series(run, fixed, moving[None], **options)[0]
