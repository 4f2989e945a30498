"""The functions in the itk package, from NumPy array to NumPy array, beside Update() in C++."""

import subprocess
import sys

import filters
import numpy as np
import product
from filters import Run
from speckles import loaded_specimen
from timing import median_ms

TIMED = "import time; {}; start = time.perf_counter(); {}; print(time.perf_counter() - start)"
STOCK = TIMED.format("pass", "import itk; itk.Image")
IMPORT = TIMED.format("import itk; itk.Image", "itk.ScharrImageFilter")


def _jobs(device):
    """The side, the function, its arguments and keywords, and the time in C++."""

    def timed(call, *arguments, **options):
        run = Run(device, repeats=21)
        call(run, *arguments, **options)
        return run.ms

    for side in 512, 2048, 7000:
        picture = product.hologram(side)
        yield side, "scharr_image_filter", [picture], {}, timed(filters.detect_edges, picture)
        yield side, "histogram_equalization", [picture], {}, timed(filters.equalize, picture)
        yield (
            side,
            "contrast_limited_histogram_equalization",
            [picture],
            {},
            timed(filters.equalize, picture, tiles=(8, 8)),
        )
    depths = {"minimum_depth": product.NEAREST, "maximum_depth": product.FARTHEST}
    optics = {"spacing": product.PITCH, "wavelength": product.WAVELENGTH, "number_of_planes": 40, **depths}
    hologram = product.hologram(1024)
    yield (
        1024,
        "wavelet_hologram_reconstruction_filter",
        [hologram],
        optics,
        product.time_stack(1024, 40, device, on_device=False)["ms"],
    )
    yield 1024, "hologram_particle_filter", [hologram], optics, product.time_particles(1024, 40, device)["ms"]
    images = loaded_specimen(1024)[:2]
    yield 1024, "speckle_correlation_registration", images, {}, timed(filters.correlate, *images)


def _compare(device):
    import itk

    for side, name, arguments, keywords, cxx in _jobs(device):
        function, held = getattr(itk, {"cpu": "", "cuda": "cuda_"}[device] + name), [None]

        def call(function=function, arguments=arguments, keywords=keywords, held=held):
            held[0] = function(*arguments, **keywords)

        ms = median_ms(call, 21)
        yield {"function": name, "side": side, "python_ms": ms, "cxx_ms": cxx, "within": ms <= 1.1 * cxx + 0.2}


def on_cpu():
    yield from _compare("cpu")
    for name, code in ("itk_import_ms", STOCK), ("our_import_ms", IMPORT):
        yield {
            name: 1e3
            * float(np.median([float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5)]))
        }


def on_gpu():
    return _compare("cuda")
