"""Edges and equalisation beside OpenCV, scikit-image, NPP, CUB, PyTorch and plain copies."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from filters import THREADS, Run, detect_edges, equalize
from peers import time_peer
from PIL import Image
from support import DATA, missing_device
from timing import median_ms

SHAPES = [(512, 512), (1201, 1921), (3600, 4800), (7000, 7000), (256, 256, 256)]


def images():
    """Bytes of each shape: a photograph, mirrored to fill it, then noise, then a constant."""
    for shape in SHAPES:
        rows = int(np.prod(shape[:-1]))
        pixels = {
            "random": np.random.default_rng(0).integers(0, 256, shape, "u1"),
            "constant": np.full(shape, 77, "u1"),
        }
        if DATA.is_dir():
            photograph = np.asarray(Image.open(DATA / "images/rgb_rocket.jpg").convert("L"))
            pixels = {"real": np.pad(photograph, [(0, rows), (0, shape[-1])], "symmetric")[:rows, : shape[-1]]} | pixels
        for name, image in pixels.items():
            yield {"size": "x".join(map(str, shape[::-1])), "pixels": name}, np.ascontiguousarray(image).reshape(shape)


def timed(function, device, image, *arguments, on_device=True, threads=THREADS, **settings):
    run = Run(device, threads, on_device, repeats=9 if device == "cpu" and image.size > 5e6 else 51)
    result = function(run, image, *arguments, **settings)
    return run.ms, result[0] if function is detect_edges else result


def time_memcpy(size):
    """A copy that reads and writes `size` bytes in all, on the same threads."""
    source, target = (np.array_split(np.ones(size // 2, "u1"), THREADS) for _ in range(2))
    with ThreadPoolExecutor(THREADS) as pool:
        return median_ms(lambda: list(pool.map(np.copyto, target, source)), 9)


def opencv_scharr(image, x, y, out):
    import cv2

    cv2.Scharr(image, cv2.CV_32F, 1, 0, x, borderType=cv2.BORDER_REPLICATE)
    cv2.Scharr(image, cv2.CV_32F, 0, 1, y, borderType=cv2.BORDER_REPLICATE)
    cv2.magnitude(x, y, out)


def on_cpu():
    """OpenCV writes into arrays that it is given. It has no 3D filters, so there the peer is scikit-image."""
    import cv2
    from skimage import exposure, filters

    cv2.setNumThreads(THREADS)
    for case, image in images():
        flat, out = image.reshape(-1, image.shape[-1]), np.empty_like(image)
        arrays = [np.empty(image.shape, "f4") for _ in range(3)]
        jobs = {
            "scharr": (timed(detect_edges, "cpu", image, raw=True, on_device=False), opencv_scharr, (image, *arrays)),
            "equalize": (
                timed(equalize, "cpu", image, on_device=False),
                cv2.equalizeHist,
                (flat, out.reshape(flat.shape)),
            ),
            "clahe": (
                timed(equalize, "cpu", image, tiles=[8] * image.ndim, on_device=False),
                cv2.createCLAHE(2, (8, 8)).apply,
                (image, out),
            ),
        }
        for job, ((ms, result), peer, arguments) in jobs.items():
            if image.ndim == 3 and job != "equalize":
                peer_ms = median_ms(
                    lambda f=filters.scharr if job == "scharr" else exposure.equalize_adapthist, a=image: f(a), 1
                )
            else:
                peer_ms = median_ms(lambda f=peer, a=arguments: f(*a), 9)
                assert np.allclose(result.ravel(), arguments[-1].ravel(), rtol=1e-5)
            row = {"job": job} | case | {"ms": ms, "peer_ms": peer_ms, "ratio": peer_ms / ms}
            yield row | (
                {"of_memcpy": time_memcpy(5 * image.size) / ms} if job == "scharr" and image.size > 1e7 else {}
            )


def torch_scharr_3d(volume):
    import torch

    smooth, step = torch.tensor([3.0, 10, 3]), torch.tensor([-1.0, 0, 1])
    factors = [[step if axis == other else smooth for other in range(3)] for axis in range(3)]
    weights = torch.stack([torch.einsum("i,j,k->ijk", *three) for three in factors])[:, None].cuda()

    def run():
        torch.nn.functional.conv3d(volume.float()[None, None], weights, padding=1)[0].norm(dim=0)
        torch.cuda.synchronize()

    return median_ms(run, 5)


def gpu_jobs(image):
    """For each job: our call, the bytes that it must move for each pixel, and the peer's time and result."""
    import torch

    source = torch.from_numpy(image).cuda()
    for job, peer, pixels, output, operator in [
        ("scharr_u8_s16", "NppScharr", image, "i2", "scharr"),
        ("prewitt_u8_s16", "NppPrewitt", image, "i2", "prewitt"),
        ("scharr_u8_f32", None, image, "f4", "scharr"),
        ("scharr_f32_f32", "NppScharrFloat", image.astype("f4"), "f4", "scharr"),
    ]:
        out = torch.from_numpy(np.empty(image.shape, output)).cuda()
        if image.ndim == 3:
            peer_ms = torch_scharr_3d(source)
        else:
            peer_ms = time_peer(peer, torch.from_numpy(pixels).cuda(), out, *image.shape[::-1]) if peer else np.nan
        expected = out.cpu().numpy() if peer and image.ndim == 2 else None
        yield (
            job,
            (detect_edges, pixels, output, operator),
            {"raw": True},
            pixels.itemsize + out.element_size(),
            peer_ms,
            expected,
        )
    scratch = torch.empty(1 << 24, dtype=torch.uint8, device="cuda")
    peer_ms = time_peer("CubEqualize", source, torch.empty_like(source), scratch, len(scratch), image.size)
    yield "equalize", (equalize, image), {}, 3, peer_ms, None
    yield "clahe", (equalize, image), {"tiles": [8] * image.ndim}, 3, np.nan, None


def time_plain(job, image):
    import torch

    if job == "equalize":
        return time_peer(
            "PlainEqualize", torch.from_numpy(image), torch.empty(image.size, dtype=torch.uint8), image.size
        )
    if job == "clahe" or image.ndim == 3:
        return np.nan
    return time_peer("PlainScharr", torch.from_numpy(image), torch.zeros(image.size), *image.shape[::-1])


def on_gpu():
    """On the device. `of_copy` is our rate as a share of a copy's, and `opencl` OpenCL's speed as a share of CUDA's."""
    import torch

    opencl = not missing_device("opencl")
    spare = torch.randint(0, 256, (2, 1 << 28), dtype=torch.uint8, device="cuda")
    for case, image in images():
        for job, (function, *arguments), settings, moved, peer_ms, expected in gpu_jobs(image):
            ms, result = timed(function, "cuda", *arguments, **settings)
            assert expected is None or np.abs(result - expected).max() <= 1  # NPP does not round to the nearest
            row = {"job": job} | case | {"ms": ms, "peer_ms": peer_ms, "ratio": peer_ms / ms}
            row["of_copy"] = time_peer("Copy", spare[0], spare[1], moved * image.size // 2) / ms
            if opencl:
                row["opencl"] = ms / timed(function, "opencl", *arguments, **settings)[0]
            if case["pixels"] == "real":
                row["openmp_ms"] = timed(function, "cpu", *arguments, **settings)[0]
                row["plain_ms"] = time_plain(job, image)
            yield row


def through_the_bus():
    """Plain images in and out, from the second call, beside a pinned upload and download of the same bytes."""
    import torch

    for case, image in images():
        for job, function, output in ("scharr_u8_f32", detect_edges, 4), ("equalize", equalize, 1):
            if case["pixels"] == "random":
                pinned = torch.empty(output * image.size, dtype=torch.uint8, pin_memory=True)
                there = torch.empty_like(pinned, device="cuda")
                bus = time_peer("Copy", pinned, there, image.size) + time_peer("Copy", there, pinned, len(pinned))
                times = {
                    f"{device}_ms": timed(function, device, image, on_device=False)[0]
                    for device in ("cuda", "opencl", "cpu")
                }
                yield {"job": job, "size": case["size"], "pinned_ms": bus, "of_pinned": bus / times["cuda_ms"]} | times
