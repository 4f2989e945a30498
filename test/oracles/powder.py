"""The hologram of a dense powder of irregular opaque grains, by a split-step angular spectrum on a finer grid.

Unlike the product's simulator it scatters many times: a grain shades those behind it.
"""

import numpy as np
from scipy import fft


def grain(rng, diameter):
    """The corners of an angular grain, up to twice as long as wide, with the area of a circle and its centroid at 0."""
    corners = rng.integers(5, 10)
    angles = (np.arange(corners) + rng.uniform(-0.35, 0.35, corners)) * 2 * np.pi / corners
    points = rng.uniform(0.7, 1.3, corners) * np.exp(1j * angles)
    points = (points.real * rng.uniform(1, 2) + 1j * points.imag) * np.exp(2j * np.pi * rng.random())
    following = np.roll(points, -1)
    cross = (points.conj() * following).imag
    area = cross.sum() / 2
    return (points - ((points + following) * cross).sum() / (6 * area)) * diameter / 2 * np.sqrt(np.pi / area)


def transmission(corners, fine=8):
    """The first row and column of a polygon given in grid steps, and the light that passes each point there."""
    left, top = int(corners.real.min()) - 1, int(corners.imag.min()) - 1
    size = int(corners.real.max()) + 3 - left, int(corners.imag.max()) + 3 - top
    y, x = (np.mgrid[: size[1] * fine, : size[0] * fine] + 0.5) / fine - 0.5
    x, y = x + left, y + top
    inside = np.zeros(x.shape, bool)
    for a, b in zip(corners, np.roll(corners, -1), strict=True):
        inside ^= ((a.imag > y) != (b.imag > y)) & (x < a.real + (y - a.imag) * (b - a).real / ((b - a).imag or 1))
    return top, left, 1 - inside.reshape(size[1], fine, size[0], fine).mean(axis=(1, 3))


def simulate_polygons(size, pitch, wavelength, layers, oversample=2, margin=1.4):
    """The hologram of {depth: [corners, ...]}. Corners are complex, x + iy, from the first pixel's centre."""
    step = pitch / oversample
    n = fft.next_fast_len(int(size * oversample * margin))
    start = (n - size * oversample) // 2
    frequency = fft.fftfreq(n, step)
    # Light that would wrap around the grid is dropped: it leaves the sensor anyway.
    kept = np.exp(-((wavelength * max(layers) * frequency / (0.62 * n * step)) ** 16))
    field = np.ones((n, n), np.complex64)
    depths = sorted(layers, reverse=True)
    for depth, following in zip(depths, [*depths[1:], 0], strict=True):
        for corners in layers[depth]:
            top, left, passed = transmission(corners / step + (start + (oversample - 1) / 2) * (1 + 1j))
            field[top : top + passed.shape[0], left : left + passed.shape[1]] *= passed
        chirp = np.exp(-1j * np.pi * wavelength * (depth - following) * frequency**2) * (1 if following else kept)
        chirp = chirp.astype(np.complex64)
        field = fft.ifft2(fft.fft2(field, workers=-1) * chirp[:, None] * chirp, workers=-1)
    frame = slice(start, start + size * oversample)
    return (np.abs(field[frame, frame]) ** 2).reshape(size, oversample, size, oversample).mean(axis=(1, 3))


def simulate_coal(seed, count=1000):
    """1000 x 1000 pixels of 5.5 um at 532 nm with 2% noise, and the truth as rows of x, y, z and diameter in um."""
    rng = np.random.default_rng(seed)
    depths = rng.uniform(90e3, 100e3, 40)
    truth = np.column_stack(
        [*rng.uniform(0, 999 * 5.5, (2, count)), rng.choice(depths, count), rng.uniform(20, 80, count)]
    )
    layers = {}
    for x, y, z, diameter in truth:
        layers.setdefault(z, []).append(x + 1j * y + grain(rng, diameter))
    return simulate_polygons(1000, 5.5, 0.532, layers, margin=2) + rng.normal(0, 0.02, (1000, 1000)), truth
