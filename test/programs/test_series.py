"""Series of frames through the programs: their order, bad frames, several devices and resuming."""

import csv
import shutil
import subprocess
import time

import numpy as np
import pytest
import tifffile
from PIL import Image
from speckles import affine, pair, positions, record, texture
from support import HE_NE, read_table, run, save

OPTICS = *HE_NE, "--depth", "80mm:110mm"
NAMES = [f"h{number}.png" for number in (1, 2, 3, 10, 11)]


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def holograms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("全息 图")
    for seed, name in enumerate(NAMES):
        run(
            "SimulateHologram",
            folder / name,
            *HE_NE,
            "--depth",
            "83mm:107mm",
            "--size",
            256,
            "--count",
            5,
            "--seed",
            seed,
        )
    (folder / "notes.txt").write_text("no image")
    (folder / "._h1.png").write_text("what a Mac leaves behind")
    return folder


def test_files_a_folder_and_pages_are_one_series(holograms, tmp_path, device):
    expected = run("ReconstructHologram", *(holograms / name for name in NAMES), *OPTICS, "--device", device).stdout
    assert set(read_table(expected)["frame"]) == set(range(5))
    pages = np.stack([np.asarray(Image.open(holograms / name), "u2") for name in NAMES])
    tifffile.imwrite(tmp_path / "a.TIF", pages, photometric="minisblack", byteorder=">")
    tifffile.imwrite(
        tmp_path / "b.tiff", pages, photometric="minisblack", tile=(48, 80), compression="zlib", bigtiff=True
    )
    tifffile.imwrite(tmp_path / "c.tif", np.stack([pages] * 3, -1), photometric="rgb")
    for source in holograms, tmp_path / "a.TIF", tmp_path / "b.tiff", tmp_path / "c.tif":
        assert run("ReconstructHologram", source, *OPTICS, "--device", device).stdout == expected


def test_a_bad_frame_is_skipped_and_differs_from_an_empty_one(holograms, tmp_path, device):
    folder = shutil.copytree(holograms, tmp_path / "frames")
    (folder / "h1.png").write_bytes((folder / "h1.png").read_bytes()[:500])
    save(folder / 'h4, "empty".png', np.full((256, 256), 99, "u1"))
    save(folder / "h5.png", np.full((99, 256), 99, "u1"))
    save(folder / "h6.png", np.zeros((256, 256), "u1"))
    options = "--particles", tmp_path / "p.csv", "--frame-interval", "250us", "--device", device
    errors = run("ReconstructHologram", folder, *OPTICS, *options, status=1).stderr
    assert all(words in errors for words in ("h1.png", "h5.png", "h6.png", "Skipped 3 of 8"))
    summary = rows(tmp_path / "p.frames.csv")
    assert [row["outcome"][0] for row in summary] == list("sdddssdd")
    assert (
        summary[3]["file"].endswith('h4, "empty".png')
        and summary[3]["particles"] == "0"
        and summary[4]["particles"] == ""
    )
    assert float(summary[7]["time_s"]) == pytest.approx(0.00175) and summary[7]["modified"].endswith("Z")
    assert {row["frame"] for row in rows(tmp_path / "p.csv")} == set("1267")
    assert "depth = 80mm:110mm" in (tmp_path / "p.settings.txt").read_text()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["frames", "p.csv", "p.frames.csv", "p.settings.txt"]


def test_no_output_replaces_an_input_and_no_failure_an_output(holograms, tmp_path):
    assert (
        "also an input"
        in run("ReconstructHologram", holograms, *OPTICS, "--report", holograms / "h2.png", status=2).stderr
    )
    (tmp_path / "p.csv").write_text("finished")
    black = [save(tmp_path / f"{name}.png", np.zeros((256, 256), "u1")) for name in "ab"]
    assert (
        "Every frame" in run("ReconstructHologram", *black, *OPTICS, "--particles", tmp_path / "p.csv", status=1).stderr
    )
    assert (tmp_path / "p.csv").read_text() == "finished" and len(list(tmp_path.iterdir())) == 3


@pytest.fixture(scope="module")
def fading(tmp_path_factory):
    """A masked speckle series that renews its reference again and again."""
    folder, at = tmp_path_factory.mktemp("speckle"), positions((100, 110))
    layers = texture(1, extent=128), texture(2, extent=128)
    for frame in range(120):
        paint = sum(
            weight * (layer(at - 0.05 * frame) - 127)
            for weight, layer in zip((np.cos(frame / 9), np.sin(frame / 9)), layers)
        )
        save(folder / f"{frame}.png", record(127 + 0.7 * paint, seed=frame))
    (folder / "7.png").write_text("damaged")
    return folder, "--mask", save(tmp_path_factory.mktemp("mask") / "mask.png", at[..., 0] < 80)


def test_two_devices_give_what_one_does(holograms, fading, tmp_path, device):
    if device == "cpu":
        pytest.skip("the CPU is one device")
    speckle = [fading[0] / f"{frame}.png" for frame in (0, 2, 4, 6, 8, 10)]
    outputs = []
    for devices in "0", "0,0", "0,0,0":
        choice = "--device", device, "--devices", devices
        run(
            "ReconstructHologram", holograms / "h1.png", *OPTICS, "--planes", 7, "--stack", tmp_path / "s.nrrd", *choice
        )
        results = [run("ReconstructHologram", source, *OPTICS, *choice) for source in (holograms, holograms / "h2.png")]
        results.append(run("CorrelateSpeckle", *speckle, *fading[1:], *choice))
        outputs.append([(result.stdout, result.stderr) for result in results] + [(tmp_path / "s.nrrd").read_bytes()])
    assert "Renewals" in outputs[0][2][1]
    assert outputs[0] == outputs[1] == outputs[2]


def kill_after_a_checkpoint(command, folder):
    checkpoint = folder / ".draft-t.csv/.state/checkpoint"
    before = checkpoint.exists() and checkpoint.stat().st_mtime_ns
    with subprocess.Popen([str(word) for word in command], cwd=folder, stderr=subprocess.DEVNULL) as process:
        while not checkpoint.exists() or checkpoint.stat().st_mtime_ns == before:
            assert process.poll() is None, "it ended before it could be killed"
            time.sleep(0.005)
        time.sleep(0.03)
        process.kill()
    return checkpoint


@pytest.mark.parametrize("program", ["ReconstructHologram", "CorrelateSpeckle"])
def test_resuming_gives_the_files_of_an_unbroken_run(program, holograms, fading, tmp_path, device):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    whole.mkdir(), broken.mkdir()
    repeats, seconds = 1, 0
    while seconds < 3:  # long enough for two checkpoints, on any machine
        repeats = int(repeats * min(4 / seconds, 8)) + 1 if seconds else 1
        if program == "CorrelateSpeckle":
            inputs = fading[0] / "0.png", *[fading[0]] * repeats, *fading[1:], "--step", 6, "--table", "t.csv"
        else:
            outputs = "--particles", "t.csv", "--tracks", "k.csv", "--frame-interval", "1ms"
            inputs = *[holograms] * 10 * repeats, *OPTICS, *outputs
        command, start = (program, *inputs, "--report", "r.html", "--device", device), time.monotonic()
        expected = run(*command, cwd=whole, status=None)
        seconds = time.monotonic() - start
        assert (whole / "t.csv").exists(), expected.stderr

    (broken / "t.csv").write_text("finished")
    kill_after_a_checkpoint(command, broken)
    checkpoint = kill_after_a_checkpoint((*command, "--resume"), broken)
    assert (broken / "t.csv").read_text() == "finished"
    changed = "--seed" if program == "CorrelateSpeckle" else "--planes"
    assert "settings have changed" in run(*command, "--resume", changed, 9, cwd=broken, status=1).stderr
    saved = checkpoint.read_bytes()
    for damaged, words in (saved.replace(b"checkpoint 1", b"checkpoint 2"), "format version"), (saved[:-1], "damaged"):
        checkpoint.write_bytes(damaged)
        assert words in run(*command, "--resume", cwd=broken, status=1).stderr
    checkpoint.write_bytes(saved)

    resumed = run(*command, "--resume", cwd=broken, status=expected.returncode)
    assert resumed.stderr.splitlines()[-2:] == expected.stderr.splitlines()[-2:]
    assert {path.name: path.read_bytes() for path in broken.iterdir()} == {
        path.name: path.read_bytes() for path in whole.iterdir()
    }


@pytest.fixture
def speckle(tmp_path):
    return [save(tmp_path / name, image) for name, image in zip(("a.png", "b.png"), pair((80, 90), affine(shift=1.25)))]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffX,Y\r\n30.5,40\r\n50,41.25\r\n",
        'name;y;x;\n"a;b";40;30,5;\nc;41,25;50;\n;;;\n',
        "30.5\t40\r50\t41.25",
        '"x","y"\n"30,5", 40\n\n5e1,"41,25"\n',
    ],
)
def test_point_lists_as_spreadsheets_save_them(text, speckle, tmp_path):
    (tmp_path / "p.csv").write_bytes(text.encode())
    table = list(csv.DictReader(run("CorrelateSpeckle", *speckle, "--points", tmp_path / "p.csv").stdout.splitlines()))
    assert [(row["x"], row["y"], row["status"], row["exx"]) for row in table] == [
        ("30.5", "40", "ok", "nan"),
        ("50", "41.25", "ok", "nan"),
    ]


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (b"x,y\n30,5,40,5\n", "line 2: it has 4 cells"),
        (b"x;y\n1.024;40\n", "group thousands"),
        (b"x,y\n30,#N/A\n", 'y is "#N/A"'),
        (b"a,b\n1,2\n", "the name x"),
        (b"x,y\n", "it has none"),
        ("x\ty\n30\t40\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_doubtful_point_list_is_refused(contents, words, speckle, tmp_path):
    (tmp_path / "p.csv").write_bytes(contents)
    assert words in run("CorrelateSpeckle", *speckle, "--points", tmp_path / "p.csv", status=1).stderr
