"""Simulates a hologram and measures its particles. Lengths are millimetres. Usage: particles.py PICTURE.png"""

import sys

import itk
import matplotlib.pyplot as plt
import pandas as pd

camera = itk.HologramSimulationSource.New(size=512, spacing=0.01, wavelength=632.8e-6, noise=0.02, seed=3)
camera.ScatterDiscs(15, (80, 120), (0.05, 0.15))
particles = itk.HologramParticleFilter.New(camera, wavelength=632.8e-6, minimum_depth=75, maximum_depth=125)
table = pd.DataFrame(particles.GetTable()).query("status == 'ok'")
print(table[["x", "y", "z", "diameter"]].round(3).to_string(index=False))

figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4), layout="constrained", sharey=True)
for axes, image, title in (left, camera, "Hologram"), (right, particles, "Extended focus"):
    axes.imshow(itk.array_from_image(image), "gray", extent=(-0.005, 5.115, 5.115, -0.005), vmin=0, vmax=1.6)
    axes.set(title=title, xlabel="x (mm)")
left.set_ylabel("y (mm)")
rings = right.scatter(table.x, table.y, 250, table.z, marker="$◯$", linewidths=0.3, cmap="plasma")
figure.colorbar(rings, label="Depth (mm)")
figure.savefig(sys.argv[1], dpi=90)
