"""Series as whole processes, from PNG files on disk to the table."""

import datetime
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import product
from filters import THREADS
from PIL import Image
from scipy import ndimage
from speckles import loaded_specimen, record
from support import HE_NE

PYOPIA = Path(__file__).parents[2] / ".env/pyopia/bin/python"


def _time(*command):
    """Seconds, and the peak memory in MiB. GNU time starts it, since a child of this process would inherit its peak."""
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        subprocess.run(["time", "-f%M", "-o", peak.name, *map(str, command)], check=True, capture_output=True)
        return time.perf_counter() - start, int(peak.read()) / 1024


def _write(folder, count, make):
    """The names are times, as PyOPIA needs them."""

    def save(frame):
        name = (datetime.datetime(2027, 1, 1) + datetime.timedelta(seconds=frame)).strftime("D%Y%m%dT%H%M%S.png")
        Image.fromarray(make(frame)).save(folder / name, compress_level=1)

    folder.mkdir()
    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(save, range(count)))
    os.sync()
    return sorted(folder.iterdir())


def _holograms(folder, count):
    """Each is a simulated field of 100 discs, turned and shifted in its own way, with noise of its own."""
    field = product.hologram(1024).astype("f4")
    return _write(folder, count, lambda k: record(np.roll(np.rot90(field, k), (37 * k, 91 * k), (0, 1)), seed=k))


def _speckle(folder, count, side):
    """A stretch that grows to 10 pixels, with noise of its own in each frame."""
    columns = ndimage.spline_filter1d(loaded_specimen(side)[1], 3, 1, "f4", "mirror")

    def make(frame):
        at = np.arange(side) * (1 - 10 / side * frame / count) + 1.37
        cell, t = at.astype(int), (at % 1).astype("f4")
        weights = (1 - t) ** 3, 3 * t**3 - 6 * t**2 + 4, -3 * t**3 + 3 * t**2 + 3 * t + 1, t**3
        return record(
            sum(weight / 6 * columns.take(cell + k - 1, 1, mode="clip") for k, weight in enumerate(weights)), seed=frame
        )

    return _write(folder, count + 1, make)


def _programs(device, holograms, planes, frames, side):
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        optics = *HE_NE, "--depth", "80mm:180mm", "--planes", planes
        jobs = [
            ("ReconstructHologram", _holograms(work / "h", holograms), 0, (*optics, "--particles")),
            ("CorrelateSpeckle", _speckle(work / "s", frames, side), 1, ("--step", 8, "--table")),
        ]
        for program, files, extra, options in jobs:
            for count in (len(files) - extra) // 10, len(files) - extra:
                seconds, peak = _time(program, *files[: count + extra], *options, work / "t.csv", "--device", device)
                with open(work / "t.csv", "rb") as table:
                    good = sum(b",ok," in line for line in table) / count
                yield {
                    "program": program,
                    "frames": count,
                    "per_second": count / seconds,
                    "peak_mib": peak,
                    "ok_per_frame": good,
                }


def on_gpu():
    return _programs("cuda", 1000, 200, 200, 2048)


def on_cpu():
    yield from _programs("cpu", 80, 40, 100, 1024)
    with tempfile.TemporaryDirectory() as name:
        folder, table = Path(name) / "h", Path(name) / "t.csv"
        count = len(_holograms(folder, 2 * THREADS))
        options = *HE_NE, "--depth", "80mm:180mm", "--planes", 100, "--particles", table, "--device", "cpu"
        ours = _time("ReconstructHologram", folder, *options)[0]
        theirs = _time(PYOPIA, Path(__file__).with_name("pyopia_pipeline.py"), folder, 100, table)[0]
        yield {"frames": count, "planes": 100, "seconds": ours, "pyopia_seconds": theirs, "ratio": theirs / ours}
