"""Results as dicts of columns, which pandas.DataFrame() takes. Lengths are in the unit of the spacing."""

from typing import Any

import itk
import numpy as np

from . import bindings
from ._arrays import Image, is_itk, to_numpy, view

Table = dict[str, np.ndarray]


def tracks(rows: Any) -> Table:
    table = _columns(["track", "frame", "x", "y", "z", "diameter", "vx", "vy", "vz"], np.reshape(rows, (len(rows), 9)))
    return table | {name: table[name].astype(int) for name in ("track", "frame")}


def _grid_points(image: Image) -> np.ndarray:
    size = tuple(image.GetBufferedRegion().GetSize())
    indices = np.indices(size[::-1])[::-1].reshape(len(size), -1).T + tuple(image.GetBufferedRegion().GetIndex())
    steps = itk.array_from_matrix(image.GetDirection()) * tuple(image.GetSpacing())
    return np.asarray(indices @ steps.T + tuple(image.GetOrigin()))


def _columns(names: Any, values: np.ndarray) -> Table:
    """Copies, so that the next update leaves them alone."""
    return dict(zip(names, values.reshape(-1, values.shape[-1]).T.copy()))


def speckle(self: Any) -> Table:
    """Updates, and returns a row for each point: x, y, u, v, zncc, sigma and status, with z and w for volumes."""
    self.Update()
    field = self.GetDisplacementImage()
    points = np.array(self.GetPoints()) if self.GetPoints() else _grid_points(field)
    return {
        **_columns("xyz", points),
        **_columns("uvw", to_numpy(field)),
        "zncc": to_numpy(self.GetCorrelationImage()).flatten(),
        "sigma": to_numpy(self.GetUncertaintyImage()).flatten(),
        "status": np.array(bindings.SpeckleStatusNames(), object)[to_numpy(self.GetStatusImage()).ravel()],
    }


def _strain_names(dimension: int) -> list[str]:
    return [f"e{a}{b}" for a in "xyz"[:dimension] for b in "xyz"[:dimension] if a <= b]


def strain(self: Any) -> Table:
    """Updates, and returns a row for each point: x, y, the tensor's components, and the principal strains e1 and e2."""
    self.Update()
    tensors = self.GetOutput()
    return {
        **_columns("xyz", _grid_points(tensors)),
        **_columns(_strain_names(tensors.GetImageDimension()), to_numpy(tensors)),
        **_columns(["e1", "e2", "e3"], to_numpy(self.GetPrincipalImage())),
    }


def measure_noise_floor(field: Any) -> Table:
    """The bias and standard deviation of each component of the displacement or strain that two frames at rest gave.

    `field` is an image or a filter, or an array of displacements.
    """
    image = itk.output(field) if is_itk(field) else view(np.asarray(field), "float32", vectors=True)
    image.Update()
    rows, dimension = np.array(bindings.NoiseFloorOf(image)), image.GetImageDimension()
    names = list("uvw"[:dimension]) if len(rows) == dimension else _strain_names(dimension)
    return {"component": np.array(names, object), **_columns(["bias", "standard_deviation", "points"], rows)}
