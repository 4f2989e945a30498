"""The Python examples, and the Python and the commands in the docs."""

import os
import shlex
import shutil
import signal
import sys
import threading
import time

import numpy as np
import pytest
from manual import PAGES, ROOT, blocks
from PIL import Image
from speckles import affine, pair
from support import HE_NE, run, save

pytest.importorskip("itk_opticalmetrology")
pd = pytest.importorskip("pandas")
distributed = pytest.importorskip("distributed")
PROGRAMS = "CorrelateSpeckle", "DetectEdges", "EqualizeHistogram", "ReconstructHologram", "SimulateHologram"


@pytest.mark.parametrize(
    ("name", "words"),
    [("particles", "diameter"), ("speckle", "strain 0.01"), ("contrast", "0 to 255"), ("stack", "3 planes")],
)
def test_an_example_draws_its_picture(name, words, tmp_path):
    assert words in run(sys.executable, ROOT / f"examples/{name}.py", tmp_path / "picture.png").stdout
    assert np.asarray(Image.open(tmp_path / "picture.png")).std() > 20


def test_the_python_in_the_docs_runs():
    names = {}
    for block in (block for page in PAGES for block in blocks(page, "python")):
        exec(block, names)
    assert names["particles"]["z"].tolist() == pytest.approx([90], abs=0.2)
    assert names["table"]["u"].dropna().to_numpy() == pytest.approx(0.06, abs=1e-4)


def test_the_commands_in_the_docs_run(data, tmp_path):
    run("SimulateHologram", tmp_path / "spray.png", *HE_NE, "--depth", "80mm:180mm", "--size", 256, "--count", 5)
    rest, loaded = pair((120, 120), affine(shift=0.3))
    pictures = {
        "rest.png": rest,
        "rest2.png": rest,
        "loaded.png": loaded,
        "cells.tif": rest,
        "moon.png": rest,
        "photo.jpg": rest,
    }
    for name, pixels in (pictures | dict.fromkeys(["specimen.png", "inside.png"], rest > 0)).items():
        save(tmp_path / name, pixels)
    (tmp_path / "frames").mkdir()
    for seed in range(3):
        run(
            "SimulateHologram",
            tmp_path / f"frames/{seed}.png",
            *HE_NE,
            "--depth",
            "80mm:180mm",
            "--size",
            256,
            "--count",
            5,
            "--seed",
            seed,
        )
    shutil.copy(data / "images/ct_head_oblique.nii.gz", tmp_path / "head.nii.gz")
    lines = [
        line.removeprefix("./dev run ") for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()
    ]
    commands = [shlex.split(line, comments=True) for line in lines if line.startswith(PROGRAMS)]
    assert {command[0] for command in commands} == set(PROGRAMS)
    for command in commands:
        run(*command, cwd=tmp_path)


def test_a_killed_worker_loses_no_frame(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    import distribute

    for frame in range(12):
        options = "--size", 384, "--count", 4, "--seed", frame
        run("SimulateHologram", tmp_path / f"h{frame}.png", *HE_NE, "--depth", "85mm:115mm", *options)
    files = distribute.pictures_in(tmp_path)
    settings = {"spacing": 0.01, "wavelength": 632.8e-6, "minimum_depth": 80, "maximum_depth": 120}
    killed = []

    def kill_a_busy_worker(client, processes):
        while not killed:
            time.sleep(0.02)
            if busy := [
                address
                for address, tasks in client.processing().items()
                if len(tasks) > 0 and client.has_what()[address]
            ]:
                os.kill(processes[busy[0]], signal.SIGKILL)
                killed.append(busy[0])

    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        cluster.get_client() as client,
    ):
        killer = threading.Thread(target=kill_a_busy_worker, args=(client, client.run(os.getpid)), daemon=True)
        killer.start()
        distribute.write_table(client, distribute.measure_hologram, files, tmp_path / "t.csv", "cpu", settings)
        assert killed
    expected = pd.concat(distribute.measure_hologram(file, "cpu", settings) for file in files)
    assert list(dict.fromkeys(expected["file"])) == [f"h{frame}.png" for frame in range(12)]
    assert (tmp_path / "t.csv").read_text() == expected.to_csv(index=False, na_rep="nan")


def test_speckle_series_spread_over_workers(tmp_path):
    folders = [tmp_path / name for name in ("left", "right")]
    for folder, sign in zip(folders, (-1, 1)):
        folder.mkdir()
        for frame in range(3):
            save(folder / f"{frame}.png", pair((80, 80), affine(shift=(-0.5 * sign * frame, 0)))[0])
    run(
        sys.executable,
        ROOT / "examples/distribute.py",
        tmp_path / "t.csv",
        "--pixel-size",
        0.1,
        "--workers",
        2,
        "speckle",
        *folders,
    )
    means = pd.read_csv(tmp_path / "t.csv").groupby(["series", "file"])["u"].mean()
    assert means.tolist() == pytest.approx([-0.05, -0.1, 0.05, 0.1], abs=1e-3)
