"""Our hologram filters, and the holograms that their benchmarks use."""

import ctypes
import functools
import tempfile
from pathlib import Path

import numpy as np
from filters import THREADS, Run, describe, doubles, ints, struct
from PIL import Image
from support import HE_NE, run

PITCH, WAVELENGTH, NEAREST, FARTHEST = 0.01, 632.8e-6, 80.0, 180.0


@functools.cache
def _tile():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "hologram.bmp"
        run("SimulateHologram", path, *HE_NE, "--depth", f"{NEAREST}mm:{FARTHEST}mm", "--seed", 77)
        return np.asarray(Image.open(path))


def hologram(size):
    """8-bit, with 100 discs in each 1024 x 1024 pixels."""
    return np.ascontiguousarray(np.tile(_tile(), (size // 1024 + 1,) * 2)[:size, :size])


def _time(name, argument, on_device, size, planes, device, border="mean", threads=THREADS, repeats=15):
    pixels, timed = hologram(size), Run(device, threads, on_device, repeats)
    options = struct(*ints(planes, ["mean", "edge", "periodic"].index(border)), *doubles(WAVELENGTH, NEAREST, FARTHEST))
    timed.call(name, describe(pixels, spacing=(PITCH, PITCH)), options, argument)
    return {"ms": timed.ms, "first_ms": timed.first_ms}


def time_stack(size, planes, device, last_plane=None, on_device=True, **options):
    """By default, hologram and stack stay on the device."""
    address = ctypes.c_void_p(None if last_plane is None else last_plane.ctypes.data)
    return _time("ReconstructStack", address, on_device, size, planes, device, **options)


def time_particles(size, planes, device, inspect=dict, **options):
    """From host memory to the table. `inspect` returns more to report, while the filter still holds its memory."""
    seen = {}
    observe = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_int)(
        lambda good, searched: seen.update(ok=good, planes=searched, **inspect())
    )
    return _time("MeasureParticles", observe, False, size, planes, device, **options) | seen
