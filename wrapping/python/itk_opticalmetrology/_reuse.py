"""Filters that the functions have used, kept for the next call with the same settings.

A new filter plans, allocates on its device and faults in its output's pages, which can take longer than its work.
"""

import os
import threading
from collections.abc import Hashable
from typing import Any

from . import bindings

_MOST_FILTERS = 4
_MOST_BYTES = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 8
_idle: dict[Hashable, "Runner"] = {}
_lock = threading.Lock()


class Runner:
    """A filter, and for each output a spare buffer: in a loop, the last result is still held during the next call."""

    def __init__(self, filter: Any, outputs: list[Any], on_device: bool) -> None:
        self.filter, self.outputs, self.on_device, self.bytes = filter, outputs, on_device, 0
        if on_device:
            self.outputs[0] = bindings.OutputToDevice(filter, outputs[0])
        self._spares = [type(output).__New_orig__() for output in outputs]

    def run(self, inputs: dict[str, Any]) -> None:
        for name, value in inputs.items():
            getattr(self.filter, "Set" + name)(value)
        for output, spare in zip(self.outputs, self._spares):
            bindings.RecyclePixels(output, spare)
        bindings.RunPipeline(self.filter, True, self.on_device)
        for name in inputs:
            getattr(self.filter, "Set" + name)(None)
        self.bytes = 2 * sum(map(bindings.CountBytes, self.outputs))


def take(key: Hashable) -> Runner | None:
    with _lock:
        return _idle.pop(key, None)


def keep(key: Hashable, runner: Runner) -> None:
    with _lock:
        _idle[key] = runner
        while len(_idle) > _MOST_FILTERS or sum(kept.bytes for kept in _idle.values()) > _MOST_BYTES:
            del _idle[next(iter(_idle))]


def release_optical_metrology_memory() -> None:
    """Frees the filters and buffers that OpticalMetrology's functions keep for their next call."""
    with _lock:
        _idle.clear()
