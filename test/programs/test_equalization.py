"""Equalisation against OpenCV, scikit-image and float64 definitions, on seeded random sizes and types."""

import cv2
import numpy as np
import pytest
from filters import TYPES, Run, equalize, limit_memory
from oracles.equalization import clahe, ranks
from PIL import Image
from skimage import exposure
from support import random_image, random_shape


@pytest.fixture
def run(device):
    return Run(device)


def lumpy(rng, shape, dtype="u1"):
    """An uneven histogram that changes across the image."""
    values = rng.random(shape) ** rng.uniform(0.3, 4) * np.linspace(rng.random(), 1, shape[-1])
    return (values * rng.uniform(3, 200) + rng.uniform(0, 55)).astype(dtype)


def full_range(image):
    limits = (
        (image.min(), image.max())
        if image.dtype.kind == "f"
        else (np.iinfo(image.dtype).min, np.iinfo(image.dtype).max)
    )
    return float(limits[0]), float(limits[1])


def test_bytes_equal_opencv_to_the_bit(run):
    rng = np.random.default_rng(0)
    for _ in range(400):
        image = lumpy(rng, random_shape(rng, 2))
        assert np.array_equal(equalize(run, image), cv2.equalizeHist(image))


def test_clahe_of_bytes_equals_opencv_to_the_bit(run):
    rng = np.random.default_rng(1)
    for shape, tiles in [
        ((126, 128), (8, 8)),
        *((random_shape(rng, 2), rng.choice([1, 2, 3, 8, 13], 2)) for _ in range(300)),
    ]:
        image, clip = lumpy(rng, shape), rng.choice([0, 0.5, 2, 3.7, 40])
        assert np.array_equal(
            equalize(run, image, tiles=tiles, clip=clip), cv2.createCLAHE(clip, tiles[::-1]).apply(image)
        )


@pytest.mark.parametrize("ndim", [2, 3])
@pytest.mark.parametrize("dtype", TYPES, ids=str)
def test_every_level_gets_its_rank(run, dtype, ndim):
    rng = np.random.default_rng([TYPES.index(dtype), ndim])
    for trial in range(8):
        image = random_image(rng, np.add(random_shape(rng, ndim), 6), dtype)
        mask = rng.integers(0, 3, image.shape, dtype="u1") if trial % 2 else None
        output = (-100 * (dtype.kind != "u"), 101) if trial % 4 > 1 else (np.nan, np.nan)
        low, high = output if trial % 4 > 1 else full_range(image if mask is None else image[mask > 0])
        error = equalize(run, image, mask, output=output) - (low + ranks(image, mask) * (high - low))
        assert np.abs(error).max() <= ((high - low) * (1e-4 + 4 / image.size) if dtype.kind == "f" else 0.50002)


def test_close_to_scikit_image_on_a_16_bit_picture(run, data):
    image = np.asarray(Image.open(data / "images/grey16_fluorescence.png"))
    assert equalize(run, image) / 65535 == pytest.approx(exposure.equalize_hist(image), abs=1e-3)


def test_small_and_constant_images(run):
    assert equalize(run, np.array([[-1, 127]], "i1")).tolist() == [[-128, 127]]
    for dtype in TYPES:
        for shape in (1, 1), (1, 40), (1, 528, 468):
            assert (equalize(run, np.full(shape, 77, dtype)) == 77).all()


@pytest.mark.parametrize("tiles", [(0, 0), (3, 4)])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_nan_and_infinity_pass_through_and_are_not_counted(run, dtype, tiles):
    image = random_image(np.random.default_rng(2), (60, 80), dtype)
    spoiled, mask = image.copy(), np.ones(image.shape, "u1")
    spoiled[5, :30], mask[5, :30] = [np.nan, np.inf, -np.inf] * 10, 0
    expected = np.where(mask, equalize(run, image, mask, tiles), spoiled)
    assert np.array_equal(equalize(run, spoiled, tiles=tiles), expected, equal_nan=True)
    assert np.isnan(equalize(run, np.full((8, 8), np.nan, dtype), tiles=tiles)).all()


@pytest.mark.parametrize("outlier", [1e9, -3e38])
def test_an_outlier_does_not_flatten_a_real_image(run, outlier):
    image = np.random.default_rng(3).random((100, 100), "f4")
    image[0, :2] = outlier, 3e38
    assert equalize(run, image, output=(0, 1)) == pytest.approx(ranks(image), abs=0.01)


@pytest.mark.parametrize("masked", [False, True])
@pytest.mark.parametrize(("shape", "tiles"), [((120, 160), (3, 4)), ((24, 40, 60), (2, 4, 3))])
@pytest.mark.parametrize(
    ("dtype", "step", "start"),
    [("u1", 1, 0), ("i1", 1, -128), ("u2", 16, 15), ("i2", 16, -1024), ("f4", 0.5, -3), ("f8", 1e-9, 1)],
)
def test_clahe_of_any_depth_looks_like_its_8_bit_copy(run, dtype, step, start, shape, tiles, masked):
    rng = np.random.default_rng(4)
    levels = lumpy(rng, shape, int)
    levels.flat[-2:] = 0, 255
    mask = (
        (np.indices(shape)[-1] > 70 * rng.random(shape) - 10).astype("u1") * (np.indices(shape)[0] > 9)
        if masked
        else None
    )
    if masked:
        mask.flat[-2:] = 1
    image = (levels * step + start).astype(dtype)
    low, high = full_range(image)
    assert (equalize(run, image, mask, tiles, 3).astype(float) - low) / (high - low) == pytest.approx(
        clahe(levels, tiles, 3, mask), abs=0.012 if masked else 0.006
    )


def test_clahe_keeps_every_level_of_a_narrow_band(run):
    image = np.random.default_rng(5).integers(30000, 30200, (200, 200)).astype("u2")
    assert equalize(run, image, tiles=(1, 1), clip=0) / 65535 == pytest.approx(ranks(image), abs=0.01)
    assert len(np.unique(equalize(run, image, tiles=(1, 1)))) == 200


@pytest.mark.parametrize("tiled", [False, True])
@pytest.mark.parametrize(
    ("shape", "dtype"),
    [((2100, 1503), "u1"), ((90, 100, 131), "i2"), ((700, 1001), "f4"), ((600, 500), "f8"), ((70001, 19), "i2")],
)
def test_the_cpus_bits_on_any_threads_and_on_a_device_smaller_than_the_image(device, shape, dtype, tiled):
    rng = np.random.default_rng(6)
    image, tiles = random_image(rng, shape, dtype), [2 * tiled] * len(shape)
    mask = rng.integers(0, 2, shape, dtype="u1") if dtype == "i2" else None
    expected = equalize(Run("cpu", 1), image, mask, tiles)
    assert np.array_equal(equalize(Run(device, on_device=True), image, mask, tiles), expected)
    assert np.array_equal(equalize(Run(device), image, mask, tiles), expected)
    limit_memory(device, 2 << 20 if dtype in ("u1", "i2") else 5 << 20)
    try:
        assert np.array_equal(equalize(Run(device, 3), image, mask, tiles), expected)
    finally:
        limit_memory(device, 0)


def test_errors_name_the_cause(run):
    image = np.arange(16, dtype="u1").reshape(4, 4)
    for settings, words in [
        ({"mask": np.zeros((4, 4), "u1")}, "mask is empty"),
        ({"mask": np.ones((4, 5), "u1")}, r"mask has \[5, 4\]"),
        ({"output": (0, 256)}, "ends at 256"),
        ({"output": (9, 3)}, "9 to 3"),
        ({"tiles": (0, 2)}, "tiles along axis 1 is 0"),
        ({"tiles": (9999, 9999)}, "too many"),
        ({"tiles": (2, 2), "clip": -1}, "clip limit is -1"),
    ]:
        with pytest.raises(RuntimeError, match=words):
            equalize(run, image, **settings)
