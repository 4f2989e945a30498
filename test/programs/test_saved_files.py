"""Files as cameras, editors and other programs save them."""

import nrrd
import numpy as np
import pytest
import tifffile
from PIL import Image
from speckles import affine, pair
from support import run, save

FIXED, MOVING = pair((90, 120), affine(shift=2), noise=0)
PICTURE = FIXED.astype("u1")


def slopes(path):
    """Signed, and along an axis, so that a negative or a turned picture differs."""
    out = path.with_name("slopes.nrrd")
    run("DetectEdges", path, out, "--response", "component", "--raw")
    return nrrd.read(str(out), index_order="C")[0]


def write_pages(path, *pages):
    with tifffile.TiffWriter(path) as file:
        for pixels, kind in pages:
            file.write(pixels, subfiletype=kind, metadata=None)


@pytest.fixture
def clean(tmp_path):
    return slopes(save(tmp_path / "clean.png", PICTURE))


SHUFFLED = np.random.default_rng(0).permutation(256)
TIFFS = {
    "alpha": (np.dstack([PICTURE, PICTURE // 2]), {"photometric": "minisblack", "extrasamples": ["unassalpha"]}),
    "white is zero": (255 - PICTURE, {"photometric": "miniswhite"}),
    "deep white is zero": (65535 - PICTURE.astype("u2"), {"photometric": "miniswhite"}),
    "palette": (np.argsort(SHUFFLED)[PICTURE].astype("u1"), {"colormap": np.tile(SHUFFLED.astype("u2") * 257, (3, 1))}),
    "planes": (np.stack([PICTURE] * 3), {"photometric": "rgb", "planarconfig": "separate"}),
    "tiles": (PICTURE.astype("u4"), {"tile": (32, 48)}),
    **{name: (PICTURE.astype(name), {}) for name in ("i4", "u8", "f8")},
}


@pytest.mark.parametrize("kind", TIFFS)
def test_any_kind_of_tiff_is_the_same_picture(tmp_path, clean, kind):
    tifffile.imwrite(tmp_path / "a.tif", TIFFS[kind][0], **TIFFS[kind][1])
    assert np.array_equal(slopes(tmp_path / "a.tif"), clean)


@pytest.mark.parametrize("mode", ["L", "P"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_tiff_is_turned_as_its_tag_says(tmp_path, clean, orientation, mode):
    mirrored = PICTURE[:: -1 if orientation % 4 in (3, 0) else 1, :: -1 if orientation % 4 in (2, 3) else 1]
    stored = Image.fromarray(np.ascontiguousarray(mirrored.T if orientation > 4 else mirrored))
    stored.convert(mode).save(tmp_path / "a.tif", tiffinfo={274: orientation}, compression="tiff_lzw")
    assert np.array_equal(Image.open(tmp_path / "a.tif").convert("L"), PICTURE)
    assert np.array_equal(slopes(tmp_path / "a.tif"), clean)


def test_thumbnails_are_no_pages(tmp_path, clean):
    write_pages(tmp_path / "one.tif", (PICTURE[::4, ::4], 1), (PICTURE, 0))
    write_pages(tmp_path / "three.tif", (PICTURE, 0), (PICTURE[::4, ::4], 1), (PICTURE, 2), (PICTURE, 2))
    volume = slopes(tmp_path / "three.tif")
    assert np.array_equal(slopes(tmp_path / "one.tif"), clean)
    assert volume.shape == (3, *PICTURE.shape) and np.array_equal(volume[1], 16 * clean)


def test_tiffs_that_cannot_be_read_rightly_say_why(tmp_path):
    write_pages(tmp_path / "mixed.tif", (PICTURE[::4, ::4], 0), (PICTURE, 0))
    tifffile.imwrite(tmp_path / "half.tif", PICTURE.astype("f2"))
    tifffile.imwrite(tmp_path / "imagej.tif", np.stack([PICTURE] * 5), imagej=True, truncate=True)
    for name, words in ("mixed", "page 2 differs"), ("half", "16 bits"), ("imagej", "5 images"):
        assert words in run("DetectEdges", tmp_path / f"{name}.tif", tmp_path / "out.nrrd", status=1).stderr


@pytest.mark.parametrize(
    ("suffix", "mode", "written"), [("bmp", "L", "L"), ("bmp", "RGB", "RGB"), ("tif", "LA", "RGBA")]
)
def test_an_equalised_picture_opens_elsewhere(tmp_path, suffix, mode, written):
    Image.fromarray(PICTURE).convert(mode).save(tmp_path / f"in.{suffix}")
    run("EqualizeHistogram", tmp_path / f"in.{suffix}", tmp_path / f"out.{suffix}")
    run("EqualizeHistogram", save(tmp_path / "in.png", PICTURE), tmp_path / "out.png")
    result = Image.open(tmp_path / f"out.{suffix}")
    assert result.mode == written and np.array_equal(result.convert("L"), Image.open(tmp_path / "out.png"))


@pytest.fixture
def images(tmp_path):
    return save(tmp_path / "fixed.png", PICTURE), save(tmp_path / "moving.png", MOVING.astype("u1"))


def test_a_mask_ends_where_it_is_transparent(tmp_path, images):
    inside = 255 * (np.indices(PICTURE.shape)[1] < 60).astype("u1")
    masks = inside, np.dstack([np.full_like(inside, 255)] * 3 + [inside]), np.dstack([inside] * 3 + [0 * inside])
    tables = {run("CorrelateSpeckle", *images, "--mask", save(tmp_path / "mask.png", mask)).stdout for mask in masks}
    assert len(tables) == 1 and "masked" in tables.pop()


def test_a_folder_in_brackets_begins_with_the_name_that_has_no_number(tmp_path, images):
    expected = run("CorrelateSpeckle", *images).stdout
    (tmp_path / "[run 1]").mkdir()
    for path, name in zip(images, ("a.png", "a-1.png"), strict=True):
        path.rename(tmp_path / "[run 1]" / name)
    assert run("CorrelateSpeckle", "[run 1]", cwd=tmp_path).stdout == expected


def test_quotes_within_the_names_of_points(tmp_path, images):
    (tmp_path / "p.csv").write_text('name,x,y\n1" hole,40,40\n2" hole,80,60\n"a ""b"", c",60,50\n')
    rows = run("CorrelateSpeckle", *images, "--points", tmp_path / "p.csv").stdout.splitlines()[1:]
    assert [row.split(",")[1] for row in rows] == ["40", "80", "60"]


@pytest.mark.parametrize(("unit", "status", "words"), [("microns", 0, ",um\n"), ("inch", 1, "Give --pixel-size")])
def test_the_table_has_the_unit_of_a_nrrd_file(tmp_path, unit, status, words):
    header = {"space dimension": 2, "space directions": 20 * np.eye(2), "space units": [unit] * 2}
    nrrd.write(str(tmp_path / "a.nrrd"), PICTURE.T, header)
    result = run("CorrelateSpeckle", tmp_path / "a.nrrd", tmp_path / "a.nrrd", status=status)
    assert words in result.stdout + result.stderr


def test_a_field_needs_a_format_with_an_origin(tmp_path, images):
    assert "no origin" in run("CorrelateSpeckle", *images, "--field", tmp_path / "u.tif", status=1).stderr


def test_a_detached_header_takes_no_other_files_pixels(tmp_path, images):
    for _ in range(2):
        run("EqualizeHistogram", images[0], tmp_path / "a.mhd")
    pixels = (tmp_path / "a.raw").read_bytes()
    for source in tmp_path / "a.mhd", images[0]:
        assert "a.raw" in run("DetectEdges", source, tmp_path / "a.nhdr", status=2).stderr
    assert (tmp_path / "a.raw").read_bytes() == pixels
