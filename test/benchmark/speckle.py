"""Speckle correlation: from two images in memory to the field, with preparation and search."""

import numpy as np
import speckle_peers
import speckle_sets
from filters import THREADS, Run, correlate
from speckles import affine, errors, loaded_specimen, pair, rms, texture
from support import DATA
from timing import median_ms

SIDES, STEPS = (512, 2048, 5000), (1, 4, 16)


def _time(device, side, step, ndim=2, repeats=None, **options):
    fixed, moving, motion = loaded_specimen(side, ndim)
    work = (side / step) ** ndim * 100 ** (ndim - 2)
    run = Run(device, repeats=repeats or (5 if device != "cpu" or work < 1e5 else 1 if work < 1e6 else 0))
    result = correlate(run, fixed, moving, step=step, **options)
    row = {
        "device": device,
        "side": side,
        "ndim": ndim,
        "step": step,
        **options,
        "ms": run.ms,
        "first_ms": run.first_ms,
    }
    return row | {
        "points_per_s": 1e3 * len(result.ok) / run.ms,
        "ok": result.ok.mean(),
        "rms": rms(errors(result, motion)),
    }


def on_cpu():
    for side in SIDES:
        for step in STEPS:
            yield _time("cpu", side, step)
    yield _time("cpu", 1024, 4, order=2)
    yield _time("cpu", 256, 16, 3)


def beside_peers():
    for side, step, ndim, peers in [
        *[(side, step, 2, speckle_peers.IMAGES) for side, step in [(512, 4), (1024, 4), (2048, 16)]],
        (128, 8, 3, speckle_peers.VOLUMES),
    ]:
        ours = _time("cpu", side, step, ndim, repeats=3)
        yield ours
        fixed, moving, motion = loaded_specimen(side, ndim)
        for name, peer in peers.items():
            peer(*loaded_specimen(160 if ndim == 2 else 72, ndim)[:2], 16)  # loads and compiles it
            seconds, at, u = peer(fixed, moving, step)
            error = u - motion(at)
            good = abs(error).max(1) < 0.5
            rate = len(at) / seconds
            yield {
                "peer": name,
                "points_per_s": rate,
                "ok": good.mean(),
                "rms": rms(error[good]),
                "ratio": ours["points_per_s"] / rate,
            }


def on_gpu():
    for device in "cuda", "opencl":
        for side, step in [(2048, 2), *((side, step) for side in SIDES for step in STEPS)]:
            yield _time(device, side, step)
        yield _time(device, 2048, 2, order=2)
        yield _time(device, 256, 8, 3)


def _searched(side):
    return pair((side, side), affine(shift=(37, -22)), noise=2, pattern=texture(7, length=2.5))


def _searches(runs):
    """One 21 x 21 subset at a time, over the whole image."""
    for side in 250, 500, 1000:
        images = _searched(side)
        points = np.random.default_rng(side).integers(50, side - 50, (200, 2))
        for search in "exhaustive", "cross", "genetic", "auto":
            options = {"subset": 21, "search": search, "subpixel": search == "auto"}
            result = correlate(Run(runs[-1][0]), *images, points=points, **options)
            right = abs(result.u - (37, -22)).max(1) < 0.5
            row = {"side": side, "search": search, "hits": right.mean(), "wrong_ok": int((result.ok & ~right).sum())}
            times, evaluations = {}, []
            for device, threads in runs:
                timed = [Run(device, threads, repeats=3) for _ in range(10)]
                evaluations = [
                    correlate(run, *images, points=[at], **options).evaluations for run, at in zip(timed, points)
                ]
                times[f"{device}{threads if device == 'cpu' else ''}_ms"] = float(np.mean([run.ms for run in timed]))
            yield row | {"evaluations": int(np.mean(evaluations))} | times


def _exhaustive_ms(device, images, on_device=False):
    run = Run(device, on_device=on_device, repeats=31)
    result = correlate(run, *images, points=[(500, 500)], subset=21, search="exhaustive", subpixel=False)
    assert list(result.u[0]) == [37, -22]
    return run.ms


def searches_on_cpu():
    import cv2

    yield from _searches([("cpu", 1), ("cpu", THREADS)])
    fixed, moving = images = _searched(1000)

    def opencv():
        assert cv2.minMaxLoc(cv2.matchTemplate(moving, fixed[490:511, 490:511], cv2.TM_CCOEFF_NORMED))[3] == (527, 468)

    ours, theirs = _exhaustive_ms("cpu", images), median_ms(opencv, 31)
    yield {"exhaustive_ms": ours, "opencv_ms": theirs, "ratio": theirs / ours}


def searches_on_gpu():
    import torch
    from peers import time_peer

    yield from _searches([("opencl", THREADS), ("cuda", THREADS)])
    fixed, moving = images = _searched(1000)
    image, template = (
        torch.from_numpy(np.ascontiguousarray(part)).cuda() for part in (moving, fixed[490:511, 490:511])
    )
    peak = torch.zeros(2, dtype=torch.int32).cuda()
    ours, theirs = (
        _exhaustive_ms("cuda", images, on_device=True),
        time_peer("NppMatch", image, 1000, template, 21, peak),
    )
    assert peak.tolist() == [527, 468]
    yield {"exhaustive_ms": ours, "npp_ms": theirs, "ratio": theirs / ours}


def accuracy():
    run = Run("cpu")
    for name, motion in {**speckle_sets.MOTIONS, "sample14": speckle_sets.chirp(DATA)}.items():
        result = speckle_sets.measure(run, DATA, name)
        error = errors(result, motion)
        yield {
            "set": name,
            "ok": int(result.ok.sum()),
            "bias": float(abs(error.mean(0)).max()),
            "rms": max(map(rms, error.T)),
            "worst": float(abs(error).max()),
            "sigma": rms(result.sigma[result.ok]),
            "ms": run.first_ms,
        }
    for name in "sample12", "piv":
        yield {"set": name, "rms_from_peer": max(map(rms, speckle_sets.from_peer(run, DATA, name).T))}
    for order in 1, 2:
        yield {"set": "star2", "order": order, "period": float(speckle_sets.star_resolution(run, DATA, order))}
