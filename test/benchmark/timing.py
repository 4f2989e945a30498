"""What the benchmarks of all peers share."""

import time

import numpy as np
from oracles.hologram import wavelet_factors
from product import FARTHEST, NEAREST, PITCH, WAVELENGTH
from scipy import fft

CASES = [(1000, 40), (2048, 100), (5000, 40)]


def median_ms(function, repeats):
    function()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return 1e3 * float(np.median(times))


def factors(size, depth):
    return wavelet_factors((size, size), PITCH, WAVELENGTH, depth)


def padded_sizes(size, primes, count):
    """Sizes that hold the farthest kernel: the smallest even, smooth ones, and the next with few 3s beside the 2s."""

    def smooth(n, allowed):
        for prime in allowed:
            while n % prime == 0:
                n //= prime
        return n == 1

    least = size + len(factors(size, FARTHEST)[0][0]) // 2
    candidates = range(least + least % 2, 3 * size, 2)
    return sorted(
        {
            *[n for n in candidates if smooth(n, primes)][:count],
            next(n for n in candidates if smooth(n, (2, 3))),
            next(n for n in candidates if n // (n & -n) <= 3),
        }
    )


def kernel_terms(size, planes, padded):
    """For each plane, (y, x): the kernel's half spectrum, divided by pi and by the FFT's size, is y @ x."""
    for depth in np.linspace(NEAREST, FARTHEST, planes):
        (chirp, _), (window, _), k, scale = factors(size, depth)
        lines = np.zeros((3, padded))
        lines[:, np.arange(len(chirp)) - len(chirp) // 2] = chirp.real, chirp.imag, window
        re, im, g = fft.fft(lines).real
        x = np.stack([im, re, -k * g])[:, : padded // 2 + 1] * scale / np.pi / padded**2
        yield np.column_stack([re, im, g]).astype(np.float32), x.astype(np.float32)


def contrast(pixels, padded):
    return np.pad(pixels / pixels.mean() - 1, (0, padded - len(pixels))).astype(np.float32)
