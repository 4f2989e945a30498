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
    """8-bit, with 100 discs in each 1024 x 1024 pixels. `size` is a side, or a shape."""
    height, width = np.broadcast_to(size, 2)
    return np.ascontiguousarray(np.tile(_tile(), (height // 1024 + 1, width // 1024 + 1))[:height, :width])


def _time(
    name, argument, on_device, size, planes, device, border="mean", angular=False, images=False, dtype="u1",
    depths=(NEAREST, FARTHEST), threads=THREADS, repeats=15,
):  # fmt: skip
    pixels = hologram(size) // 2 if dtype == "i1" else hologram(size)
    pixels, timed = pixels.astype(dtype), Run(device, threads, on_device, repeats)
    choices = planes, ["mean", "edge", "periodic"].index(border), angular, images
    options = struct(*ints(*choices), *doubles(WAVELENGTH, *depths))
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
