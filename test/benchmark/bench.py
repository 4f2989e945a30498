"""Times the product beside its peers, in one run. Usage: bench.py [SUITE...]"""

import argparse
import functools
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import endurance
import from_python
import hologram_cpu
import hologram_gpu
import hologram_quality
import interfaces
import pixelwise
import speckle
import survey
import whole_programs
from support import missing_device

ON_EVERY_DEVICE = {
    **{f"survey-{name}": functools.partial(survey.sorted_by_gap, rows) for name, rows in survey.FAMILIES.items()},
    "functions": interfaces.functions,
    "programs": interfaces.programs,
    "endurance": endurance.memory,
    "aborts": endurance.aborts,
}
SUITES = {
    "accuracy": (hologram_quality.accuracy, None),
    "stack-cpu": (hologram_cpu.stack, None),
    "scaling": (hologram_cpu.scaling, None),
    "memory": (hologram_cpu.memory, None),
    "stack-gpu": (hologram_gpu.stack, "cuda"),
    "particles-gpu": (hologram_gpu.particles, "cuda"),
    "memory-gpu": (hologram_gpu.memory, "cuda"),
    "pixelwise-cpu": (pixelwise.on_cpu, None),
    "pixelwise-gpu": (pixelwise.on_gpu, "cuda"),
    "transfers-gpu": (pixelwise.through_the_bus, "cuda"),
    "speckle-accuracy": (speckle.accuracy, None),
    "speckle-cpu": (speckle.on_cpu, None),
    "speckle-peers": (speckle.beside_peers, None),
    "speckle-gpu": (speckle.on_gpu, "cuda"),
    "search-cpu": (speckle.searches_on_cpu, None),
    "search-gpu": (speckle.searches_on_gpu, "cuda"),
    "python-cpu": (from_python.on_cpu, None),
    "python-gpu": (from_python.on_gpu, "cuda"),
    "series-cpu": (whole_programs.on_cpu, None),
    "series-gpu": (whole_programs.on_gpu, "cuda"),
    "host-classes": (interfaces.host_classes, None),
    **{
        f"{name}-{where}": (functools.partial(suite, devices), needs)
        for name, suite in ON_EVERY_DEVICE.items()
        for where, devices, needs in (("cpu", ["cpu"], None), ("gpu", ["cuda", "opencl"], "cuda"))
    },
}


def show(row):
    cells = (f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={value}" for name, value in row.items())
    print("  ".join(cells), flush=True)


def run_suite(name):
    suite, device = SUITES[name]
    print(f"# {name}", flush=True)
    if device and (reason := missing_device(device) or (not find_spec("torch") and "this Python has no PyTorch")):
        print("skipped:", reason.strip())
        return
    for row in suite():
        show(row)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", choices=SUITES)
    names = parser.parse_args().suites or list(SUITES)
    if len(names) == 1:
        run_suite(*names)
    else:
        # A process for each, since importing a peer can change the next suite: spam limits OpenMP to one thread.
        for name in names:
            subprocess.run([sys.executable, __file__, name], check=True)
