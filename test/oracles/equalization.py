"""Equalisation by sorting, and CLAHE in any dimension, in float64."""

import itertools

import numpy as np


def ranks(image, mask=None):
    """Each pixel's share of the counted pixels that lie above the lowest value and not above it."""
    counted = np.sort(image[np.isfinite(image) & (True if mask is None else mask > 0)])
    lowest = (counted == counted[0]).sum()
    return (np.searchsorted(counted, image, side="right") - lowest).clip(0) / (len(counted) - lowest)


def tile_table(levels, clip):
    if len(levels) == 0:
        return np.arange(1, 257) / 256
    counts = np.bincount(levels, minlength=256)
    kept = np.minimum(counts, max(1, int(clip * len(levels) / 256))) if clip else counts
    each, remainder = divmod(len(levels) - kept.sum(), 256)
    kept += each
    kept[np.arange(remainder) * (256 // max(remainder, 1))] += 1
    return kept.cumsum() / len(levels)


def clahe(levels, tiles, clip, mask=None):
    """For levels from 0 to 255, the result from 0 to 1. The tiles must divide the image."""
    size = np.array(levels.shape) // tiles
    tables = np.empty((*tiles, 256))
    for tile in np.ndindex(*tiles):
        box = tuple(slice(i * n, (i + 1) * n) for i, n in zip(tile, size))
        tables[tile] = tile_table(levels[box].ravel() if mask is None else levels[box][mask[box] > 0], clip)
    positions = [index / n - 0.5 for index, n in zip(np.indices(levels.shape), size)]
    result = 0
    for corner in itertools.product((0, 1), repeat=levels.ndim):
        nearby = [np.floor(position) + side for position, side in zip(positions, corner)]
        weight = np.prod([1 - np.abs(position - at) for position, at in zip(positions, nearby)], axis=0)
        result += weight * tables[*(at.clip(0, n - 1).astype(int) for at, n in zip(nearby, tiles)), levels]
    return result
