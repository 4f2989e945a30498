"""Simulates a hologram, measures its particles and prints them beside the truth. Usage: demo.py FOLDER"""

import csv
import math
import subprocess
import sys
from pathlib import Path

OPTICS = ["--wavelength", "632.8nm", "--pixel-size", "10um", "--depth", "80mm:180mm"]
COLUMNS = ["x_um", "y_um", "z_um", "diameter_um"]


def read(path: Path) -> list[tuple[list[float], str]]:
    with path.open(newline="") as file:
        return [([float(row[name]) for name in COLUMNS], row["status"]) for row in csv.DictReader(file)]


def cells(values: list[float]) -> str:
    return "".join(f"{value:12.1f}" for value in values)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    simulate = ["SimulateHologram", "hologram.png", "--count", "20", "--truth", "truth.csv"]
    reconstruct = ["ReconstructHologram", "hologram.png", "--particles", "particles.csv", "--focus-image", "focus.png"]
    for command in simulate, reconstruct:
        print("$", *command, *OPTICS, flush=True)
        subprocess.run([*command, *OPTICS], cwd=folder, check=True)

    found = read(folder / "particles.csv")
    header = "".join(f"{name:>12}" for name in COLUMNS)
    print(f"\n{'truth':>48}  |{'measured':>48}\n{header}  |{header}  status")
    for disc, _ in read(folder / "truth.csv"):
        distance, values, status = min((math.dist(disc[:3], row[:3]), row, status) for row, status in found)
        print(f"{cells(disc)}  |" + (f"{cells(values)}  {status}" if distance < 2000 else f"{'missed':>48}"))
    print(f"\nThe files are in {folder}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
