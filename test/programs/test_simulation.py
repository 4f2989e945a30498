"""SimulateHologram equals the independent simulator."""

import numpy as np
import pytest
from oracles.hologram import simulate_discs
from PIL import Image
from scoring import rows
from support import HE_NE, read_table, run


def simulate(path, *options):
    run("SimulateHologram", path, "--truth", path.with_suffix(".csv"), *options)
    return np.asarray(Image.open(path)), rows(read_table(path.with_suffix(".csv").read_text()))


def test_equals_the_reference(tmp_path):
    optics = "--wavelength", "532nm", "--pixel-size", "5umx7um", "--refractive-index", 1.33
    scene = "--depth", "10mm:60mm", "--diameter", "20um:400um", "--size", "200x150", "--count", 6, "--noise", 0
    pixels, truth = simulate(tmp_path / "a.tif", *optics, *scene)
    assert len(truth) == 6
    assert np.abs(pixels - simulate_discs((150, 200), (7, 5), 0.532 / 1.33, truth)).max() < 2e-3


def test_noise_follows_the_seed_and_not_the_threads(tmp_path):
    options = *HE_NE, "--depth", "50mm", "--size", 200, "--count", 0, "--noise", 0.05
    first, again, other = (
        simulate(tmp_path / "a.tif", *options, "--seed", seed, "--threads", threads)[0]
        for seed, threads in [(1, 1), (1, 2), (2, 2)]
    )
    assert (first == again).all()
    assert first.std() == pytest.approx(0.05, rel=0.02)
    assert abs(np.corrcoef(first.ravel(), other.ravel())[0, 1]) < 0.02
    assert abs(np.corrcoef(first[1:].ravel(), first[:-1].ravel())[0, 1]) < 0.02


def test_png_is_16_bits_and_never_saturates(tmp_path):
    options = *HE_NE, "--depth", "10mm:20mm", "--size", 200, "--count", 60
    real, scaled = (simulate(tmp_path / name, *options)[0] for name in ("a.tif", "a.png"))
    assert real.max() > 2
    assert scaled / 65535 == pytest.approx(real.clip(0) / real.max(), abs=1e-5)
