"""Our filters, through Filters.cxx, and the holograms that every benchmark uses."""

import ctypes
import functools
import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from support import HE_NE, run

PITCH, WAVELENGTH, NEAREST, FARTHEST = 0.01, 632.8e-6, 80.0, 180.0
BACKENDS, BORDERS = ["cpu", "cuda", "opencl"], ["mean", "edge", "periodic"]
THREADS = len(os.sched_getaffinity(0))


class Request(ctypes.Structure):
    _fields_ = (
        [("pixels", ctypes.c_void_p)]
        + [(name, ctypes.c_int) for name in ("size", "planes", "border", "backend", "threads", "repeats")]
        + [(name, ctypes.c_double) for name in ("pitch", "wavelength", "nearest", "farthest")]
        + [("seconds", ctypes.c_void_p)]
    )


@functools.cache
def library(name):
    return ctypes.CDLL(Path(shutil.which("ReconstructHologram")).parents[1] / "lib" / f"lib{name}.so")


@functools.cache
def _tile():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "hologram.bmp"
        run("SimulateHologram", path, *HE_NE, "--depth", f"{NEAREST}mm:{FARTHEST}mm", "--seed", 77)
        return np.asarray(Image.open(path))


def hologram(size):
    """8-bit, with 100 discs in each 1024 x 1024 pixels."""
    return np.ascontiguousarray(np.tile(_tile(), (size // 1024 + 1,) * 2)[:size, :size])


def _time(function, argument, size, planes, backend, border="mean", threads=THREADS, repeats=15):
    pixels, seconds = hologram(size), np.empty(1 + repeats)
    request = Request(
        pixels.ctypes.data, size, planes, BORDERS.index(border), BACKENDS.index(backend), threads, len(seconds),
        PITCH, WAVELENGTH, NEAREST, FARTHEST, seconds.ctypes.data,
    )  # fmt: skip
    function.restype = ctypes.c_char_p
    if error := function(ctypes.byref(request), argument):
        raise RuntimeError(error.decode())
    return {"ms": 1e3 * np.median(seconds[-max(repeats, 1) :]), "first_ms": 1e3 * seconds[0]}


def time_stack(size, planes, backend, last_plane=None, **options):
    address = ctypes.c_void_p(None if last_plane is None else last_plane.ctypes.data)
    return _time(library("omBenchmark").TimeStack, address, size, planes, backend, **options)


def time_particles(size, planes, backend, inspect=dict, **options):
    """`inspect` returns more to report, while the filter still holds its memory."""
    seen = {}
    observe = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_int)(
        lambda good, searched: seen.update(ok=good, planes=searched, **inspect())
    )
    return _time(library("omBenchmark").TimeParticles, observe, size, planes, backend, **options) | seen
