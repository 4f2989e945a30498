"""Particles in holograms from independent simulators, and the faults that other tools are known for."""

import nrrd
import numpy as np
import pytest
from oracles.hologram import reconstruct_wavelet, simulate_discs
from oracles.powder import simulate_polygons
from scoring import match, rows
from support import HE_NE, good, measure, run, save

NEAR = "--depth", "30mm:50mm"


def noisy(pixels, noise=0.02):
    return pixels + np.random.default_rng(1).normal(0, noise, pixels.shape)


@pytest.fixture
def find(tmp_path, device):
    return lambda pixels, *options: measure(save(tmp_path / "hologram.tif", pixels), *options, device=device)


def discs(truth, noise=0.02, shape=(400, 400)):
    return noisy(simulate_discs(shape, 10, 0.6328, truth, oversample=3), noise)


def assert_measured(table, truth, pixel=10, depth=100, size=0.04):
    truth = np.array(sorted(truth, key=lambda disc: disc[2]), float)
    assert list(table["status"]) == ["ok"] * len(truth)
    found = rows(np.sort(table, order="z_um"))
    assert found[:, :2] == pytest.approx(truth[:, :2], abs=0.3 * pixel)
    assert found[:, 2] == pytest.approx(truth[:, 2], abs=depth)
    assert found[:, 3] == pytest.approx(truth[:, 3], rel=size)


@pytest.mark.parametrize("method", ["wavelet", "angular-spectrum"])
@pytest.mark.parametrize("noise", [0, 0.02])
def test_small_and_large_discs(find, method, noise):
    truth = [(1203, 1307, 33100, 50), (2704, 1498, 41270, 200), (2001, 2795, 47900, 90)]
    assert_measured(find(discs(truth, noise), *HE_NE, *NEAR, "--method", method), truth)


def test_a_disc_far_wider_than_the_blur(find):
    truth = [(2000, 2000, 40000, 600)]
    assert_measured(good(find(discs(truth), *HE_NE, *NEAR)), truth, depth=300)


def test_oblong_pixels_in_water(find):
    truth = [(1200, 1300, 21000, 60), (2100, 2200, 27000, 100)]
    pixels = noisy(simulate_discs((481, 640), (7, 5), 0.532 / 1.33, truth, oversample=2))
    table = find(
        pixels, "--wavelength", "532nm", "--pixel-size", "5umx7um", "--depth", "18mm:30mm", "--refractive-index", 1.33
    )
    assert_measured(table, truth, pixel=7)
    assert table["minor_axis_um"] == pytest.approx(table["major_axis_um"], rel=0.03)


def test_a_sensor_too_small_for_the_fringes(find):
    truth = [(1900, 2100, 300000, 200), (2500, 1500, 420000, 300)]
    assert_measured(find(discs(truth), *HE_NE, "--depth", "250mm:500mm"), truth, pixel=40, depth=2000, size=0.05)


@pytest.mark.parametrize("noise", [0, 0.02, 0.3])
def test_an_empty_field_has_no_particle(find, noise):
    assert len(find(noisy(np.ones((400, 400)), noise), *HE_NE, *NEAR)) == 0


def test_uneven_light_makes_no_particle(find):
    truth = [(600, 2000, 40000, 80), (3400, 1500, 45000, 80)]
    assert_measured(find(discs(truth) * np.linspace(1, 0.8, 400), *HE_NE, *NEAR), truth)


def test_dead_and_missing_pixels_make_no_particle(find, tmp_path):
    truth = [(2000, 2000, 40000, 80)]
    background = np.random.default_rng(2).uniform(50, 150, (400, 400))
    pixels = discs(truth) * background
    background[100, 100:103] = 0
    pixels[300, 300], pixels[50, 310] = np.nan, np.inf
    assert_measured(find(pixels, *HE_NE, *NEAR, "--background", save(tmp_path / "background.tif", background)), truth)


def test_three_pixels_are_sized_and_fewer_than_the_blur_are_flagged(find):
    table = find(discs([(1503, 1504, 36000, 30), (2505, 2502, 44000, 17)], noise=0.005), *HE_NE, *NEAR)
    assert_measured(table[:1], [(1503, 1504, 36000, 30)], size=0.1)
    assert list(table["status"]) == ["ok", "unresolved"]
    assert np.isnan(table["diameter_um"][1])


def test_the_frame_and_the_ends_of_the_range_flag(find):
    table = find(discs([(30, 1000, 40000, 150), (2000, 2000, 30000, 80), (3000, 3000, 50500, 80)]), *HE_NE, *NEAR)
    assert list(table["status"]) == ["border", "depth_limit", "depth_limit"]


@pytest.mark.parametrize("diameter", [50, 100, 200])
def test_discs_outside_the_range_are_never_ok(find, diameter):
    truth = [
        (1000, 1000, 52000, diameter),
        (3000, 1000, 57000, diameter),
        (1000, 3000, 66000, diameter),
        (3000, 3000, 24000, diameter),
    ]
    assert len(good(find(discs(truth), *HE_NE, *NEAR))) == 0


def test_real_drops_outside_the_range_are_hardly_ever_ok(data, device):
    spray = data / "holograms/spray_near.png"
    whole = np.nan_to_num(rows(measure(spray, *HE_NE, "--depth", "80mm:180mm")))
    part = rows(good(measure(spray, *HE_NE, "--depth", "110mm:150mm", device=device)))
    assert (whole[:, 2] > 150000).sum() > 100
    assert len(part) > 100
    assert (match(part, whole, 10) < 0).mean() < 0.04


@pytest.mark.parametrize("aside", [0, 30])
def test_discs_behind_each_other_are_two(find, aside):
    truth = [(2000, 2000, 32000, 60), (2000 + aside, 2000, 68000, 80)]
    assert_measured(find(discs(truth), *HE_NE, "--depth", "30mm:70mm"), truth, depth=200, size=0.08)


@pytest.mark.parametrize("degrees", [0, 30])
def test_a_long_fibre_is_one_particle(find, degrees):
    corners = (
        np.array([-1000 - 25j, 1000 - 25j, 1000 + 25j, -1000 + 25j]) * np.exp(1j * np.radians(degrees)) + 2000 + 2000j
    )
    table = find(noisy(simulate_polygons(400, 10, 0.6328, {40000: [corners]}, margin=2)), *HE_NE, *NEAR)
    assert_measured(table, [(2000, 2000, 40000, np.sqrt(4 * 2000 * 50 / np.pi))], pixel=50, size=0.06)
    assert table["major_axis_um"] == pytest.approx(2000 * np.sqrt(4 / 3), rel=0.03)
    assert table["orientation_deg"] == pytest.approx(degrees, abs=0.5)


def test_sensitivity_trades_missed_particles_and_the_limit_follows(tmp_path, device):
    path = save(tmp_path / "faint.tif", discs([(1500, 1500, 40000, 60), (2500, 2500, 40000, 12)], noise=0.005))
    results = [
        run("ReconstructHologram", path, *HE_NE, *NEAR, "--device", device, "--sensitivity", s) for s in (1, 2.5)
    ]
    assert [result.stdout.count("\n") - 1 for result in results] == [1, 2]
    limits = [float(result.stderr.split()[-2]) for result in results]
    assert limits[1] < 12 < limits[0] < 20


def test_focus_image_and_depth_map(tmp_path, device):
    truth = [(1200, 1300, 33000, 80), (2700, 2500, 47000, 300)]
    pixels = discs(truth)
    outputs = "--focus-image", tmp_path / "focus.nrrd", "--depth-map", tmp_path / "depth.nrrd"
    run("ReconstructHologram", save(tmp_path / "hologram.tif", pixels), *HE_NE, *NEAR, "--device", device, *outputs)
    focus, depth = (nrrd.read(str(path), index_order="C")[0] for path in outputs[1::2])
    y, x = np.mgrid[:400, :400] * 10
    covered = np.zeros(depth.shape, bool)
    for x0, y0, z, diameter in truth:
        distance = np.hypot(x - x0, y - y0) - diameter / 2
        assert depth[distance < -10] == pytest.approx(z / 1000, abs=0.1)
        assert focus[distance < 20] == pytest.approx(
            reconstruct_wavelet(pixels, 10, 0.6328, z)[0][distance < 20], abs=0.06
        )
        covered |= distance < 10
    assert np.isnan(depth[~covered]).all()
    assert np.median(focus) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("name", ["spray_near", "dots_near"])
def test_equals_the_cpu_on_real_holograms(data, device, name):
    options = data / f"holograms/{name}.png", *HE_NE, "--depth", "120mm:140mm"
    expected, found = rows(good(measure(*options, "--threads", 1))), rows(good(measure(*options, device=device)))
    partner = match(found, expected, 10)
    equal = (partner >= 0) & (np.abs(found - expected[partner]) < [0.1, 0.1, 2, 0.1]).all(axis=1)
    assert equal.sum() >= 0.99 * max(len(expected), len(found)) > 40
