"""Every filter, pixel type and option in C++, at sizes that nothing was tuned to, beside a peer and a floor."""

import numpy as np
import product
import survey_peers
from filters import TYPES, Run, correlate, detect_edges, equalize
from speckles import affine, loaded_specimen, pair, rotation

CAMERA, VOLUME = (2048, 2448), (130, 200, 240)
SHAPES = [(64, 64), (1009, 1013), CAMERA, (24, 200003), (200003, 24), (7001, 7013), (61, 67, 71), VOLUME]


def _case(job, shape, dtype="u1", /, **options):
    named = ",".join(name if np.ndim(value) else f"{name}:{value}" for name, value in options.items())
    return {"job": job, "size": "x".join(map(str, shape[::-1])), "type": np.dtype(dtype).name, "options": named or "-"}


def _picture(shape, dtype):
    """Fringes, with noise in the low bits of deep pixels. 16 bits are all used."""
    pixels = product.hologram((int(np.prod(shape[:-1])), shape[-1])).reshape(shape)
    if dtype.itemsize == 1:
        return pixels.view(dtype)
    deep = pixels * np.uint16(256) + np.random.default_rng(0).integers(0, 256, shape, "u1")
    return deep.view(dtype) if dtype.itemsize == 2 else deep.astype(dtype) / 7


def _pixelwise_jobs(image):
    yield "edges", {}
    yield "equalize", {}
    yield "clahe", {}
    if image.shape == CAMERA and image.dtype.name in ("uint8", "float32"):
        for options in (
            {"operator": "prewitt"}, {"response": "component"},
            {"response": "maximum", "four": True}, {"border": "zero"}, {"threshold": "auto"},
        ):  # fmt: skip
            yield "edges", options
        if image.dtype == "u1":
            yield "edges", {"dtype": "i2", "raw": True}
        mask = (np.indices(image.shape).sum(0) % 900 < 600).astype("u1")
        yield from (("equalize", {"mask": mask}), ("clahe", {"mask": mask}), ("clahe", {"tiles": (32, 32)}))


def pixelwise(devices):
    """Images stay on the device."""
    peers = survey_peers.of(devices[0])
    for shape in SHAPES:
        for dtype in TYPES if shape in (CAMERA, VOLUME) else map(np.dtype, ("u1", "u2", "f4")):
            image = _picture(shape, dtype)
            for job, options in _pixelwise_jobs(image):
                function = detect_edges if job == "edges" else equalize
                settings = ({"tiles": (8,) * image.ndim} if job == "clahe" else {}) | options
                written = np.dtype(options.get("dtype", "f4")).itemsize if job == "edges" else 2 * dtype.itemsize
                row = _case(job, shape, dtype, **options)
                row["floor_ms"] = peers.floor_ms(image.size * (dtype.itemsize + written), 0)
                row["peer_ms"] = np.nan if options else getattr(peers, job)(image)
                for device in devices:
                    run = Run(device, on_device=device != "cpu", repeats=3 if image.size > 2e7 else 9)
                    function(run, image, **settings)
                    yield {"device": device} | row | {"ms": run.ms, "first_ms": run.first_ms}


def holograms(devices):
    """Stacks stay on the device; particles start on the host, and their peer makes only the stack."""
    peers = survey_peers.of(devices[0])
    for shape in (64, 64), (1009, 1013), CAMERA, (200, 16007), (16007, 200), (7001, 7013):
        farthest, planes = min(product.FARTHEST, 0.17 * min(shape)), 8 if min(shape) > 5000 else 24
        jobs = [("stack", {}), ("stack", {"angular": True}), ("particles", {})]
        if shape in ((1009, 1013), CAMERA):
            jobs += [("stack", {"border": b, "angular": a}) for b in ("edge", "periodic") for a in (False, True)]
        if shape == CAMERA:
            jobs += [("particles", {"dtype": dtype.str[1:]}) for dtype in TYPES[1:]]
            jobs += [("particles", {"angular": True}), ("particles", {"images": True})]
        for job, options in jobs:
            field = job == "stack" and options.get("angular", False)
            reach = min(min(shape) // 2, int(product.WAVELENGTH * farthest / 2 / product.PITCH**2))
            pixels = shape[0] * shape[1]
            row = _case(job, shape, **options) | {"planes": planes}
            row["floor_ms"] = peers.floor_ms(
                4 * pixels * planes, (5 if field else 2.5) * pixels * np.log2(pixels) * planes
            )
            row["peer_ms"] = planes * peers.plane(shape, options.get("border", "mean"), reach, field)
            for device in devices:
                time = product.time_stack if job == "stack" else product.time_particles
                repeats = 1 if pixels > 2e7 else 3
                times = time(shape, planes, device, depths=(farthest / 2, farthest), repeats=repeats, **options)
                yield {"device": device} | row | {"ms": times["ms"], "first_ms": times["first_ms"]}


def _speckle_jobs():
    camera = [np.ascontiguousarray(image[: CAMERA[0]]) for image in loaded_specimen(CAMERA[1])[:2]]
    small = loaded_specimen(521)[:2]
    yield camera, {}
    for shape in (64, 64), (80, 12007), (12007, 80), (67, 71, 73):
        yield pair(shape, affine(shift=1.3), noise=2), {}
    for dtype in TYPES[2:]:
        yield [image.astype(dtype) for image in small], {}
    for options in (
        {}, {"order": 2}, {"subset": 11}, {"subset": 101}, {"mask": np.indices((521, 521)).sum(0) % 200 < 150},
        *({"search": search, "radius": 12} for search in ("exhaustive", "cross", "genetic")),
    ):  # fmt: skip
        yield small, options
    yield pair((509, 521), affine(rotation(40), centre=255), noise=2), {"motion": "turned"}
    yield (small[0], small[1].T.copy()), {"motion": "unrelated"}


def speckle(devices):
    """From host images, at step 8. The floor is three passes of 130 operations, or in 3D 600, over each subset."""
    peers = survey_peers.of(devices[0])
    for images, options in _speckle_jobs():
        fixed, settings = images[0], {name: value for name, value in options.items() if name != "motion"}
        for device in devices:
            run = Run(device, repeats=3)
            points = len(correlate(run, *images, **settings).ok)
            operations = 3 * points * options.get("subset", 33) ** fixed.ndim * (130 if fixed.ndim == 2 else 600)
            row = {"device": device} | _case("speckle", fixed.shape, fixed.dtype, **options)
            yield row | {"floor_ms": peers.floor_ms(0, operations), "ms": run.ms, "first_ms": run.first_ms}


FAMILIES = {"pixelwise": pixelwise, "holograms": holograms, "speckle": speckle}


def sorted_by_gap(family, devices):
    """`gap` is our time over the floor, which is at least a bare call's. `ratio` is the peer's time over ours."""
    rows = [
        row | {"gap": row["ms"] / row["floor_ms"], "ratio": row.get("peer_ms", np.nan) / row["ms"]}
        for row in family(devices)
    ]
    return sorted(rows, key=lambda row: -row["gap"])
