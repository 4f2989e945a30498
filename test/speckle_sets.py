"""The real speckle images, with what is known of their motion. Their SOURCES.md has the credits."""

import numpy as np
from filters import correlate
from PIL import Image, ImageSequence
from speckles import affine, rotation

FILES = {
    "sample5": ("ref.tif", "shift_0.10.tif"),
    "star2": ("ref.png", "def.png"),
    "sample14": ("ref.png", "def_L5.png"),
    "sample12": ("oht_cfrp_0.bmp", "oht_cfrp_4.bmp"),
    "rotation170": ("rotation_000.tif", "rotation_170.tif"),
    "saturated_tension": ("ref.png", "def.png"),
    "stretch30": ("ref.png", "def.png"),
    "piv": ("exp1_001_a.bmp", "exp1_001_b.bmp"),
    "dvc_snow": ("ref.tif", "def.tif"),
}
MOTIONS = {
    "sample5": affine(shift=0.1),
    "rotation170": affine(rotation(-170), centre=256),
    "saturated_tension": affine(np.diag([1.02, 0.99]), centre=(0, 250)),
    "stretch30": affine(np.diag([1.3, 0.91]), centre=(0, 250)),
    "dvc_snow": affine(shift=(2.3, -1.6, 0.4)),
}


def paths(data, name):
    return [data / "speckle" / name / file for file in FILES[name]]


def read(path):
    with Image.open(path) as image:
        if getattr(image, "n_frames", 1) > 1:
            return np.stack([np.array(page, "u2") for page in ImageSequence.Iterator(image)])
        return np.asarray(image.convert("L"))


def measure(run, data, name, **options):
    return correlate(run, *map(read, paths(data, name)), **options)


def table(data, name):
    return np.loadtxt(data / "speckle" / name, delimiter=",", skiprows=1)


def star_period(x):
    return 10 + 0.07 * (x + 1)


def star_motion(at):
    return np.stack([0 * at[:, 0], 0.5 * np.cos(2 * np.pi * (at[:, 1] - 250) / star_period(at[:, 0]))], 1)


def star_resolution(run, data, order):
    """The period at which a polynomial of degree 12 through the centre row has lost a tenth of the amplitude."""
    x = np.arange(10, 1990)
    result = measure(run, data, "star2", subset=17, order=order, points=np.stack([x, 0 * x + 250], 1))
    fit = np.polynomial.Polynomial.fit(x[result.ok], result.u[result.ok, 1], 12)
    return star_period(x[np.argmax(fit(x) > 0.45)])


def chirp(data):
    x, u = table(data, "sample14/truth_L5.csv").T
    return lambda at: np.stack([np.interp(at[:, 0], x, u), 0 * at[:, 0]], 1)


def from_peer(run, data, name):
    """Our displacements minus the peer's, where the peer's can be trusted."""
    if name == "piv":
        rows = table(data, "piv/openpiv_pixels.csv")
        rows = rows[rows[:, 4] == 0]
    else:
        rows = table(data, "sample12/opencorr_r16.csv")
        rows = rows[np.hypot(rows[:, 0] - 144, rows[:, 1] - 472) > 75]
    return measure(run, data, name, points=rows[:, :2]).u - rows[:, 2:4]
