"""Damaged files, absurd sizes, a full disk, and text or saved state with random faults."""

import csv
import os
import shutil
import tarfile
from pathlib import Path

import nrrd
import numpy as np
import pytest
from damaged_files import PIXELS, SUFFIXES, contents
from speckles import affine, pair
from support import HE_NE, read_table, run, save

# AddressSanitizer reserves terabytes of addresses, so it cannot start under the cap.
CAPPED = () if "ASAN_OPTIONS" in os.environ else ("prlimit", f"--as={1 << 30}")


def refusal(*command, **options):
    result = run(*CAPPED, *command, "--device", "cpu", status=None, errors="replace", timeout=60, **options)
    assert result.returncode in (1, 2), result.stderr
    return result.stderr


def mutants(data, rng, count, alphabet=bytes(range(1, 256))):
    """Each with one to three bytes replaced, inserted or dropped."""
    for _ in range(count):
        mutant = bytearray(data)
        for _ in range(rng.integers(1, 4)):
            at = rng.integers(len(mutant))
            mutant[at : at + rng.integers(2)] = bytes([rng.choice(list(alphabet))])[: rng.integers(4)]
        yield bytes(mutant)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_that_holds_less_than_its_header_claims_is_refused(tmp_path, suffix):
    path, out, whole = tmp_path / f"a.{suffix}", tmp_path / "out.nrrd", contents(suffix)
    path.write_bytes(whole)
    run("EqualizeHistogram", path, out)
    assert nrrd.read(str(out))[0].squeeze().shape[-2:] == PIXELS.T.shape
    before = out.read_bytes()
    claims = (160, 400), (20000, 20000), (900000, 900000), (2**31 - 1, 2**31 - 1), (2**32 - 1, 2**32 - 1)
    for damaged in whole[: len(whole) * 7 // 10], whole[:-30], *(contents(suffix, *size) for size in claims):
        path.write_bytes(damaged)
        assert f"Cannot read {path}" in refusal("EqualizeHistogram", path, out)
    assert out.read_bytes() == before and len(list(tmp_path.iterdir())) == 2


def test_a_compressed_nifti_file_is_not_taken_for_its_neighbour(tmp_path):
    (tmp_path / "a.nii.gz").write_bytes(contents("nii.gz"))
    (tmp_path / "a.nii").write_bytes(contents("nii"))
    run("DetectEdges", tmp_path / "a.nii.gz", tmp_path / "out.nrrd")
    (tmp_path / "a.nii").write_bytes(contents("nii")[:-1] + b"\0")
    assert "a.nii, which" in refusal("DetectEdges", tmp_path / "a.nii.gz", tmp_path / "out.nrrd")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (("ReconstructHologram", "a.png", *HE_NE, "--depth", "5mm:9mm", "--planes", 100001), "100000"),
        (("ReconstructHologram", "wide.png", *HE_NE, "--depth", "5mm:9mm"), "32768"),
        (("EqualizeHistogram", "a.png", "b.png", "--tiles", "9999x9999"), "2^28"),
        (("CorrelateSpeckle", "a.png", "a.png", "--subset", 99999), "subset"),
    ],
)
def test_limits_are_stated(tmp_path, command, words):
    save(tmp_path / "a.png", PIXELS)
    save(tmp_path / "wide.png", np.resize(PIXELS, (8, 32769)))
    assert words in refusal(*command, cwd=tmp_path)


@pytest.mark.parametrize("option", [("--size", 99999), ("--count", 10**9)])
def test_an_absurd_simulation_is_refused(tmp_path, option):
    command = "SimulateHologram", tmp_path / "h.png", *HE_NE, "--depth", "5mm:9mm", *option
    result = run(*CAPPED, *command, status=None, timeout=60)
    assert result.returncode in (1, 2) and str(option[1]) in result.stderr


@pytest.mark.parametrize("name", ["out.nrrd", "out.png", "out.tif", "out.mha", "out.nii", "out.nii.gz", "out.csv"])
def test_a_full_disk_is_an_error_and_keeps_the_earlier_output(tmp_path, name):
    if not shutil.which("unshare") or run("unshare", "-rm", "mount", "-t", "tmpfs", "x", tmp_path, status=None).stderr:
        pytest.skip("this user may not mount a small disk")
    images = [save(tmp_path / f"{i}.png", image) for i, image in enumerate(pair((400, 400), affine(shift=1.25)))]
    disk = tmp_path / "disk"
    disk.mkdir()
    job = ("CorrelateSpeckle", *images, "--table") if name == "out.csv" else ("DetectEdges", images[0])
    script = 'mount -t tmpfs -o size=40k x "$PWD"; cd "$PWD"; echo earlier >"$0"; "$@" "$0"; echo $?; cat "$0"; ls -A'
    result = run("unshare", "-rm", "sh", "-c", script, name, *job, cwd=disk, env=os.environ | {"LC_ALL": "C"})
    assert result.stdout.split() == ["1", "earlier", name]
    assert "No space left" in result.stderr


def test_a_garbled_length_or_range_is_used_or_refused(tmp_path):
    hologram, rng = save(tmp_path / "h.png", PIXELS[:32, :32]), np.random.default_rng(0)
    plain = {"--wavelength": "632.8nm", "--pixel-size": "10umx9um", "--depth": "3mm:0.4cm"}
    extremes = "", "1e308m", "1e-320nm", "nanmm", "-0mm", "1mm:", ":", "1mm:2mm:3mm", "1,5mm", "x", "1mm:1e30mm"
    for flag, text in plain.items():
        for garbled in *map(os.fsdecode, mutants(text.encode(), rng, 25, b"0199e-+.,:x nmu\xb5")), *extremes:
            options = [f"{name}={value}" for name, value in (plain | {flag: garbled}).items()]
            result = run("ReconstructHologram", hologram, *options, status=None, errors="replace", timeout=60)
            assert result.returncode in (0, 1, 2), (options, result.stderr)
            assert result.stdout.startswith("frame,") if result.returncode == 0 else len(result.stderr) > 30, options


def test_a_garbled_point_list_gives_its_points_or_is_refused(tmp_path):
    images = [save(tmp_path / f"{i}.png", image) for i, image in enumerate(pair((64, 64), affine(shift=1.25)))]
    path, rng, accepted = tmp_path / "p.csv", np.random.default_rng(0), 0
    found = b"x,y\n1e300,-1e19\n", b"x,y\n3e9,32\n", b'x,y\n"30,31\n32,33\n'
    for text in *mutants(b'x,y\r\n30.5,31\r\n"32",33.25\n', rng, 80, b'0199e-.,;"\t\r\n xy\xff'), *found:
        path.write_bytes(text)
        result = run("CorrelateSpeckle", *images, "--points", path, status=None, errors="replace", timeout=60)
        assert result.returncode == 0 or (result.returncode == 1 and "point" in result.stderr), (text, result.stderr)
        if result.returncode == 0:
            accepted += 1
            rows = csv.DictReader(text.decode("latin1").splitlines(), skipinitialspace=True)
            rows = [{name.strip(): cell for name, cell in row.items() if name} for row in rows]
            expected = [float(row["x"].replace(",", ".")) for row in rows if (row["x"] or "").strip()]
            assert read_table(result.stdout)["x"] == pytest.approx(expected, rel=1e-6), text
    assert accepted >= 10


@pytest.fixture(params=["holograms", "speckle"])
def interrupted(request, tmp_path):
    """A run of format version 1 that was killed after a checkpoint: its folder, and the command that it ran."""
    with tarfile.open(Path(__file__).parents[1] / f"stored/interrupted-{request.param}-1.tar.xz") as archive:
        archive.extractall(tmp_path / "stored", filter="data")
    return tmp_path / "stored", (tmp_path / "stored/command.txt").read_text().split()


def test_a_stored_checkpoint_of_version_1_goes_on(interrupted, tmp_path):
    folder, command = interrupted
    fresh = shutil.copytree(folder, tmp_path / "fresh")
    begun = (folder / ".draft-t.csv/t.csv").read_text().splitlines()[1]
    marked = "9" + begun[1:]
    run(*command, cwd=fresh)
    # The mark survives only if the frames before the checkpoint are not done again.
    draft = folder / ".draft-t.csv/t.csv"
    draft.write_text(draft.read_text().replace(begun, marked, 1))
    run(*command, "--resume", cwd=folder)
    header, first, *rest = (folder / "t.csv").read_text().splitlines(keepends=True)
    assert first.strip() == marked
    resumed, expected = read_table("".join([header, *rest])), read_table((fresh / "t.csv").read_text())[1:]
    for name in expected.dtype.names:
        wanted = expected[name].tolist()
        if expected[name].dtype.kind == "f":
            wanted = pytest.approx(wanted, rel=1e-3, abs=1e-2, nan_ok=True)
        assert resumed[name].tolist() == wanted


def test_a_garbled_checkpoint_or_journal_is_refused(interrupted):
    (folder, command), rng = interrupted, np.random.default_rng(0)
    for path in (folder / ".draft-t.csv/.state" / name for name in ("checkpoint", "journal")):
        saved = path.read_bytes()
        # The journal's start is from before the checkpoint.
        for start in {*mutants(saved[:120], rng, 30), b"\1" + saved[1:120]} - {saved[:120]}:
            path.write_bytes(start + saved[120:])
            assert "Cannot resume" in run(*command, "--resume", cwd=folder, status=1).stderr
        path.write_bytes(saved)
    run(*command, "--resume", cwd=folder)
