"""Spreads holograms, or whole speckle series, over Dask workers with one device each, and writes one table.

Lengths are millimetres. Dask runs the tasks of a worker that dies on the others, so no frame is lost.
"""

import argparse
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from distributed import Client, LocalCluster, get_worker

Settings = dict[str, Any]
PREFIXES = {"cpu": "", "cuda": "Cuda", "opencl": "GPU"}


def pictures_in(folder: Path) -> list[Path]:
    """2 comes before 10."""
    files = [file for file in folder.iterdir() if file.suffix.lower() in (".png", ".bmp", ".tif", ".tiff")]
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.name))


def read(file: Path) -> Any:
    """As an array, since a picture's dpi tag is no pixel size."""
    import itk  # not at the top: the lazy module does not survive being sent to a worker

    return itk.array_from_image(itk.imread(str(file), itk.F))


def new_filter(name: str, backend: str, first: Path, settings: Settings) -> Any:
    """Workers are named 0, 1, 2 on each machine, after their device; a name may begin with the machine's and a dash."""
    import itk

    device = {} if backend == "cpu" else {"device": str(get_worker().name).rpartition("-")[2]}
    return getattr(itk, PREFIXES[backend] + name).New(read(first), **settings, **device)


def measure_hologram(file: Path, backend: str, settings: Settings) -> pd.DataFrame:
    particles = new_filter("HologramParticleFilter", backend, file, settings | {"generate_images": False})
    return pd.DataFrame({"file": file.name, **particles.GetTable()})


def measure_series(folder: Path, backend: str, settings: Settings) -> pd.DataFrame:
    """A series stays on one worker, because each frame starts from the last."""
    reference, *frames = pictures_in(folder)
    correlation = new_filter("SpeckleCorrelationRegistration", backend, reference, settings | {"series": True})
    tables = []
    for frame in frames:
        correlation.SetMovingImage(read(frame))
        tables.append(pd.DataFrame({"series": folder.name, "file": frame.name, **correlation.GetTable()}))
    return pd.concat(tables)


def write_table(
    client: Client,
    measure: Callable[..., pd.DataFrame],
    items: Sequence[Path],
    output: Path,
    backend: str,
    settings: Settings,
) -> None:
    """The rows are in the order of the items. The table appears whole or not at all."""
    futures = client.map(measure, items, backend=backend, settings=settings)
    draft = output.with_name(f".{output.name}.part")
    try:
        with draft.open("w", newline="") as file:
            for index in range(len(futures)):
                futures.pop(0).result().to_csv(file, header=index == 0, index=False, na_rep="nan")
        draft.replace(output)
    finally:
        draft.unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--pixel-size", type=float, required=True)
    parser.add_argument("--device", choices=PREFIXES, default="cpu")
    parser.add_argument("--workers", type=int, default=1, help="of a cluster on this machine: one for each device")
    parser.add_argument("--scheduler", help="the address of a running cluster instead")
    jobs = parser.add_subparsers(dest="job", required=True)
    holograms = jobs.add_parser("holograms")
    holograms.add_argument("folder", type=Path)
    holograms.add_argument("--wavelength", type=float, required=True)
    holograms.add_argument("--depth", type=float, nargs=2, required=True)
    jobs.add_parser("speckle").add_argument("folders", type=Path, nargs="+", help="each has its reference first")
    options = parser.parse_args()

    settings = {"spacing": options.pixel_size}
    if options.job == "holograms":
        settings |= dict(zip(("wavelength", "minimum_depth", "maximum_depth"), (options.wavelength, *options.depth)))
        measure, items = measure_hologram, pictures_in(options.folder.resolve())
    else:
        measure, items = measure_series, [folder.resolve() for folder in options.folders]  # type: ignore[assignment]
    if not items:
        parser.error("the folder has no pictures")
    # Dask would give each worker one OpenMP thread.
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 1) // options.workers)))
    cluster = options.scheduler or LocalCluster(n_workers=options.workers, threads_per_worker=1, dashboard_address=None)
    with Client(cluster) as client:
        write_table(client, measure, items, options.table, options.device, settings)
    if isinstance(cluster, LocalCluster):
        cluster.close()


if __name__ == "__main__":
    main()
