"""Stacks and particles on CUDA against hand-written cuFFT and PyTorch, each at its own best padded size and batch."""

import numpy as np
from peers import time_peer
from product import hologram, time_particles, time_stack
from timing import CASES, contrast, kernel_terms, median_ms, padded_sizes


def on_device(size, planes, padded):
    import torch

    kernels = [torch.from_numpy(y).cuda() @ torch.from_numpy(x).cuda() for y, x in kernel_terms(size, planes, padded)]
    return torch.from_numpy(contrast(hologram(size), padded)).cuda(), torch.stack(kernels)


def time_cufft(size, planes, padded, last_plane):
    import torch

    image, kernels = on_device(size, planes, padded)
    spectrum = torch.empty(kernels.shape[1:], dtype=torch.complex64, device="cuda")
    work = torch.empty(kernels.shape, dtype=torch.complex64, device="cuda")
    out = torch.empty(planes, padded, padded, device="cuda")
    torch.cuda.synchronize()
    for batch in (1, 2, 4, 10, planes):
        ms = time_peer("CufftStack", image, kernels, spectrum, work, out, padded, planes, batch)
        assert np.abs(1 + out[-1, :size, :size].cpu().numpy() - last_plane).max() < 1e-4
        yield ms, padded, batch


def stack():
    import torch

    for border, cases in ("mean", CASES), ("periodic", [(1024, 40), (2048, 100), (4096, 40)]):
        for size, planes in cases:
            last_plane = np.empty((size, size), np.float32)
            ours = time_stack(size, planes, "cuda", last_plane, border=border, repeats=31)
            sizes = padded_sizes(size, (2, 3, 5, 7), 5) if border == "mean" else [size]
            peer, padded, batch = min(best for n in sizes for best in time_cufft(size, planes, n, last_plane))
            torch.cuda.empty_cache()
            case = {"border": border, "size": size, "planes": planes}
            yield case | ours | {"cufft_ms": peer, "padded": padded, "batch": batch, "ratio": peer / ours["ms"]}


def time_torch(size, planes, padded):
    """The stack and its minimum projection, from a padded hologram that is already on the device."""
    import torch

    image, kernels = on_device(size, planes, padded)

    def project(batch):
        spectrum, darkest = torch.fft.rfft2(image), None
        for chunk in kernels.split(batch):
            least = torch.fft.irfft2(spectrum * chunk, s=image.shape, norm="forward")[:, :size, :size].amin(0)
            darkest = least if darkest is None else torch.minimum(darkest, least)
        torch.cuda.synchronize()

    for batch in (2, 10, planes):
        yield median_ms(lambda batch=batch: project(batch), 7), padded, batch
    torch.cuda.empty_cache()


def particles():
    for size, planes in [*CASES, (1024, 0)]:
        ours = time_particles(size, planes, "cuda", repeats=31)
        sizes = padded_sizes(size, (2, 3, 5, 7), 5)
        peer, padded, batch = min(best for n in sizes for best in time_torch(size, ours["planes"], n))
        yield {"size": size} | ours | {"torch_ms": peer, "padded": padded, "batch": batch, "ratio": peer / ours["ms"]}


def memory():
    import torch
    from hologram_cpu import whole_process

    free = torch.cuda.mem_get_info()[0]
    used = time_particles(
        4096, 500, "cuda", lambda: {"device_mib": (free - torch.cuda.mem_get_info()[0]) >> 20}, repeats=3
    )
    yield whole_process("cuda") | used
