"""Equalises a dim, unevenly lit picture and finds its edges. Usage: contrast.py PICTURE.png"""

import sys

import itk
import matplotlib.pyplot as plt
import numpy as np

y, x = np.indices((300, 400))
cells = np.tanh(6 * np.sin(x / 11 + np.sin(y / 30)) * np.sin(y / 9))
picture = (20 + x / 5 + (2 + x / 60) * cells).astype(np.uint8)

results = {
    "Input": picture,
    "Equalised": itk.histogram_equalization(picture),
    "CLAHE": itk.contrast_limited_histogram_equalization(picture, tiles=6, clip_limit=8),
    "Scharr": itk.scharr_image_filter(picture),
}
figure, panels = plt.subplots(1, 4, figsize=(10, 2.2), layout="constrained")
for axes, (title, result) in zip(panels, results.items()):
    print(f"{title}: {result.min():.0f} to {result.max():.0f}")
    axes.imshow(result, "gray", vmin=0, vmax=255 if result.dtype == np.uint8 else None)
    axes.set(title=title, xticks=[], yticks=[])
figure.savefig(sys.argv[1], dpi=90)
