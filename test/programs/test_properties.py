"""Seeded random sizes, regions and settings: one result on any threads and back ends. Edges and equalisation have
theirs beside their oracles."""

import os

import nrrd
import numpy as np
import pytest
from filters import Run, correlate
from oracles import hologram as reference
from speckles import affine, pair, rotation
from support import HE_NE, measure, random_shape, run, save


def check_stack(folder, device, rng, shape, **environment):
    pixels, pitch = rng.integers(1, 256, shape, "u1"), rng.uniform(0.004, 0.012, 2).round(4)
    border, angular = rng.choice(["mean", "edge", "periodic"]), rng.random() < 0.4
    depths = np.linspace(rng.integers(1, 20), rng.integers(21, 90), rng.integers(2, 7))
    stacks = []
    for threads in 1, 3:
        run(
            "ReconstructHologram", save(folder / "h.png", pixels), "--stack", folder / "s.nrrd",
            "--wavelength", "532nm", "--pixel-size", f"{pitch[1]}mmx{pitch[0]}mm", "--border", border,
            "--depth", f"{depths[0]}mm:{depths[-1]}mm", "--planes", len(depths), "--device", device,
            "--method", "angular-spectrum" if angular else "wavelet", "--threads", threads,
            env=os.environ | environment,
        )  # fmt: skip
        stacks.append(nrrd.read(str(folder / "s.nrrd"), index_order="C")[0])
    if angular:
        expected = np.abs(reference.reconstruct_angular_spectrum(pixels, tuple(pitch), 532e-6, depths, border))
    else:
        expected = reference.reconstruct_wavelet(pixels, tuple(pitch), 532e-6, depths, border=border)
    assert np.array_equal(*stacks) and np.abs(stacks[0] - expected).max() < 1e-4


@pytest.mark.parametrize("seed", range(10))
def test_any_stack_equals_the_definition(tmp_path, device, seed):
    rng = np.random.default_rng(seed)
    check_stack(tmp_path, device, rng, random_shape(rng, 2))


@pytest.mark.parametrize("shape", [(12, 4900), (9001, 11)])
def test_long_lines_with_the_local_memory_of_a_gpu(tmp_path, device, shape):
    check_stack(tmp_path, device, np.random.default_rng(shape), shape, POCL_CPU_LOCAL_MEM_SIZE="49152")


@pytest.mark.parametrize("seed", range(3))
def test_particles_are_the_same_on_any_threads_and_close_to_the_cpus(tmp_path, device, seed):
    rng, path = np.random.default_rng(seed), tmp_path / "h.png"
    size = "x".join(map(str, rng.integers(200, 400, 2)))
    run("SimulateHologram", path, *HE_NE, "--depth", "33mm:47mm", "--size", size, "--count", 6, "--seed", seed)
    options = *HE_NE, "--depth", "30mm:50mm"
    one, three = (measure(path, *options, "--threads", threads, device=device) for threads in (1, 3))
    on_cpu = measure(path, *options)
    assert one.tobytes() == three.tobytes() and len(one) == len(on_cpu) > 0
    for name, tolerance in ("x_um", 0.1), ("y_um", 0.1), ("z_um", 10), ("diameter_um", 0.1):
        assert np.sort(one[name]) == pytest.approx(np.sort(on_cpu[name]), abs=tolerance)


@pytest.mark.parametrize("seed", range(8))
def test_any_speckle_field_is_right_and_the_same_on_any_threads(device, seed):
    rng = np.random.default_rng(seed)
    shape, shift = tuple(rng.integers(90, 260, 2)), rng.uniform(-9, 9, 2)
    matrix = rotation(rng.uniform(-8, 8)) @ (np.eye(2) + rng.uniform(-0.03, 0.03, (2, 2)))
    motion = affine(matrix, shift=shift, centre=100)
    images = [image.astype(("u1", "u2", "f4")[seed % 3]) for image in pair(shape, motion, noise=1)]
    index = (*rng.integers(-50, 50, 2), 0)
    options = {"subset": 2 * rng.integers(10, 20) + 1, "step": rng.integers(3, 14), "order": 1 + seed % 2}
    one, three = (correlate(Run(device, threads), *images, index=index, **options) for threads in (1, 3))
    assert np.array_equal(one.u, three.u, equal_nan=True) and np.array_equal(one.status, three.status)
    assert set(one.status) <= {"ok", "out_of_view"} and one.ok.mean() > 0.4
    assert np.abs(one.u - motion(one.at - index[1::-1]))[one.ok].max() < 0.05
