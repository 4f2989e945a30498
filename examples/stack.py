"""Reconstructs three planes of a simulated hologram. Lengths are millimetres. Usage: stack.py PICTURE.png"""

import sys

import itk
import matplotlib.pyplot as plt
import numpy as np

optics = {"spacing": 0.01, "wavelength": 632.8e-6}
discs = [(0.8, 0.9, 30, 0.15), (1.7, 1.1, 45, 0.2), (1.2, 1.8, 60, 0.12)]  # x, y, depth and diameter
hologram = np.asarray(itk.hologram_simulation_source(size=256, discs=discs, **optics))
stack = itk.wavelet_hologram_reconstruction_filter(
    hologram, minimum_depth=30, maximum_depth=60, number_of_planes=3, **optics
)
print(f"{len(stack)} planes")

figure, panels = plt.subplots(1, 4, figsize=(10, 2.9), layout="constrained")
for axes, title, image in zip(panels, ("Hologram", "30 mm", "45 mm", "60 mm"), (hologram, *stack)):
    axes.imshow(image, "gray", vmin=0, vmax=1.6)
    axes.set(title=title, xticks=[], yticks=[])
figure.savefig(sys.argv[1], dpi=90)
