"""Builds and calls Peers.cu. It needs nvcc with cuFFT and NPP."""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path


@functools.cache
def _library():
    with tempfile.TemporaryDirectory() as folder:
        path, source = Path(folder) / "peers.so", Path(__file__).with_name("Peers.cu")
        flags = (
            "-O3",
            "-std=c++17",
            "-allow-unsupported-compiler",
            "-arch=native",
            "-shared",
            "-Xcompiler=-fPIC",
            "-lcufft",
            "-lnppif",
            "-lnppist",
            "-lnppc",
        )
        subprocess.run(["nvcc", source, "-o", path, *flags], check=True)
        return ctypes.CDLL(path)


def time_peer(name, *arguments):
    """In milliseconds. Arguments are PyTorch tensors and integers."""
    function = getattr(_library(), name)
    function.restype = ctypes.c_double
    ms = function(*(ctypes.c_long(value if isinstance(value, int) else value.data_ptr()) for value in arguments))
    assert ms > 0, f"{name} failed"
    return ms
