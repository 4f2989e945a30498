"""The edge filters' definition, in float64 with SciPy."""

import functools

import numpy as np
from scipy import ndimage

WEIGHTS = {"scharr": (3, 10, 3), "prewitt": (1, 1, 1)}
MODES = {"replicate": "nearest", "mirror": "mirror", "zero": "constant"}


def kernels(ndim, operator, four):
    """For x, y, then z or the diagonals: the weights, and the step between neighbours in NumPy's order."""
    for axis in reversed(range(ndim)):
        factors = [(-1, 0, 1) if other == axis else WEIGHTS[operator] for other in range(ndim)]
        yield functools.reduce(np.multiply.outer, np.array(factors)), np.eye(ndim)[axis]
    if four:
        a, b, _ = WEIGHTS[operator]
        diagonal = np.array([[-b, -a, 0], [-a, 0, a], [0, a, b]])
        yield diagonal, np.array([1, 1])
        yield diagonal[:, ::-1], np.array([1, -1])


def edges(
    image, operator="scharr", response="magnitude", component=0, four=False, raw=False, border="replicate", spacing=1
):
    responses = []
    for kernel, step in kernels(image.ndim, operator, four):
        value = ndimage.correlate(image.astype(float), kernel.astype(float), mode=MODES[border])
        # Normalised, a ramp that rises by the length of each step gives 1.
        ramp = np.tensordot(step / (step @ step), np.indices(kernel.shape), 1) * np.linalg.norm(step * spacing)
        responses.append(value if raw else value / (kernel * ramp).sum())
    responses = np.array(responses)
    if response == "magnitude":
        return np.sqrt((responses**2).sum(axis=0) / (2 if four and not raw else 1))
    return responses[component] if response == "component" else getattr(np.abs(responses), response[:3])(axis=0)


def convert(values, dtype):
    if np.dtype(dtype).kind == "f":
        return values.astype(dtype)
    return np.rint(values).clip(np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)
