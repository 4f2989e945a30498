"""Scharr and Prewitt against SciPy, OpenCV and scikit-image, on seeded random sizes, types, settings and regions."""

import cv2
import numpy as np
import pytest
from filters import BORDERS, RESPONSES, TYPES, Run, detect_edges, limit_memory
from oracles.edges import convert, edges
from skimage import filters as skimage_filters
from support import random_image, random_shape


@pytest.fixture
def run(device):
    return Run(device)


def assert_close(found, expected, exact):
    if found.dtype.kind == "f":
        assert found == pytest.approx(
            expected, abs=max(np.abs(expected).max(), 100) * (1e-6 if found.itemsize == 4 else 1e-14)
        )
    elif exact:
        assert np.array_equal(found, convert(expected, found.dtype))
    else:
        limits = np.iinfo(found.dtype)
        assert np.abs(found - expected.clip(limits.min, limits.max)).max() < 0.52


@pytest.mark.parametrize("ndim", [2, 3])
@pytest.mark.parametrize("dtype", TYPES, ids=str)
def test_any_settings_in_any_region(run, dtype, ndim):
    rng = np.random.default_rng([TYPES.index(dtype), ndim])
    for _ in range(60):
        image = random_image(rng, random_shape(rng, ndim), dtype)
        four = ndim == 2 and rng.random() < 0.3
        settings = {
            "operator": rng.choice(["scharr", "prewitt"]),
            "response": rng.choice(RESPONSES),
            "component": rng.integers(4 if four else ndim),
            "four": four,
            "raw": rng.random() < 0.5,
            "border": rng.choice(BORDERS),
            "spacing": rng.uniform(0.2, 3, ndim),
        }
        starts = [rng.integers(n) * (rng.random() < 0.3) for n in image.shape]
        region = tuple(
            slice(a, n if rng.random() < 0.7 else rng.integers(a, n) + 1) for a, n in zip(starts, image.shape)
        )
        output = rng.choice([dtype, "f4", "i2" if dtype == "u1" else dtype])
        found, _ = detect_edges(run, image, output, index=rng.integers(-9, 9, ndim), region=region, **settings)
        assert_close(found, edges(image, **settings)[region], exact=settings["raw"] and dtype.kind != "f")


@pytest.mark.parametrize(("dtype", "output", "most"), [("u1", "i2", 256), ("u2", "u2", 4000), ("i2", "i2", 2000)])
@pytest.mark.parametrize("width", [1000, 1001, 1004])
def test_integer_roots_are_rounded_without_error(run, dtype, output, most, width):
    image = np.random.default_rng(0).integers(0, most, (700, width)).astype(dtype)
    assert_close(detect_edges(run, image, output, raw=True)[0], edges(image, raw=True), exact=True)


@pytest.mark.parametrize(
    ("border", "flag"), list(zip(BORDERS, [cv2.BORDER_REPLICATE, cv2.BORDER_REFLECT_101, cv2.BORDER_CONSTANT]))
)
def test_raw_sums_are_opencvs(run, border, flag):
    image = random_image(np.random.default_rng(1), (123, 200), "u1")
    for axis in 0, 1:
        found, _ = detect_edges(run, image, "i2", response="component", component=axis, raw=True, border=border)
        assert np.array_equal(found, cv2.Scharr(image, cv2.CV_16S, 1 - axis, axis, borderType=flag))


@pytest.mark.parametrize("operator", ["scharr", "prewitt"])
def test_a_3d_impulse_gives_scikit_images_weights(run, operator):
    image = np.zeros((5, 5, 5))
    image[2, 2, 2] = 1
    for axis in range(3):
        found, _ = detect_edges(run, image, "f8", operator, "component", 2 - axis)
        assert 2 * found == pytest.approx(getattr(skimage_filters, operator)(image, axis=axis))


@pytest.mark.parametrize("four", [False, True])
def test_a_ramp_of_slope_1_gives_1(run, four):
    y, x = np.mgrid[:9, :9] * 0.25
    assert detect_edges(run, 0.6 * x - 0.8 * y, "f8", four=four, spacing=(0.25, 0.25))[0][1:-1, 1:-1] == pytest.approx(
        1
    )


@pytest.mark.parametrize("shape", [(1, 1), (1, 50), (50, 1), (1, 528, 468)])
def test_a_constant_image_has_no_gradient(run, shape):
    for dtype in TYPES:
        assert not detect_edges(run, np.full(shape, 100.1).astype(dtype), dtype, border="mirror")[0].any()


def test_extremes_saturate(run):
    steps = np.array([[-32768, 32767, 32767, -32768]] * 3, "i2")
    assert detect_edges(run, steps, "i2", response="component", raw=True)[0][1].tolist() == [
        32767,
        32767,
        -32768,
        -32768,
    ]
    assert detect_edges(run, np.array([[0, 64, 64]] * 3, "u1"), "u1", raw=True)[0][1].tolist() == [255, 255, 0]


@pytest.mark.parametrize("response", RESPONSES[:3])
def test_nan_reaches_its_neighbours_only(run, response):
    image = np.ones((9, 40), "f4")
    image[4, 20] = np.nan
    assert np.isnan(detect_edges(run, image, response=response)[0]).sum() == 8
    assert not detect_edges(run, image, response=response, threshold=0)[0].any()


@pytest.mark.parametrize("keep_below", [False, True])
@pytest.mark.parametrize(("output", "response"), [("i2", "magnitude"), ("u1", "sum"), ("f4", "component")])
def test_thresholds(run, keep_below, output, response):
    image = np.random.default_rng(2).integers(0, 40, (90, 120), dtype="u1")
    plain = np.rint(edges(image, response=response, raw=True))
    largest = np.finfo(output).max if output == "f4" else np.iinfo(output).max
    found, _ = detect_edges(run, image, output, response=response, raw=True, threshold=200, keep_below=keep_below)
    assert (np.abs(plain) == 200).any()
    assert np.array_equal(found, np.where(np.abs(plain) > 200, largest, plain * keep_below))


def test_a_threshold_beyond_the_range_of_the_output_is_exact(run):
    volume = np.zeros((3, 3, 9), "u2")
    volume[:, :, 4], volume[0, 0, 4] = 20000, 20001
    response = 256 * 20000 + 9
    options = {"response": "component", "raw": True}
    for threshold, marked in (response - 1, 255), (response, 0):
        assert detect_edges(run, volume, "u2", threshold=threshold, **options)[0][1, 1, 3] & 255 == marked


@pytest.mark.parametrize(("shape", "dtype"), [((300, 5000), "u2"), ((20, 31, 40), "f4"), ((1, 60), "u1")])
def test_the_automatic_threshold_follows_its_rule(run, shape, dtype):
    image = random_image(np.random.default_rng(3), shape, dtype).cumsum(axis=0, dtype=dtype)
    if dtype == "f4":
        image.flat[77] = np.nan
    spacing = np.array([2, 0.5, 1.5][: len(shape)])
    steps = [np.nanmean(np.abs(np.diff(image.astype(float), axis=a))) if n > 1 else 0 for a, n in enumerate(shape)]
    found, threshold = detect_edges(run, image, threshold="auto", spacing=spacing)
    assert threshold == pytest.approx(2 * np.linalg.norm(steps / spacing), rel=1e-5)
    assert np.array_equal(found, detect_edges(run, image, threshold=threshold, spacing=spacing)[0])


@pytest.mark.parametrize("shape", [(1500, 1203), (150, 90, 100)])
def test_the_same_bits_on_any_threads_and_on_a_device_smaller_than_the_image(device, shape):
    image = random_image(np.random.default_rng(4), shape, "u1")
    whole = detect_edges(Run(device, 1, on_device=True), image, threshold="auto", keep_below=True)
    limit_memory(device, 1 << 20)
    try:
        for threads in 1, 3:
            found = detect_edges(Run(device, threads), image, threshold="auto", keep_below=True)
            assert found[1] == whole[1]
            assert np.array_equal(found[0], whole[0])
    finally:
        limit_memory(device, 0)


def test_errors_name_the_cause(run):
    for shape, settings, words in [
        ((4, 4, 4), {"four": True}, "this one is 3D"),
        ((4, 4), {"response": "component", "component": 2}, "component is 2"),
        ((4, 4), {"threshold": -1}, "threshold is -1"),
    ]:
        with pytest.raises(RuntimeError, match=words):
            detect_edges(run, np.zeros(shape, "u1"), **settings)
