"""CorrelateSpeckle."""

import io
import re

import nrrd
import numpy as np
import pytest
from speckle_sets import paths
from speckles import affine, pair, positions, rotation
from support import run, save

STRETCH = np.array([[1.04, 0.01], [0.01, 0.98]])
MOTION = affine(rotation(30) @ STRETCH, (2, -1), 80)


def parse(text):
    return np.genfromtxt(io.StringIO(text), delimiter=",", names=True, dtype=None, encoding="ascii")


def correlate(*arguments):
    return parse(run("CorrelateSpeckle", *arguments).stdout)


def columns(table, *names):
    return np.stack([table[name] for name in names], 1)[table["status"] == "ok"]


@pytest.fixture
def images(tmp_path):
    return [save(tmp_path / name, image) for name, image in zip(("a.png", "b.tif"), pair((160, 160), MOTION))]


def test_the_table_has_a_row_for_every_point_and_frame(images):
    result = run("CorrelateSpeckle", images[0], images[1], images[0], "--step", 16)
    table = parse(result.stdout)
    assert result.stdout.startswith("frame,x,y,u,v,zncc,sigma,status,exx,eyy,exy,")
    assert list(table["frame"]) == [0] * 64 + [1] * 64 and list(table["x"][:8]) == list(range(16, 129, 16))
    first = table[:64]
    assert columns(first, "u", "v") == pytest.approx(MOTION(columns(first, "x", "y")), abs=0.05)
    assert abs(columns(table[64:], "u", "v")).max() < 1e-3
    assert "Gauge length: 97 px" in result.stderr


@pytest.mark.parametrize(
    ("name", "measure"), [("green", lambda s: (s * s - 1) / 2), ("engineering", lambda s: s - 1), ("hencky", np.log)]
)
def test_strain_ignores_rotation_and_units(images, name, measure):
    stretches, axes = np.linalg.eigh(STRETCH)
    (exx, exy), (_, eyy) = axes * measure(stretches) @ axes.T
    pixels, lengths = (correlate(*images, "--strain", name, *size) for size in [(), ("--pixel-size", "20um")])
    for table in pixels, lengths:
        found = np.nanmean(columns(table, "exx", "eyy", "exy", "e2", "e1"), 0)
        assert found == pytest.approx([exx, eyy, exy, *measure(stretches)], abs=1e-4)
    names = "x", "y", "u", "v", "sigma"
    assert columns(lengths, *names) == pytest.approx(0.02 * columns(pixels, *names), rel=0.01)
    assert (pixels["unit"] == "px").all() and (lengths["unit"] == "mm").all()


@pytest.mark.parametrize(
    ("name", "strain"),
    [("saturated_tension", (0.0202, -0.00995, 0)), ("stretch30", (0.345, -0.08595, 0)), ("rotation170", (0, 0, 0))],
)
def test_mean_strain_of_published_images(data, name, strain):
    assert np.nanmean(columns(correlate(*paths(data, name)), "exx", "eyy", "exy"), 0) == pytest.approx(strain, abs=1e-4)


def test_masked_points_have_no_values(images, tmp_path):
    table = correlate(*images, "--mask", save(tmp_path / "mask.png", positions((160, 160))[..., 0] < 81))
    outside = table[table["x"] > 80]
    assert (outside["status"] == "masked").all() and np.isnan([outside[name] for name in ("u", "sigma", "exx")]).all()
    assert np.isfinite(columns(table[table["x"] == 80], "exx")).all()


def test_a_volume_keeps_its_geometry(tmp_path):
    axes = np.array([[0, -0.5, 0], [0.5, 0, 0], [0, 0, 2]])
    header = {"space": "left-posterior-superior", "space directions": axes, "space origin": [1, 2, 3]}
    motion = affine(np.diag([1, 1, 1.01]), (1.5, -0.5, 0.25))
    files = tmp_path / "a.nrrd", tmp_path / "b.nrrd"
    for file, volume in zip(files, pair((40, 44, 48), motion)):
        nrrd.write(str(file), volume.T, header)
    run("CorrelateSpeckle", *files, "--subset", 17, "--table", tmp_path / "t.csv", "--field", tmp_path / "u.nrrd")
    table, spacing = parse((tmp_path / "t.csv").read_text()), np.array([0.5, 0.5, 2])
    pixels = columns(table, "x", "y", "z") / spacing
    assert columns(table, "u", "v", "w") / spacing == pytest.approx(motion(pixels), abs=0.03)
    assert columns(table, "exx", "ezz", "eyz").mean(0) == pytest.approx([0, 0.01005, 0], abs=5e-4)
    field, saved = nrrd.read(str(tmp_path / "u.nrrd"))
    assert saved["kinds"][0] == "vector"
    assert saved["space directions"][1:] == pytest.approx(8 * axes)
    assert saved["space origin"] == pytest.approx((1, 2, 3) + pixels[0] @ axes)
    assert field.T.reshape(-1, 3) == pytest.approx(motion(pixels) @ axes, abs=0.05)


def test_the_noise_floor_is_the_scatter_at_rest(tmp_path):
    images = [save(tmp_path / f"{i}.png", image) for i, image in enumerate(pair((200, 200), affine(), noise=3))]
    floors = dict(re.findall(r"Noise floor of (\w+): (\S+)", run("CorrelateSpeckle", *images, "--noise-floor").stdout))
    table = correlate(*images)
    assert set(floors) == {"u", "v", "exx", "eyy", "exy"}
    for name, value in floors.items():
        assert float(value) == pytest.approx(table[name].std() * (1e6 if name[0] == "e" else 1), rel=0.01)


def test_errors_name_their_cause_and_keep_the_old_table(images, tmp_path):
    small, empty = (
        save(tmp_path / "small.png", np.ones((50, 160), "u1")),
        save(tmp_path / "e.png", np.zeros((160, 160), "u1")),
    )
    table = tmp_path / "t.csv"
    table.write_text("old")
    for options, words in [
        (("--mask", empty), "mask is empty"),
        (("--mask", small), "small.png has"),
        (("--subset", 161), "larger than the image"),
        (("--subset", 32), "must be odd"),
        (("--step", 0), "step must be"),
        (("--step", 150), "No multiple of the step"),
        (("--order", 3), "order must be"),
        (("--strain-window", 4), "strain window"),
        (("--field", tmp_path / "u.png"), "no origin"),
    ]:
        assert words in run("CorrelateSpeckle", *images, *options, "--table", table, status=1).stderr
    assert (
        "small.png differs in geometry" in run("CorrelateSpeckle", images[0], small, "--table", table, status=1).stderr
    )
    assert table.read_text() == "old"
