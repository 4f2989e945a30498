"""Every class through Python and every program, on a small image and a camera's, the first call and later ones."""

import functools
import tempfile
import time
from pathlib import Path

import numpy as np
import product
from PIL import Image
from speckles import loaded_specimen
from support import HE_NE, run
from survey import CAMERA
from timing import median_ms

PREFIXES = {"cpu": "", "cuda": "cuda_", "opencl": "gpu_"}
FUNCTIONS = {
    "ScharrImageFilter": "scharr_image_filter",
    "PrewittImageFilter": "prewitt_image_filter",
    "HistogramEqualization": "histogram_equalization",
    "ContrastLimitedHistogramEqualization": "contrast_limited_histogram_equalization",
    "WaveletHologramReconstructionFilter": "wavelet_hologram_reconstruction_filter",
    "AngularSpectrumHologramReconstructionFilter": "angular_spectrum_hologram_reconstruction_filter",
    "HologramParticleFilter": "hologram_particle_filter",
    "SpeckleCorrelationRegistration": "speckle_correlation_registration",
}
OPTICS = {"spacing": product.PITCH, "wavelength": product.WAVELENGTH}


@functools.cache
def speckle(shape):
    return [np.resize(image[:, : shape[1]], shape) for image in loaded_specimen(max(521, *shape))[:2]]


def inputs(name, shape, planes=24):
    """The images and settings of a class."""
    if "Speckle" in name:
        return speckle(shape), {}
    farthest = min(product.FARTHEST, 0.17 * min(shape))
    depths = {"minimum_depth": farthest / 2, "maximum_depth": farthest, "number_of_planes": planes}
    return [product.hologram(shape)], OPTICS | depths if "Hologram" in name else {}


def _first_and_later(call):
    start = time.perf_counter()
    call()
    first = 1e3 * (time.perf_counter() - start)
    return {"first_ms": first, "ms": median_ms(call, 3 if first > 50 else 9)}


def functions(devices):
    import itk

    for shape in (64, 64), CAMERA:
        for name, function in FUNCTIONS.items():
            images, settings = inputs(name, shape)
            for device in devices:
                call = functools.partial(getattr(itk, PREFIXES[device] + function), *images, **settings)
                yield {"device": device, "class": name, "width": shape[1]} | _first_and_later(call)


def programs(devices):
    """Whole processes. The floor is Pillow reading the same PNG files, and NumPy writing as many bytes."""
    with tempfile.TemporaryDirectory() as folder:
        for shape in (64, 64), CAMERA:
            files = [Path(folder) / f"{name}.png" for name in "hab"]
            for path, image in zip(files, (product.hologram(shape), *speckle(shape))):
                Image.fromarray(image).save(path, compress_level=1)
            depth = min(product.FARTHEST, 0.17 * min(shape))
            optics = *HE_NE, "--depth", f"{depth / 2}mm:{depth}mm", "--planes", 24
            for program, read, options, output in (
                ("DetectEdges", files[:1], (), "out.nrrd"),
                ("EqualizeHistogram", files[:1], (), "out.nrrd"),
                ("EqualizeHistogram", files[:1], ("--tiles", "8x8"), "out.png"),
                ("ReconstructHologram", files[:1], (*optics, "--particles"), "out.csv"),
                ("ReconstructHologram", files[:1], (*optics, "--stack"), "out.nrrd"),
                ("CorrelateSpeckle", files[1:], ("--table",), "out.csv"),
            ):
                out = Path(folder) / output
                for device in devices:
                    call = functools.partial(run, program, *read, *options, out, "--device", device)
                    row = {"device": device, "program": program, "output": out.suffix, "width": shape[1]}
                    yield row | {"ms": median_ms(call, 1), "floor_ms": _copy_ms(read, out)}


def _copy_ms(read, written):
    payload = np.ones(written.stat().st_size, "u1")
    return median_ms(lambda: ([Image.open(path).load() for path in read], payload.tofile(written)), 1)


def _host_classes(scale):
    """The class, a call of it on `scale` times the usual input, and a peer's or None."""
    import itk

    rng, side = np.random.default_rng(0), int(700 * scale**0.5)
    frames = rng.integers(0, 256, (15, side, side), "u1")

    def median():
        background = itk.MedianBackground.New(window_size=len(frames))
        for frame in frames:
            background.AddFrame(frame)
        return background.GetBackground()

    yield "MedianBackground", median, lambda: np.median(frames, 0)

    correlation = itk.SpeckleCorrelationRegistration.New(*speckle((side, side)), step=4)
    strain = itk.StrainWindowImageFilter.New(correlation)
    yield "StrainWindowImageFilter", lambda: (strain.Modified(), strain.Update()), None

    count = 1000 * scale
    x, y, z = rng.uniform(0, (side / 100, side / 100, 100), (count, 3)).T
    table = {"x": x, "y": y, "z": z, "diameter": rng.uniform(0.04, 0.2, count), "status": ["ok"] * count}

    def track():
        tracker = itk.ParticleTracker.New(frame_interval=1)
        return [tracker.AddFrame(frame, table | {"x": x + 0.05 * frame}) for frame in range(5)]

    def sizes():
        distribution = itk.ParticleSizeDistribution.New()
        distribution.AddFrame(table, (side / 100,) * 4 + (100,), 0.03)
        return distribution.GetDiameterByVolume(0.5)

    yield "ParticleTracker", track, None
    yield "ParticleSizeDistribution", sizes, None
    discs = [(1 + k / 2, 2, 90 + k, 0.1) for k in range(5)]
    yield "HologramSimulationSource", lambda: itk.hologram_simulation_source(size=side, discs=discs, **OPTICS), None


def host_classes():
    """Those without a GPU subclass. `growth` is the time for ten times the input over the time for one."""
    for (name, small, _), (_, large, peer) in zip(_host_classes(1), _host_classes(10)):
        ms = median_ms(large, 3)
        peer_ms = median_ms(peer, 1) if peer else np.nan
        yield {"class": name, "ms": ms, "growth": ms / median_ms(small, 3), "peer_ms": peer_ms}
