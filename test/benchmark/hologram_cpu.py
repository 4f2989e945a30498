"""Stacks on the CPU against SciPy and PyHoloscope, scaling with threads and devices, and host memory."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from product import FARTHEST, NEAREST, PITCH, THREADS, WAVELENGTH, hologram, time_stack
from scipy import fft
from support import HE_NE, missing_device, run, save
from timing import CASES, contrast, kernel_terms, median_ms, padded_sizes

PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def scipy_stack(pixels, kernels, padded, out):
    size = len(pixels)
    spectrum = fft.rfft2(contrast(pixels, padded), workers=THREADS)
    for kernel, plane in zip(kernels, out, strict=True):
        # The padded rows are dropped between the two passes.
        columns = fft.ifft(spectrum * kernel, axis=0, norm="forward", overwrite_x=True, workers=THREADS)[:size]
        np.add(fft.irfft(columns, padded, norm="forward", overwrite_x=True, workers=THREADS)[:, :size], 1, out=plane)


def time_scipy(size, planes, last_plane):
    pixels, out = hologram(size), np.ones((planes, size, size), np.float32)

    def at(padded, count, repeats):
        kernels = [y @ x for y, x in kernel_terms(size, count, padded)]
        return median_ms(lambda: scipy_stack(pixels, kernels, padded, out[:count]), repeats)

    padded = min(padded_sizes(size, (2, 3, 5), 3), key=lambda padded: at(padded, 2, 1))
    ms = at(padded, planes, 3)
    assert np.abs(out[-1] - last_plane).max() < 1e-4
    return ms


def time_pyholoscope(size, planes):
    """It refocuses by the angular spectrum without padding, so it has less to do. Its propagators are cached."""
    import pyholoscope

    pixels = hologram(size).astype(np.float32)
    propagators = [
        pyholoscope.propagator(size, WAVELENGTH, PITCH, depth, precision="single")
        for depth in np.linspace(NEAREST, FARTHEST, planes)
    ]
    out = np.ones((planes, size, size), np.float32)

    def refocus():
        with fft.set_workers(THREADS):
            spectrum = fft.fft2(pixels)
            for propagator, plane in zip(propagators, out, strict=True):
                np.abs(pyholoscope.refocus(spectrum, propagator, fourier_domain=True, cuda=False), out=plane)

    return median_ms(refocus, 3)


def stack():
    for size, planes in CASES:
        last_plane = np.empty((size, size), np.float32)
        ours = time_stack(size, planes, "cpu", last_plane, repeats=5)["ms"]
        scipy, pyholoscope = time_scipy(size, planes, last_plane), time_pyholoscope(size, planes)
        yield {
            "size": size, "planes": planes, "threads": THREADS, "ms": ours, "scipy_ms": scipy, "vs_scipy": scipy / ours,
            "pyholoscope_ms": pyholoscope, "vs_pyholoscope": pyholoscope / ours,
        }  # fmt: skip


def scaling():
    for size, planes in [
        (100, 10),
        (100, 500),
        (500, 100),
        (1000, 10),
        (1000, 100),
        (1000, 500),
        (2048, 100),
        (5000, 10),
    ]:
        one = time_stack(size, planes, "cpu", threads=1, repeats=1 if size**2 * planes > 5e7 else 9)["ms"]
        row = {"size": size, "planes": planes, "one_thread_ms": one}
        row[f"openmp_{THREADS}"] = one / time_stack(size, planes, "cpu", repeats=5)["ms"]
        if not missing_device("cuda"):
            row["cuda"] = one / time_stack(size, planes, "cuda")["ms"]
        yield row


def whole_process(device):
    """Particles from 4096 x 4096 x 500 planes, file to table."""
    with tempfile.TemporaryDirectory() as folder:
        source = save(Path(folder) / "hologram.bmp", hologram(4096))
        options = "--depth", "80mm:180mm", "--planes", "500", "--device", device, "--particles", Path(folder) / "p.csv"
        start = time.perf_counter()
        # A child starts from its parent's peak memory, so a small parent measures it.
        peak = int(run(sys.executable, "-c", PEAK, "ReconstructHologram", source, *HE_NE, *options).stdout)
        return {"device": device, "seconds": time.perf_counter() - start, "host_mib": peak // 1024}


def memory():
    yield whole_process("cpu")
