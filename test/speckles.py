"""Speckled images with a known motion. Positions have x first, on their last axis."""

import functools

import numpy as np
from scipy import ndimage


def positions(shape):
    return np.stack(np.indices(shape, float)[::-1], -1)


def texture(seed, ndim=2, length=1.5, extent=None):
    """A continuous random pattern from 20 to 235, as a function of position. Its correlation length is about `length`.

    It repeats after `extent` times `length` pixels.
    """
    noise = np.random.default_rng(seed).normal(size=(extent or (1024 if ndim == 2 else 128),) * ndim)
    lattice = ndimage.gaussian_filter(noise, 0.5, mode="wrap")
    lattice /= lattice.std()

    def pattern(at):
        coordinates = np.moveaxis(at, -1, 0)[::-1] / (1.003 * length) + 0.37
        return 127.5 + 107.5 * np.tanh(
            0.9 * ndimage.map_coordinates(lattice, coordinates, mode="grid-wrap", prefilter=False)
        )

    return pattern


def record(values, noise=1.0, seed=0):
    """As an 8-bit camera would."""
    return np.clip(np.rint(values + np.random.default_rng(seed).normal(0, noise, values.shape)), 0, 255).astype("u1")


def pair(shape, motion, seed=1, noise=1.0, pattern=None):
    """Images with fixed(p) = moving(p + motion(p))."""
    pattern, at = pattern or texture(seed, len(shape)), positions(shape)
    return record(pattern(at + motion(at)), noise, 2 * seed), record(pattern(at), noise, 2 * seed + 1)


def affine(matrix=None, shift=0, centre=0):
    """The motion p -> centre + matrix (p - centre) + shift."""

    def motion(at):
        offsets = at - np.asarray(centre, float)
        return (0 * offsets if matrix is None else offsets @ np.asarray(matrix, float).T - offsets) + shift

    return motion


def rotation(degrees):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[c, -s], [s, c]])


def errors(result, motion):
    """Of the points that are ok."""
    return (result.u - motion(result.at.astype(float)))[result.ok]


def rms(values):
    return float(np.sqrt(np.mean(np.square(values))))


def stays_in_view(result, motion, shape, margin=2):
    landed = result.at + motion(result.at.astype(float))
    return ((landed >= margin) & (landed <= np.array(shape[::-1]) - 1 - margin)).all(1)


@functools.cache
def loaded_specimen(side, ndim=2):
    """The benchmarks' pair and its motion: a shift, 1% of stretch over 1,000 pixels, and a wave."""

    def motion(at):
        scaled = at / side
        return (
            (3.3, -2.6, 1.2)[:ndim]
            + min(0.01, 10 / side) * at * (1, -0.3, 0.2)[:ndim]
            + 0.8 * np.sin(9 * scaled[..., ::-1])
        )

    return (*pair((side,) * ndim, motion, noise=2, pattern=texture(7, ndim, extent=side)), motion)
