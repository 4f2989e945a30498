"""DetectEdges and EqualizeHistogram on real files."""

import os
import stat
import subprocess

import cv2
import nrrd
import numpy as np
import pytest
from oracles.edges import edges
from oracles.equalization import ranks
from PIL import Image
from skimage.color import rgb2hsv
from support import run, save

LUMINANCE = [0.2126, 0.7152, 0.0722]


def read(path):
    return nrrd.read(str(path), index_order="C")[0] if path.suffix == ".nrrd" else np.asarray(Image.open(path))


@pytest.fixture
def process(tmp_path, device):
    def call(program, source, name, *options):
        run(program, source, tmp_path / name, "--device", device, *options)
        return read(tmp_path / name)

    return call


def test_edges_of_a_volume_keep_its_geometry(tmp_path, process, data):
    source = data / "images/mr_phantom_flipped.nrrd"
    found = process("DetectEdges", source, "edges.nrrd")
    assert found == pytest.approx(edges(read(source), spacing=np.array([3, 0.5, 0.5])), rel=1e-5, abs=1e-3)
    for field in "space directions", "space origin":
        assert nrrd.read_header(str(tmp_path / "edges.nrrd"))[field] == pytest.approx(
            nrrd.read_header(str(source))[field]
        )


def test_edges_ignore_dpi_go_through_luminance_and_are_scaled_for_png(process, data):
    deep, colour = data / "images/grey16_fluorescence.png", data / "images/rgb_chelsea.png"
    expected = edges(read(deep), "prewitt")
    assert np.abs(process("DetectEdges", deep, "a.tif", "--operator", "prewitt") - expected).max() < 0.01
    assert (
        np.abs(process("DetectEdges", deep, "a.png", "--operator", "prewitt") / 65535 - expected / expected.max()).max()
        < 1e-4
    )
    assert (
        np.abs(process("DetectEdges", colour, "b.nrrd", "--raw") - edges(read(colour) @ LUMINANCE, raw=True)).max()
        < 0.01
    )


def test_the_automatic_threshold_marks_a_few_pixels_of_real_pictures(process, data):
    for name in "grey8_moon.png", "palette_brain_pd.png", "rgb_rocket.jpg", "grey16_fluorescence.png":
        marked = process("DetectEdges", data / "images" / name, "marked.nrrd", "--threshold", "auto")
        assert set(np.unique(marked)) == {0, 255}
        assert 0.01 < (marked > 0).mean() < 0.2, name


def test_a_volume_one_slice_deep_and_wide_integers_are_the_same_picture(tmp_path, process):
    pixels = np.random.default_rng(0).integers(0, 256, (50, 61), "u1")
    nrrd.write(str(tmp_path / "slice.nrrd"), pixels[None], index_order="C")
    nrrd.write(str(tmp_path / "wide.nrrd"), pixels.astype("i4"), index_order="C")
    for name in "slice.nrrd", "wide.nrrd":
        assert process("DetectEdges", tmp_path / name, "out.nrrd", "--raw").squeeze() == pytest.approx(
            edges(pixels, raw=True)
        )
    found = process("EqualizeHistogram", tmp_path / "slice.nrrd", "out.nrrd", "--clip-limit", 3)
    assert np.array_equal(found[0], cv2.createCLAHE(3).apply(pixels))


@pytest.mark.parametrize("name", ["grey8_moon.png", "grey8_microaneurysms.png", "grey8_palette_stereo.bmp"])
def test_grey_pictures_equal_opencv(process, data, name):
    source = data / "images" / name
    grey = cv2.imread(str(source), cv2.IMREAD_GRAYSCALE)
    for options, expected in ((), cv2.equalizeHist(grey)), (("--tiles", "4x6"), cv2.createCLAHE(2, (4, 6)).apply(grey)):
        assert (np.atleast_3d(process("EqualizeHistogram", source, "out.png", *options)) == expected[..., None]).all()


def test_16_bits_stay_16_and_a_mask_chooses_the_voters(tmp_path, process, data):
    source = data / "images/grey16_fluorescence.png"
    mask = np.zeros(read(source).shape, "u2")
    mask[200:600] = 256
    found = process("EqualizeHistogram", source, "out.png", "--mask", save(tmp_path / "mask.png", mask))
    assert np.abs(found - 65535 * ranks(read(source), mask)).max() <= 0.5
    assert "16 bits to 8" in run("EqualizeHistogram", source, tmp_path / "out.bmp", status=1).stderr


def test_colour_keeps_hue_and_alpha(tmp_path, process, data):
    picture = Image.open(data / "images/rgb_chelsea.png")
    picture.putalpha(Image.linear_gradient("L").resize(picture.size))
    picture.save(tmp_path / "in.png")
    before, after = np.asarray(picture), process("EqualizeHistogram", tmp_path / "in.png", "out.png")
    assert np.array_equal(after[..., 3], before[..., 3])
    expected = cv2.equalizeHist(np.rint(before[..., :3] @ LUMINANCE).astype("u1"))
    assert np.percentile(np.abs(after[..., :3] @ LUMINANCE - expected), 99.9) < 0.6
    turn = rgb2hsv(after[..., :3])[..., 0] - rgb2hsv(before[..., :3])[..., 0]
    assert np.abs((turn + 0.5) % 1 - 0.5)[np.ptp(after[..., :3], axis=2) > 30].max() < 0.01


def test_failures_name_their_cause_and_leave_nothing(tmp_path, data):
    volume, picture = data / "images/ct_lung_signed.mha", data / "images/grey8_moon.png"
    for command, status, words in [
        (("DetectEdges", volume, "out.png"), 1, "holds no volume"),
        (("DetectEdges", picture, "out.png", "--threshold", "1,5"), 2, "decimal point"),
        (("EqualizeHistogram", volume, "out.mha", "--tiles", "8x8"), 2, "image is 3D"),
        (("EqualizeHistogram", volume, "out.mha", "--mask", picture), 1, "[512, 512, 1]"),
    ]:
        assert words in run(*command, status=status, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())


def test_compiled_kernels_are_cached_privately_and_survive_corruption(tmp_path, device):
    if device != "opencl":
        pytest.skip("only OpenCL compiles at run time")
    source = save(tmp_path / "in.png", np.random.default_rng(0).integers(0, 99, (30, 30), "u1"))
    cache = tmp_path / "itk-opticalmetrology"

    def equalize():
        run(
            "EqualizeHistogram",
            source,
            tmp_path / "out.png",
            "--device",
            device,
            env=os.environ | {"XDG_CACHE_HOME": str(tmp_path)},
        )
        assert np.array_equal(read(tmp_path / "out.png"), cv2.equalizeHist(read(source)))
        (entry,) = cache.iterdir()
        return entry, entry.stat().st_ino

    entry, first = equalize()
    assert stat.S_IMODE(cache.stat().st_mode) == 0o700
    assert equalize()[1] == first
    entry.write_bytes(entry.read_bytes()[:-100])
    assert equalize()[1] != first

    entry.unlink()
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    commands = [("EqualizeHistogram", source, tmp_path / f"{name}.png", "--device", device) for name in "abc"]
    assert [process.wait() for process in [subprocess.Popen(command, env=environment) for command in commands]] == [
        0
    ] * 3
    together = entry.stat().st_ino
    assert equalize()[1] == together
    assert all(np.array_equal(read(command[2]), read(tmp_path / "out.png")) for command in commands)


def test_every_real_image_keeps_its_size_and_geometry(data, tmp_path, device):
    itk = pytest.importorskip("itk")
    for source in (path for path in (data / "images").iterdir() if path.suffix != ".md"):
        run("DetectEdges", source, tmp_path / "edges.nrrd", "--device", device)
        before, after = (itk.imread(path, itk.F) for path in (source, tmp_path / "edges.nrrd"))
        assert itk.size(before) == itk.size(after) and np.asarray(after).std() > 0, source
        if source.suffix in (".gz", ".mha", ".nii", ".nrrd"):
            corner = [9] * before.GetImageDimension()
            places = (tuple(image.TransformIndexToPhysicalPoint(corner)) for image in (before, after))
            assert next(places) == pytest.approx(next(places)), source
