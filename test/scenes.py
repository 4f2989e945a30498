"""The scenes that accuracy is stated on. The tests hold them to their limits, and the benchmark prints them."""

import numpy as np
import scoring
from oracles.powder import simulate_coal
from support import HE_NE, measure, read_table, run, save

DEPTHS = "--depth", "80mm:180mm"


def discs(folder, seeds=range(8), options=()):
    fields = []
    for seed in seeds:
        hologram, truth = folder / f"discs{seed}.tif", folder / f"discs{seed}.csv"
        if not hologram.exists():
            run(
                "SimulateHologram",
                hologram,
                *HE_NE,
                *DEPTHS,
                "--diameter",
                "40um:200um",
                "--seed",
                seed,
                "--truth",
                truth,
            )
        fields.append((measure(hologram, *HE_NE, *DEPTHS, *options), scoring.rows(read_table(truth.read_text()))))
    return scoring.score_discs(fields)


def coal(folder, seed=0):
    pixels, truth = simulate_coal(seed)
    optics = "--wavelength", "532nm", "--pixel-size", "5.5um", "--depth", "90mm:100mm"
    return scoring.score_powder(measure(save(folder / "coal.tif", pixels), *optics), truth, 5.5)


def plate(data):
    return scoring.score_plate(measure(data / "holograms/dots_near.png", *HE_NE, *DEPTHS))


def cameras(data, name, far_depths, background=None):
    def view(camera, depths):
        options = ("--background", data / f"holograms/{background}_{camera}.png") if background else ()
        return measure(data / f"holograms/{name}_{camera}.png", *HE_NE, "--depth", depths, *options)

    known = np.genfromtxt(data / f"holograms/{name}_model_derived.csv", delimiter=",", names=True)
    return scoring.score_cameras(view("near", "80mm:180mm"), view("far", far_depths), known)


def droplets(data):
    return cameras(data, "droplets_f001", "144.8mm:244.8mm", "droplets_background")


def spray(data):
    return cameras(data, "spray", "160mm:260mm")
