"""Running the programs, and reading what they write."""

import io
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

DATA = Path(__file__).parents[2] / "shared/data"
HE_NE = ("--wavelength", "632.8nm", "--pixel-size", "10um")


def run(*command, status=0, **options):
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False, **options)
    assert status is None or result.returncode == status, result.stderr
    return result


def save(path, pixels):
    """Real values go into a TIFF file as float32."""
    Image.fromarray(pixels.astype(np.float32) if pixels.dtype.kind == "f" else pixels).save(path)
    return path


def missing_device(name):
    """Why the device cannot be used, or None. Any other failure is left for the tests to find."""
    with tempfile.TemporaryDirectory() as folder:
        flat = save(Path(folder) / "flat.png", np.full((16, 16), 100, np.uint8))
        options = "--depth", "5mm", "--stack", Path(folder) / "stack.nrrd", "--device", name
        error = run("ReconstructHologram", flat, *HE_NE, *options, status=None).stderr
    return error if "is not available" in error else None


def read_table(text):
    names = text.split("\n", 1)[0].split(",")
    dtype = [(name, "U16" if name in ("status", "unit") else float) for name in names]
    rows = text.split("\n", 1)[1]
    return np.loadtxt(io.StringIO(rows), dtype=dtype, delimiter=",", ndmin=1) if rows else np.empty(0, dtype)


def measure(hologram, *options, device="cpu"):
    return read_table(run("ReconstructHologram", hologram, *options, "--device", device).stdout)


def good(table):
    return table[table["status"] == "ok"]


def random_shape(rng, ndim):
    """Sides of 1, small and odd ones, and multiples of the vector widths."""
    most = 300 if ndim == 2 else 40
    return tuple(
        int(
            rng.choice(
                [1, rng.integers(2, 9), rng.integers(9, most), 8 * rng.integers(1, most // 8)], p=[0.05, 0.15, 0.4, 0.4]
            )
        )
        for _ in range(ndim)
    )


def random_image(rng, shape, dtype):
    """Integers over their whole range, and reals around zero."""
    if np.dtype(dtype).kind == "f":
        return rng.normal(10, 100, shape).astype(dtype)
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
