"""ReconstructHologram with files as they come, bad input and failing output."""

import os
import pty
import subprocess

import nrrd
import numpy as np
import pytest
from oracles.hologram import simulate_discs
from PIL import Image
from support import HE_NE, read_table, run, save

OPTIONS = *HE_NE, "--depth", "15mm:25mm"


def picture(depth=20000):
    return (100 * simulate_discs((160, 200), 10, 0.6328, [(900, 700, depth, 80)], 2)).round().astype(np.uint8)


@pytest.fixture
def hologram(tmp_path):
    return save(tmp_path / "hologram.png", picture())


def table(*arguments):
    return run("ReconstructHologram", *arguments).stdout


def test_every_format_gives_the_same_table(tmp_path, hologram):
    grey = Image.fromarray(picture())
    translucent = grey.convert("RGBA")
    translucent.putalpha(Image.linear_gradient("L").resize(grey.size))
    grey.save(tmp_path / "全息 图.TIF", dpi=(300, 72))
    grey.save(tmp_path / "palette.bmp")
    grey.convert("P").save(tmp_path / "palette.png")
    grey.convert("RGB").save(tmp_path / "colour.png")
    translucent.save(tmp_path / "alpha.png")
    Image.fromarray((picture().astype(np.uint16) * 256).astype(">u2")).save(tmp_path / "big-endian.tif")
    nrrd.write(str(tmp_path / "slice.nrrd"), picture()[None], index_order="C")
    expected = table(hologram, *OPTIONS)
    assert len(read_table(expected)) == 1
    for path in tmp_path.iterdir():
        assert table(path, *OPTIONS) == expected, path


def test_lengths_in_any_unit_are_one_length(hologram):
    spellings = "632.8nm", "632.8 nm", "0.6328um", "0.6328\u00b5m", "0.6328\u03bcm", "6.328e-7m"
    assert len({table(hologram, "--wavelength", text, *OPTIONS[2:]) for text in spellings}) == 1


@pytest.mark.parametrize("threads", [1, 2])
def test_several_holograms_make_one_table_in_order(tmp_path, threads):
    depths = [17000, 23000, 19000, 21000, 18000]
    paths = [save(tmp_path / f"{depth}.png", picture(depth)) for depth in depths]
    flat = save(tmp_path / "flat.png", np.full((160, 200), 90, np.uint8))
    rows = read_table(table(*paths, *OPTIONS, "--threads", threads, "--background", flat))
    assert list(rows["frame"]) == [0, 1, 2, 3, 4]
    assert rows["z_um"] == pytest.approx(depths, abs=100)


def test_the_stack_has_its_geometry_in_millimetres(tmp_path, hologram):
    run("ReconstructHologram", hologram, *OPTIONS, "--planes", "011", "--stack", tmp_path / "stack.nhdr")
    stack, header = nrrd.read(str(tmp_path / "stack.nhdr"))
    assert stack.shape == (200, 160, 11)
    assert header["space directions"] == pytest.approx(np.diag([0.01, 0.01, 1]))
    assert header["space origin"] == pytest.approx([0, 0, 15])


@pytest.mark.parametrize(
    ("option", "value", "status", "words"),
    [
        ("--wavelength", "632.8", 2, '"632.8" is not a length'),
        ("--wavelength", "632,8nm", 2, "decimal point"),
        ("--wavelength", "632.8mm", 1, "same unit"),
        ("--wavelength", "0nm", 1, "wavelength is 0"),
        ("--pixel-size", "10mm", 1, "narrower than a pixel"),
        ("--pixel-size", "0um", 2, '"0um" must be positive'),
        ("--depth", "25mm:15mm", 2, "must ascend"),
        ("--depth", "15:25mm", 2, '"15" is not a length'),
        ("--planes", "-3", 2, '"-3" is not a whole number'),
        ("--method", "fresnel", 2, "wavelet|angular-spectrum"),
        ("--refractive-index", "0", 1, "refractive index is 0"),
        ("--background", "absent.png", 1, "absent.png: No such file"),
        ("--stack", "absent/stack.nrrd", 1, "absent/stack.nrrd: No such file"),
        ("--stack", "stack.png", 1, "holds no real values"),
        ("--focus-image", "focus.xyz", 1, "focus.xyz"),
        ("--focus-image", "./hologram.png", 2, "also an input"),
        ("--depth-map", ".", 1, "not a regular file"),
    ],
)
def test_a_failure_names_its_cause_and_changes_no_file(tmp_path, hologram, option, value, status, words):
    (tmp_path / "earlier.csv").write_text("earlier")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    options = dict(zip(OPTIONS[::2], OPTIONS[1::2], strict=True)) | {"--particles": "earlier.csv", option: value}
    arguments = [f"{name}={text}" for name, text in options.items()]
    assert words in run("ReconstructHologram", hologram, *arguments, status=status, cwd=tmp_path).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("suffix", ["png", "bmp", "jpg", "tif"])
@pytest.mark.parametrize("kept", [0, 0.7])
def test_a_truncated_file_is_an_error(tmp_path, suffix, kept):
    path = save(tmp_path / f"cut.{suffix}", picture())
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert f"Cannot read {path}" in run("ReconstructHologram", path, *OPTIONS, status=1).stderr


def test_a_bad_hologram_is_not_blamed_on_the_output(tmp_path):
    black = save(tmp_path / "black.png", np.zeros((50, 50), np.uint8))
    error = run("ReconstructHologram", black, *OPTIONS, "--stack", tmp_path / "stack.nrrd", status=1).stderr
    assert error.startswith("ReconstructHologram: The hologram has the mean 0")


def test_a_volume_is_no_hologram(tmp_path):
    nrrd.write(str(tmp_path / "volume.nrrd"), np.stack([picture().T] * 3, -1))
    assert "3 pictures" in run("ReconstructHologram", tmp_path / "volume.nrrd", *OPTIONS, status=1).stderr


def test_without_an_opencl_platform_auto_works_and_opencl_says_so(tmp_path, hologram):
    (tmp_path / "vendors").mkdir()
    environment = os.environ | {"OCL_ICD_VENDORS": str(tmp_path / "vendors")}
    run("ReconstructHologram", hologram, *OPTIONS, env=environment)
    result = run("ReconstructHologram", hologram, *OPTIONS, "--device", "opencl", env=environment, status=1)
    assert "no platform" in result.stderr


def test_the_progress_bar_is_for_terminals_only(hologram):
    assert "%" not in run("ReconstructHologram", hologram, *OPTIONS).stderr
    reader, writer = pty.openpty()
    subprocess.run(["ReconstructHologram", hologram, *OPTIONS], stdout=subprocess.DEVNULL, stderr=writer, check=True)
    assert b"#] 100%" in os.read(reader, 1 << 16)
