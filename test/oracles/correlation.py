"""Subset correlation by its definition, in float64, with a general optimiser."""

import itertools

import numpy as np
from scipy import ndimage, optimize, signal


def _standard(values, weights):
    values = values - np.average(values, weights=weights)
    return values / np.sqrt(np.sum(weights * values**2))


def refine(fixed, moving, at, start, subset, order=1, mask=None):
    """The displacement and correlation of the polynomial warp with the highest zero-normalised cross-correlation."""
    radius, ndim = subset // 2, fixed.ndim
    offsets = np.array(list(itertools.product(range(-radius, radius + 1), repeat=ndim)))
    if mask is not None:
        offsets = offsets[mask[tuple((at + offsets).T[::-1])] > 0]
    weights = np.where(abs(offsets) == radius, 0.5 if order == 2 else 1, 1).prod(1)
    powers = [p for p in itertools.product(range(order + 1), repeat=ndim) if sum(p) <= order]
    terms = np.stack([((offsets / radius) ** p).prod(1) for p in powers], 1)
    reference = _standard(fixed[tuple((at + offsets).T[::-1])].astype(float), weights)
    spline = ndimage.spline_filter(moving.astype(float), 5, mode="mirror")

    def residuals(parameters):
        where = at + offsets + terms @ parameters.reshape(-1, ndim)
        values = ndimage.map_coordinates(spline, where.T[::-1], order=5, mode="mirror", prefilter=False)
        return np.sqrt(weights) * (_standard(values, weights) - reference)

    fit = optimize.least_squares(residuals, np.concatenate([start, np.zeros(ndim * (len(powers) - 1))]), method="lm")
    return fit.x[:ndim], 1 - fit.cost


def best_shift(fixed, moving, at, subset, mask=None):
    """The whole-pixel displacement with the highest correlation anywhere, and that correlation."""
    box = tuple(slice(c - subset // 2, c + subset // 2 + 1) for c in at[::-1])
    weights = np.ones((subset,) * fixed.ndim) if mask is None else (mask[box] > 0).astype(float)
    template, values = weights * _standard(fixed[box].astype(float), weights), moving.astype(float)
    product, total, squares = (
        signal.correlate(image, kernel, "valid")
        for image, kernel in [(values, template), (values, weights), (values**2, weights)]
    )
    zncc = product / np.sqrt(squares - total**2 / weights.sum())
    return np.array(np.unravel_index(zncc.argmax(), zncc.shape))[::-1] + subset // 2 - at, zncc.max()
