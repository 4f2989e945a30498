"""The survey's peers, each timed in ms or NaN, and the machine's limits. Other suites compare the results."""

import functools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from filters import THREADS
from scipy import fft
from timing import median_ms


class Peers:
    def floor_ms(self, moved, operations):
        return max(self.least_ms, moved / self.bytes_per_ms, operations / self.operations_per_ms)

    def plane(self, shape, border, reach, field):
        """Filters a spectrum that is at hand, inverts it and crops it."""
        if border != "periodic":
            padding = reach * (1 if border == "mean" else 2)
            return self.invert(
                shape, tuple(2 * n if field else fft.next_fast_len(n + padding, True) for n in shape), field
            )
        return self.invert(shape, shape, field)


class OnCpu(Peers):
    """OpenCV where it takes the image, otherwise scikit-image; and SciPy."""

    least_ms = 0.005

    def __init__(self):
        import cv2

        cv2.setNumThreads(THREADS)
        source, target = (np.array_split(np.ones(1 << 28, "u1"), THREADS) for _ in range(2))
        with ThreadPoolExecutor(THREADS) as pool:
            self.bytes_per_ms = 2**29 / median_ms(lambda: list(pool.map(np.copyto, target, source)), 5)
        matrix = np.random.default_rng(0).random((2048, 2048), "f4")
        self.operations_per_ms = 2 * 2048**3 / median_ms(lambda: matrix @ matrix, 3)

    @staticmethod
    def _time(function, image, slow=False):
        return np.nan if slow and image.size > 2e6 else median_ms(lambda: function(image), 1 if image.size > 2e6 else 7)

    def edges(self, image):
        import cv2
        from skimage import filters

        if image.ndim == 3 or image.dtype == "i1":
            return self._time(filters.scharr, image, slow=True)
        depth, dtype = (cv2.CV_64F, "f8") if image.dtype == "f8" else (cv2.CV_32F, "f4")
        x, y, out = (np.empty(image.shape, dtype) for _ in range(3))
        return self._time(
            lambda a: cv2.magnitude(cv2.Scharr(a, depth, 1, 0, x), cv2.Scharr(a, depth, 0, 1, y), out), image
        )

    def equalize(self, image):
        import cv2
        from skimage import exposure

        if image.dtype != "u1":
            return self._time(exposure.equalize_hist, image, slow=True)
        rows = image.reshape(-1, image.shape[-1])
        return self._time(functools.partial(cv2.equalizeHist, dst=np.empty_like(rows)), rows)

    def clahe(self, image):
        import cv2
        from skimage import exposure

        if image.ndim == 2 and image.dtype in ("u1", "u2"):
            return self._time(functools.partial(cv2.createCLAHE(2, (8, 8)).apply, dst=np.empty_like(image)), image)
        return self._time(exposure.equalize_adapthist, image / image.max() if image.dtype.kind == "f" else image, True)

    @functools.cache  # noqa: B019 (there is one instance)
    def invert(self, shape, padded, field):
        spectrum = np.ones((padded[0], padded[1] if field else padded[1] // 2 + 1), "c8")
        kernel, out = np.ones(spectrum.shape, "c8" if field else "f4"), np.empty(shape, "f4")
        options = {"overwrite_x": True, "workers": THREADS}

        def run():
            columns = fft.ifft(spectrum * kernel, axis=0, **options)[: shape[0]]
            rows = (fft.ifft if field else fft.irfft)(columns, padded[1], **options)[:, : shape[1]]
            return np.abs(rows, out=out) if field else np.add(rows, 1, out=out)

        return median_ms(run, 1 if out.size > 2e6 else 7)


class OnGpu(Peers):
    """PyTorch, which has no CLAHE."""

    least_ms = 0.008

    def __init__(self):
        import torch

        self.torch = torch
        block, matrix = torch.rand(2, 1 << 27, device="cuda"), torch.rand(8192, 8192, device="cuda")
        self.bytes_per_ms = 2**30 / self._time(lambda: block[0].copy_(block[1]))
        self.operations_per_ms = 2 * 8192**3 / self._time(lambda: matrix @ matrix)

    def _time(self, function):
        return median_ms(lambda: (function(), self.torch.cuda.synchronize()), 5)

    def edges(self, image):
        torch, factors = self.torch, np.array([[3.0, 10, 3], [-1, 0, 1]], "f4")
        axes = range(image.ndim)
        weights = [functools.reduce(np.multiply.outer, [factors[int(a == b)] for b in axes]) for a in axes]
        weights, source = torch.from_numpy(np.stack(weights)[:, None]).cuda(), torch.from_numpy(image).cuda()
        convolve = torch.conv2d if image.ndim == 2 else torch.conv3d
        return self._time(lambda: convolve(source.float()[None, None], weights, padding=1)[0].norm(dim=0))

    def equalize(self, image):
        torch, source = self.torch, self.torch.from_numpy(image).cuda().ravel()
        lowest, highest = float(image.min()), float(image.max())

        def run():
            levels = ((source.float() - lowest) * (min(highest - lowest, 65535) / (highest - lowest))).int()
            return (torch.bincount(levels).cumsum(0) / image.size)[levels]

        return self._time(run)

    def clahe(self, _):
        return np.nan

    @functools.cache  # noqa: B019 (there is one instance)
    def invert(self, shape, padded, field):
        torch, batch = self.torch, 1 if min(shape) > 5000 else 8
        spectrum = torch.rand(padded[0], padded[1] if field else padded[1] // 2 + 1, dtype=torch.cfloat, device="cuda")
        kernels = torch.rand(batch, *spectrum.shape, dtype=torch.cfloat if field else torch.float, device="cuda")

        def run():
            planes = (torch.fft.ifft2 if field else torch.fft.irfft2)(spectrum * kernels, padded, norm="forward")
            planes = planes[:, : shape[0], : shape[1]]
            return planes.abs() if field else planes + 1

        return self._time(run) / batch


@functools.cache
def of(device):
    return OnCpu() if device == "cpu" else OnGpu()
