"""Speckle correlation with its default search, on simulated images."""

import numpy as np
import pytest
from filters import TYPES, Run, correlate, correlate_series
from oracles.correlation import refine
from scipy.spatial.transform import Rotation
from speckles import affine, errors, pair, positions, record, rms, rotation, stays_in_view, texture

SHAPE = 200, 260
CENTRE = 130, 100
SHIFT = affine(shift=(2.3, -1.6))


def wave(at):
    return 1.4 + 0.8 * np.sin(at[..., ::-1] / 40) + 0.01 * at


def assert_solved(result, motion, shape=SHAPE, where=True, limit=0.02, share=0.99):
    assert result.ok[stays_in_view(result, motion, shape) & where].mean() >= share
    assert rms(errors(result, motion)) < limit
    assert abs(errors(result, motion)).max() < 0.5
    assert np.isnan(result.u[~result.ok]).all() and np.isnan(result.sigma[~result.ok]).all()


@pytest.mark.parametrize(
    ("shape", "subset", "order"), [(SHAPE, 33, 1), (SHAPE, 15, 1), (SHAPE, 25, 2), ((40, 44, 50), 15, 1)]
)
def test_equals_the_optimum_that_scipy_finds(device, shape, subset, order):
    fixed, moving = pair(shape, wave, noise=0, pattern=texture(3, len(shape), 2.5))
    result = correlate(Run(device), fixed, 0.7 * moving + 30.5, subset=subset, order=order, step=7)
    inner = np.flatnonzero(stays_in_view(result, wave, shape, subset // 2 + 6))
    for i in np.random.default_rng(0).choice(inner, 5):
        u, zncc = refine(fixed, (0.7 * moving + 30.5).astype("u1"), result.at[i], wave(result.at[i]), subset, order)
        assert result.u[i] == pytest.approx(u, abs=1.5e-3)
        assert result.zncc[i] == pytest.approx(zncc, abs=2e-5)


@pytest.mark.parametrize("dtype", TYPES)
def test_every_pixel_type_gives_the_same(device, dtype):
    images = [image // 2 for image in pair((70, 90), SHIFT)]
    scale = {"u2": 500, "i2": -200, "i1": -1, "f4": 1e-9, "f8": 1e9}.get(dtype.str[1:], 1)
    result = correlate(Run(device), *((image * float(scale)).astype(dtype) for image in images))
    assert result.ok.all()
    assert result.u == pytest.approx(correlate(Run("cpu"), *images).u, abs=2e-4)


@pytest.mark.parametrize(
    ("matrix", "shift"),
    [
        (None, (17, -25.5)),
        (None, (150.2, 40)),
        (np.diag([1.1, 1.1]), 0),
        (np.diag([1.3, 0.91]), 0),
        (np.diag([0.75, 1.05]), 0),
        ([[1, 0.3], [0, 1]], 0),
        (rotation(30), 0),
        (rotation(-97), (10, 5)),
        (rotation(180), 0),
        (rotation(125) @ np.diag([1.3, 0.9]) @ rotation(-35), (-20, 10)),
    ],
)
def test_large_motion_needs_no_seed(device, matrix, shift):
    motion = affine(matrix, shift, CENTRE)
    assert_solved(correlate(Run(device), *pair(SHAPE, motion), step=12), motion)


def test_a_volume_may_turn_about_any_axis(device):
    shape, motion = (64, 60, 68), affine(1.05 * Rotation.from_rotvec([0.9, -1.4, 0.5]).as_matrix(), 1.5, 32)
    assert_solved(correlate(Run(device), *pair(shape, motion), subset=17, step=10), motion, shape, share=0.95)


def test_parts_move_separately(device):
    turned = affine(rotation(40), (5, -8), (300, 100))

    def motion(at):
        return np.where(at[..., :1] < 100, (-4.2, 30.4), np.where(at[..., :1] < 200, (7.5, -11), turned(at)))

    shape = 200, 400
    result = correlate(Run(device), *pair(shape, motion))
    clear = (abs(result.at[:, 0] - 100) > 17) & (abs(result.at[:, 0] - 200) > 17)
    assert_solved(result, motion, shape, clear, limit=0.04)


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("opening", [1.2, 2, 4, 9])
def test_a_subset_across_a_crack_is_right_or_flagged(device, opening, order):
    def motion(at):
        return np.where(at[..., :1] + 0.3 * at[..., 1:] < 110.5, (0, 0.3), (0.6 * opening, 0.3 + 0.8 * opening))

    result = correlate(Run(device), *pair((130, 190), motion), step=5, order=order)
    assert_solved(result, motion, (130, 190), abs(result.at @ (1, 0.3) - 110.5) > 22, limit=0.08)
    assert "poor_fit" in result.status


@pytest.mark.parametrize("gap", [1, 6])
def test_values_reach_a_masked_crack_from_their_own_side(device, gap):
    def motion(at):
        return np.where(at[..., :1] < 100, (-1.5, 0.3), (2.5, -3))

    x = positions((100, 200))[..., 0]
    mask = (x < 100) | (x >= 100 + gap)
    result = correlate(Run(device), *pair((100, 200), motion), mask=255 * mask, step=3)
    inside = mask[0, result.at[:, 0]]
    assert result.ok[inside].all() and (result.status[~inside] == "masked").all()
    assert abs(errors(result, motion)).max() < 0.05


def test_a_cut_subset_equals_the_optimum_on_its_pixels(device):
    fixed, moving = pair(SHAPE, wave, noise=0, pattern=texture(3, 2, 2.5))
    mask = np.hypot(*(positions(SHAPE) - CENTRE).T).T < 60
    result = correlate(Run(device), fixed, moving, mask=mask, points=[(188, 100), (90, 62)])
    for at, u in zip(result.at.astype(int), result.u):
        assert u == pytest.approx(refine(fixed, moving, at, wave(at), 33, mask=mask)[0], abs=2e-3)


def test_a_thin_part_of_a_mask_is_solved(device):
    x, y = positions(SHAPE).T.swapaxes(1, 2)
    mask = abs(y - 0.2 * x - 60) < 7
    result = correlate(Run(device), *pair(SHAPE, SHIFT), mask=mask, step=4)
    assert_solved(result, SHIFT, where=mask[tuple(result.at.T[::-1])])


def test_pixels_that_are_not_finite_are_left_out(device):
    fixed, moving = (image.astype("f4") for image in pair(SHAPE, SHIFT))
    fixed[60:90, 50:100], fixed[150, 200], moving[120:125, 150:155] = np.nan, np.inf, np.nan
    result = correlate(Run(device), fixed, moving)
    present = np.isfinite(fixed)[tuple(result.at.T[::-1])]
    assert (result.status[~present] == "masked").all()
    assert_solved(result, SHIFT, where=present & (abs(result.at - (150, 124)).max(1) > 20))


UNMEASURABLE = {
    "flat": lambda at: np.full(at.shape[:-1], 120.0),
    "stripes": lambda at: 127 + 80 * np.sin(at[..., 0] / 1.7),
    "oblique stripes": lambda at: 127 + 80 * np.sin(at @ (0.41, 0.27)),
    "random stripes": lambda at: texture(4)(at @ [[0.8, 0], [0.6, 0]]),
    "checks": lambda at: 127 + 80 * np.sin(at[..., 0] / 1.3) * np.sin(at[..., 1] / 1.6),
    "small tiles": texture(5, extent=8),
    "large tiles": texture(5, extent=40),
}


@pytest.mark.parametrize("noise", [0, 3])
@pytest.mark.parametrize("kind", UNMEASURABLE)
def test_a_pattern_that_fixes_no_motion_is_never_ok(device, kind, noise):
    assert not correlate(
        Run(device), *pair((150, 170), SHIFT, noise=noise, pattern=UNMEASURABLE[kind]), step=12
    ).ok.any()


@pytest.mark.parametrize("kind", [kind for kind in UNMEASURABLE if kind != "large tiles"])
def test_such_a_patch_among_speckle_is_flagged(device, kind):
    def pattern(at):
        inside = 0.5 + 0.5 * np.tanh((50 - abs(at - CENTRE).max(-1)) / 1.5)
        return inside * UNMEASURABLE[kind](at) + (1 - inside) * texture(1)(at)

    result = correlate(Run(device), *pair(SHAPE, SHIFT, noise=2, pattern=pattern))
    distance = abs(result.at + SHIFT(result.at) - CENTRE).max(1)
    assert not result.ok[distance < 32].any()
    assert_solved(result, SHIFT, where=distance > 56, limit=0.03)


@pytest.mark.parametrize(("length", "subset"), [(1, 33), (1.5, 15), (3, 21), (4, 33)])
def test_unrelated_or_inverted_images_do_not_match(device, length, subset):
    fixed, moving = pair((160, 160), SHIFT, pattern=texture(1, length=length))
    unrelated = record(texture(2, length=length)(positions(fixed.shape)))
    for other in unrelated, 255 - moving:
        assert not correlate(Run(device), fixed, other, subset=subset).ok.any()


@pytest.mark.parametrize("noise", [1, 8, 25, 40])
def test_the_uncertainty_is_the_scatter(device, noise):
    result = correlate(Run(device), *pair((400, 400), SHIFT, noise=noise), step=16)
    assert result.ok.all()
    assert 1 / 1.5 < rms(errors(result, SHIFT)) / rms(result.sigma) < 1.5


def test_the_region_does_not_change_the_values(device):
    fixed, moving = pair(SHAPE, wave, noise=2)
    whole = correlate(Run(device), fixed, moving)
    values = dict(zip(map(tuple, whole.at), whole.u))
    mask = abs(positions(SHAPE) - CENTRE).max(-1) < 60
    for part in (
        correlate(Run(device), fixed, moving, mask=mask),
        correlate(Run(device), fixed[37:170, 51:220], moving[37:170, 51:220], index=(37, 51)),
        correlate(Run(device), fixed, moving, step=24),
        correlate(Run(device), fixed, moving, points=[(128, 96)]),
    ):
        common = abs(part.at - CENTRE).max(1) < 40
        assert part.u[common] == pytest.approx(np.array([values[tuple(at)] for at in part.at[common]]), abs=2e-4)


def test_points_lie_anywhere(device):
    motion = affine(rotation(10), (3, 2), CENTRE)
    points = [(60.4, 70.5), (200.75, 131.2), (3, 100), (-50, 1e30), (np.nan, 50)]
    result = correlate(Run(device), *pair(SHAPE, motion), points=points)
    assert list(result.status) == ["ok"] * 2 + ["out_of_view"] * 3
    assert result.u[:2] == pytest.approx(motion(result.at[:2]), abs=0.01)


def test_threads_and_device_images_change_no_bit(device):
    images = pair(SHAPE, affine(rotation(50), 0, CENTRE))
    first, *others = (
        correlate(run, *images, step=12) for run in (Run(device, 1), Run(device, 3, on_device=True, repeats=1))
    )
    assert first.ok.any()
    for other in others:
        assert np.array_equal(first.u, other.u, equal_nan=True) and np.array_equal(first.status, other.status)


def moved(pattern, matrix, shift, shape):
    """The frame in which the point p of `pattern` lies at matrix (p - centre) + centre + shift."""
    centre = np.array(shape[::-1]) / 2
    return pattern((positions(shape) - centre - shift) @ np.linalg.inv(matrix).T + centre), affine(
        matrix, shift, centre
    )


def test_a_series_finds_a_lost_point_again(device):
    shape, pattern = (150, 170), texture(1)
    steps = [moved(pattern, rotation(2 * k), (0.7 * k, 0), shape) for k in range(7)]
    frames = [record(frame, seed=k) for k, (frame, _) in enumerate(steps)]
    frames[2][50:110, 50:120] = 90
    frames[4] = record(texture(2)(positions(shape)))
    results = correlate_series(Run(device), frames[0], frames[1:])
    assert not results[1].ok[abs(results[1].at - (84, 80)).max(1) < 12].any() and not results[3].ok.any()
    for k in 1, 3, 5, 6:
        assert_solved(results[k - 1], steps[k][1], shape)
    assert abs(errors(results[1], steps[2][1])).max() < 0.5
    assert results[-1].renewals == 0


@pytest.mark.parametrize("masked", [False, True])
def test_a_series_outlasts_its_pattern(device, masked):
    """The paint changes until it correlates by a quarter, while the specimen stretches before a still background."""
    shape, count = (150, 170), 11
    layers, frames, motions = [texture(1, length=1.1), texture(2, length=1.1)], [], []

    def on_specimen(at):
        return np.hypot(*np.moveaxis(at - (85, 75), -1, 0)) < (45 if masked else 1000)

    for k in range(count):
        angle = 1.35 * k / (count - 1)

        def pattern(at, angle=angle):
            paint = 127.5 + np.cos(angle) * (layers[0](at) - 127.5) + np.sin(angle) * (layers[1](at) - 127.5)
            return np.where(on_specimen(at), paint, texture(3)(positions(shape)))

        frame, motion = moved(pattern, np.diag([1 + 0.01 * k, 1]), (0.9 * k, 0.3 * k), shape)
        frames.append(record(frame, seed=k))
        motions.append(motion)
    mask = on_specimen(positions(shape))
    options = {"mask": mask if masked else None, "step": 12}
    assert correlate_series(Run(device), frames[0], frames[1:], renewal=0, **options)[-1].ok.mean() < 0.1
    *results, last = correlate_series(Run(device), frames[0], frames[1:], **options)
    assert 2 <= last.renewals <= 6
    inner = stays_in_view(last, motions[-1], shape, 18) & on_specimen(last.at)
    assert_solved(last, motions[-1], shape, inner, limit=0.2, share=0.9)
    assert np.nanmedian(last.sigma) > 1.5 * np.nanmedian(results[1].sigma)
