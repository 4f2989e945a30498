"""Stacks equal the float64 definition."""

import nrrd
import numpy as np
import pytest
from oracles import hologram as reference
from PIL import Image
from support import run, save

BORDERS = ["mean", "edge", "periodic"]


def reconstruct(folder, device, pixels, pitch, wavelength, depths, *options):
    source = save(folder / "hologram.tif", pixels)
    run(
        "ReconstructHologram", source, "--device", device, "--stack", folder / "stack.nrrd",
        "--wavelength", f"{wavelength}mm", "--pixel-size", f"{pitch[1]}mmx{pitch[0]}mm",
        "--depth", f"{depths[0]}mm:{depths[-1]}mm", "--planes", len(depths), *options,
    )  # fmt: skip
    return nrrd.read(str(folder / "stack.nrrd"), index_order="C")[0]


@pytest.fixture(scope="module")
def spray(data):
    return np.asarray(Image.open(data / "holograms/spray_near.png"))


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("shape", [(1, 1), (1, 37), (64, 64), (97, 131), (481, 640), (512, 512), (40, 8300)])
def test_wavelet_at_any_size(tmp_path, device, border, shape):
    pixels = np.random.default_rng(shape).integers(0, 256, shape, dtype=np.uint8) | 1
    depths, pitch = np.linspace(2, 60, 5), (0.007, 0.005)
    stack = reconstruct(tmp_path, device, pixels, pitch, 532e-6, depths, "--border", border)
    assert np.abs(stack - reference.reconstruct_wavelet(pixels, pitch, 532e-6, depths, border=border)).max() < 1e-4


@pytest.mark.parametrize("border", BORDERS)
def test_wavelet_on_a_real_hologram_in_water(tmp_path, device, spray, border):
    pixels = spray[:700, 100:].astype(np.uint16) * 200
    depths, pitch = np.linspace(10, 180, 24), (0.01, 0.01)
    stack = reconstruct(
        tmp_path, device, pixels, pitch, 632.8e-6, depths, "--border", border, "--refractive-index", 1.33
    )
    expected = reference.reconstruct_wavelet(pixels, pitch, 632.8e-6 / 1.33, depths, border=border)
    assert np.abs(stack - expected).max() < 1e-4


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize(
    ("shape", "pitch", "depths"),
    [
        ((1024, 1024), (0.01, 0.01), (80, 130, 180)),
        ((1000, 900), (0.01, 0.01), (20, 60, 100)),
        ((211, 190), (0.01, 0.008), (-200, 0, 200)),
        ((256, 300), (0.0002, 0.0002), (0.01, 0.02, 0.03)),  # steep angles, and evanescent waves
    ],
)
def test_angular_spectrum(tmp_path, device, spray, border, shape, pitch, depths):
    pixels = spray[: shape[0], : shape[1]]
    stack = reconstruct(
        tmp_path, device, pixels, pitch, 632.8e-6, depths, "--border", border, "--method", "angular-spectrum"
    )
    expected = np.abs(reference.reconstruct_angular_spectrum(pixels, pitch, 632.8e-6, depths, border))
    assert np.abs(stack - expected).max() < 1e-4


# Every radix of a GPU's steps, and primes that take one, two and three steps.
SIDES = [(1, 2), (3, 35), (99, 26), (384, 323), (230, 348), (279, 37), (1009, 6), (4, 1013), (32749, 2), (3, 30011)]


@pytest.mark.parametrize("border", ["mean", "periodic"])
@pytest.mark.parametrize("shape", SIDES)
def test_angular_spectrum_with_any_prime_factors(tmp_path, device, border, shape):
    pixels = np.random.default_rng(shape).integers(1, 256, shape, dtype=np.uint8)
    depths, pitch = (-30, 5, 40), (0.007, 0.005)
    stack = reconstruct(
        tmp_path, device, pixels, pitch, 532e-6, depths, "--border", border, "--method", "angular-spectrum"
    )
    expected = np.abs(reference.reconstruct_angular_spectrum(pixels, pitch, 532e-6, depths, border))
    assert np.abs(stack - expected).max() < 1e-4


def test_dead_background_pixels_leave_no_spike(tmp_path, device, data):
    pixels = np.asarray(Image.open(data / "holograms/droplets_f001_near.png"))
    path = data / "holograms/droplets_background_near.png"
    background = np.asarray(Image.open(path))
    assert background[736, 458] == 0
    alive = background > background.mean() / 16
    ratio = pixels / np.where(alive, background, 1)
    ratio[~alive] = ratio[alive].mean()
    stack = reconstruct(tmp_path, device, pixels, (0.01, 0.01), 632.8e-6, (1, 140), "--background", path)
    assert np.abs(stack - reference.reconstruct_wavelet(ratio, 0.01, 632.8e-6, (1, 140))).max() < 1e-4
    assert np.abs(stack[:, 726:746, 448:468] - 1).max() < 0.5
