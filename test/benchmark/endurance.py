"""Memory over many updates of long-lived filters, and the time that an abort takes."""

import threading
import time
from pathlib import Path

import numpy as np
from interfaces import FUNCTIONS, inputs

PREFIXES = {"cpu": "", "cuda": "Cuda", "opencl": "GPU"}


def _new(name, device, shape, planes):
    import itk

    images, settings = inputs(name, shape, planes)
    return getattr(itk, PREFIXES[device] + name).New(*images, **settings)


def _used_mib(device):
    host = int(Path("/proc/self/statm").read_text().split()[1]) / 256
    if device == "cpu":
        return {"host_mib": host}
    import torch

    free, total = torch.cuda.mem_get_info()
    return {"host_mib": host, "device_mib": (total - free) / 2**20}


def memory(devices):
    """The filters take turns, and each update has a random size from 48 to 160 on each side."""
    import itk

    for device in devices:
        filters, rng = {name: _new(name, device, (64, 64), 4) for name in FUNCTIONS}, np.random.default_rng(0)
        sources = {name: inputs(name, (160, 160))[0] for name in filters}
        for update in range(1, 10001):
            name, (height, width) = list(filters)[update % len(filters)], rng.integers(48, 161, 2)
            images = [itk.image_from_array(image[:height, :width].copy()) for image in sources[name]]
            for image in images:
                image.SetSpacing(0.01)
            filters[name].SetInput(images[0])
            if len(images) > 1:
                filters[name].SetMovingImage(images[1])
            filters[name].UpdateLargestPossibleRegion()
            if update in (2000, 6000, 10000):
                yield {"device": device, "updates": update} | _used_mib(device)


def aborts(devices):
    """The longest wait from AbortGenerateDataOn() on another thread to the end of Update(), at several moments."""
    for device in devices:
        for name in FUNCTIONS:
            heavy = "Hologram" in name or "Speckle" in name
            process = _new(name, device, (4096, 4096) if heavy else (20000, 20000), 500 if "Particle" in name else 40)
            waits = []
            for delay in 0.01, 0.1, 0.4, 1.1:
                asked = []

                def abort(process=process, asked=asked):
                    asked.append(time.perf_counter())
                    process.AbortGenerateDataOn()

                timer = threading.Timer(delay, abort)
                process.Modified()
                timer.start()
                try:
                    process.Update()
                except RuntimeError as error:
                    if "abort" not in str(error).lower():
                        raise
                timer.cancel()
                if not asked:
                    break
                waits.append(time.perf_counter() - asked[0])
            yield {"device": device, "class": name, "aborts": len(waits), "ms": 1e3 * max(waits, default=np.nan)}
