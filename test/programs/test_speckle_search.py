"""The whole-pixel searches that look for each point on its own."""

import numpy as np
import pytest
from filters import Run, correlate
from oracles.correlation import best_shift
from speckles import affine, errors, pair, positions, record, texture

SEARCHES = ["exhaustive", "cross", "genetic"]
SHIFT = affine(shift=(7, -5))


@pytest.mark.parametrize(
    ("shape", "subset"), [((90, 300), 21), ((150, 70), 17), ((61, 129), 37), ((40, 40), 7), ((24, 30, 35), 9)]
)
@pytest.mark.parametrize("masked", [False, True])
def test_exhaustive_finds_the_highest_correlation_of_all(device, shape, subset, masked):
    rng = np.random.default_rng(subset)
    fixed = rng.integers(0, 256, shape, "u1")
    moving = record(np.roll(fixed, 3, tuple(range(len(shape)))) * 0.5 + 50.0, 8)
    mask = positions(shape)[..., 1] <= shape[-2] // 2 + 1 if masked else None
    points = rng.integers(subset // 2, np.array(shape[::-1]) - subset // 2 - 3, (6, len(shape)))
    points[:, 1] = shape[-2] // 2
    result = correlate(
        Run(device), fixed, moving, mask=mask, points=points, subset=subset, search="exhaustive", subpixel=False
    )
    for at, u, zncc in zip(points, result.u, result.zncc):
        expected = best_shift(fixed, moving, at, subset, mask)
        assert list(u) == list(expected[0])
        assert zncc == pytest.approx(expected[1], abs=1e-5)
    assert result.evaluations == 6 * np.prod(np.array(shape) - subset + 3)


@pytest.mark.parametrize(("search", "share"), [("exhaustive", 1), ("cross", 0.8), ("genetic", 0.8)])
@pytest.mark.parametrize("subpixel", [False, True])
def test_a_search_hits_or_says_so(device, search, share, subpixel):
    motion = affine(shift=(7.3, -5.2) if subpixel else (7, -5))
    result = correlate(
        Run(device), *pair((120, 140), motion), search=search, radius=20, subset=21, step=16, subpixel=subpixel
    )
    inner = (result.at[:, 0] < 120) & (result.at[:, 1] > 16)
    assert result.ok[inner].mean() >= share
    assert abs(errors(result, motion)).max() <= (0.05 if subpixel else 0)


@pytest.mark.parametrize("search", SEARCHES)
def test_volumes_are_searched(device, search):
    motion = affine(shift=(3.2, -2, 1.4))
    result = correlate(Run(device), *pair((36, 36, 36), motion), search=search, radius=6, subset=11, step=12)
    assert result.ok.mean() > 0.6
    assert abs(errors(result, motion)).max() < 0.05


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("subpixel", [False, True])
def test_a_peak_beyond_the_radius_or_none_at_all_is_not_ok(device, search, subpixel):
    pattern = texture(1, length=2.5)
    fixed, moving = pair((120, 140), affine(shift=(24, 0)), pattern=pattern)
    options = {"search": search, "subset": 21, "step": 16, "subpixel": subpixel}
    assert not correlate(Run(device), fixed, moving, radius=8 if subpixel else 22, **options).ok.any()
    assert not correlate(Run(device), fixed, record(texture(2, length=2.5)(positions(fixed.shape))), **options).ok.any()


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("subpixel", [False, True])
def test_a_repeating_or_flat_pattern_is_not_ok(device, search, subpixel):
    for pattern in texture(5, length=1.5 / 1.003, extent=8), lambda at: np.full(at.shape[:-1], 99.0):
        images = pair((100, 100), SHIFT, pattern=pattern)
        assert not correlate(
            Run(device), *images, search=search, radius=20, subset=21, step=16, subpixel=subpixel
        ).ok.any()


def test_climbers_stop_once_one_has_the_peak(device):
    fixed, moving = pair((300, 300), SHIFT, pattern=texture(1, length=2.5))
    options = {"search": "cross", "subpixel": False, "points": [(150, 150)]}
    found, missed = (correlate(Run(device), fixed, image, **options) for image in (moving, 255 - moving))
    assert found.ok.all() and not missed.ok.any()
    assert found.evaluations < 0.7 * missed.evaluations < 0.7 * 270**2


def test_the_genetic_search_follows_its_seed(device):
    images = pair((200, 200), SHIFT)
    options = {"search": "genetic", "subpixel": False, "subset": 21, "step": 40}
    first, again, other = (
        correlate(Run(device, threads), *images, seed=seed, **options) for threads, seed in [(1, 4), (2, 4), (2, 5)]
    )
    assert np.array_equal(first.zncc, again.zncc) and not np.array_equal(first.zncc, other.zncc)
    assert 100 + 20 * 98 < first.evaluations / len(first.ok) < 100 + 20 * 98 + 40
