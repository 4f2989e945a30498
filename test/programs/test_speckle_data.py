"""Speckle correlation on real and published images."""

import numpy as np
import pytest
from filters import Run
from speckle_sets import MOTIONS, chirp, from_peer, measure, paths, read, star_motion, star_period, star_resolution
from speckles import errors, rms, stays_in_view


def test_sample5(device, data):
    result = measure(Run(device), data, "sample5")
    error = errors(result, MOTIONS["sample5"])
    assert result.ok.all()
    assert abs(error.mean(0)).max() <= 0.001
    assert max(map(rms, error.T)) <= 0.003
    assert 1 / 1.5 < rms(result.sigma) / error.std() < 1.5


@pytest.mark.parametrize(("order", "period"), [(1, 70), (2, 23)])
def test_star2(device, data, order, period):
    assert star_resolution(Run(device), data, order) <= period
    result = measure(Run(device), data, "star2", subset=17, order=order, step=10)
    resolved = star_period(result.at[:, 0]) > 2 * 17
    assert result.ok[resolved].mean() > 0.99
    assert abs(errors(result, star_motion)[resolved[result.ok]]).max() < 0.5


def test_sample14(device, data):
    result = measure(Run(device), data, "sample14", step=12)
    assert result.ok.all()
    assert max(map(rms, errors(result, chirp(data)).T)) <= 0.014


@pytest.mark.parametrize("name", ["rotation170", "stretch30", "saturated_tension"])
def test_large_motion(device, data, name):
    result = measure(Run(device), data, name, step=12)
    speckled = result.at[:, 0] <= 2500
    assert (
        result.ok[stays_in_view(result, MOTIONS[name], read(paths(data, name)[0]).shape, 0) & speckled].mean() >= 0.99
    )
    assert max(map(rms, errors(result, MOTIONS[name]).T)) <= 0.01
    assert abs(errors(result, MOTIONS[name])).max() < 0.5


@pytest.mark.parametrize(("name", "limit"), [("sample12", 0.01), ("piv", 0.3)])
def test_agrees_with_a_peer(device, data, name, limit):
    assert max(map(rms, from_peer(Run(device), data, name).T)) <= limit


def test_particle_images_are_solved(device, data):
    result = measure(Run(device), data, "piv", step=16)
    assert result.ok.mean() > 0.99 and np.nanmedian(result.zncc) < 0.7


def test_the_background_in_a_hole_is_not_taken_for_the_plate(device, data):
    result = measure(Run(device), data, "sample12", step=6)
    distance = np.hypot(*(result.at - (144, 472)).T)
    assert result.ok[distance > 56].mean() > 0.995 and not result.ok[distance < 42].any()
    # The plate moves by 2.3 to 3.5 pixels around the hole, and the background by 5.
    assert abs(result.u[result.ok & (distance < 75), 1] + 2.9).max() < 0.65


def test_snow(device, data):
    result = measure(Run(device), data, "dvc_snow", step=16)
    assert result.ok.all()
    assert abs(errors(result, MOTIONS["dvc_snow"])).max() <= 0.02
