"""Pulls on a simulated plate with a hole, and measures its displacement and strain. Usage: speckle.py PICTURE.png"""

import sys

import itk
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import ndimage

# Kirsch's displacements around a hole in a plate under tension along x, with a Poisson's ratio of 1/3.
RADIUS, STRAIN = 60, 0.005
y, x = np.indices((400, 600), float)
z = x - 300 + 1j * (y - 200)
plate = abs(z) > RADIUS
z = np.where(plate, z, RADIUS)
q = RADIUS**2 / z
shift = STRAIN / 3 * (2 * (z + 2 * q) - z * np.conj(1 - 2 * q / z) + 2 * np.conj(z + q - q**2 / z))

paint = ndimage.gaussian_filter(np.random.default_rng(1).normal(size=x.shape), 1.2)
loaded = 128 + 170 * paint
rest = ndimage.map_coordinates(loaded, [y + shift.imag, x + shift.real], order=5, mode="mirror")

correlation = itk.SpeckleCorrelationRegistration.New(rest, loaded, mask=plate, subset_size=21, step=4, spacing=0.05)
strain = itk.StrainWindowImageFilter.New(correlation)
table = pd.DataFrame(correlation.GetTable() | strain.GetTable())
print(f"{(table.status == 'ok').sum()} points, greatest strain {table.exx.max():.4f}")

figure, panels = plt.subplots(1, 2, figsize=(10, 3), layout="constrained", sharey=True)
for axes, column, label in zip(panels, ("u", "exx"), ("u (mm)", "Strain along x")):
    grid = table.pivot(index="y", columns="x", values=column)
    figure.colorbar(axes.pcolormesh(grid.columns, grid.index, grid), label=label)
    axes.set(aspect=1, xlabel="x (mm)", ylim=(20, 0))
panels[0].set_ylabel("y (mm)")
figure.savefig(sys.argv[1], dpi=90)
