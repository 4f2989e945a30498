"""PyOPIA's default pipeline for holograms, with a process for each core, from a folder to a table.

Usage: pyopia_pipeline.py FOLDER PLANES TABLE.csv. The frames need no background, so its moving average is left out.
"""

import multiprocessing
import os
import sys
from pathlib import Path

import pandas as pd
from pyopia.instrument import holo
from pyopia.pipeline import Pipeline


def measure(files):
    config = holo.generate_config("", "", "", "")
    config["general"]["pixel_size"] = 10
    steps = config["steps"]
    steps["initial"] |= {
        "wavelength": 632.8,
        "n": 1,
        "offset": 80,
        "minZ": 0,
        "maxZ": 100,
        "stepZ": 100 / (int(sys.argv[2]) - 1),
    }
    steps["correctbackground"] = {"pipeline_class": "pyopia.background.CorrectBackgroundNone"}
    del steps["output"], steps["statextract"]["export_outputpath"]
    pipeline, tables = Pipeline(config), []
    for file in files:
        pipeline.run(str(file))
        tables.append(pipeline.data["stats"])
    return pd.concat(tables)


if __name__ == "__main__":
    files, cores = sorted(Path(sys.argv[1]).iterdir()), len(os.sched_getaffinity(0))
    with multiprocessing.Pool(cores) as pool:
        pd.concat(pool.map(measure, [files[core::cores] for core in range(cores)])).to_csv(sys.argv[3])
