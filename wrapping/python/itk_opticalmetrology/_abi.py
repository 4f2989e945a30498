"""Our classes derive from the itk package's in C++, so a package that is built differently would crash."""

import ctypes
import importlib
import sys

import itk

from ._built import ITK_VERSION

_SET_OBJECT_NAME = "_ZN3itk6Object13SetObjectNameENSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"


def _mismatch() -> str | None:
    if itk.__version__.split(".")[:2] != ITK_VERSION.split("."):
        return f"this one is version {itk.__version__}"
    library = importlib.import_module("itk._ITKCommonPython")
    if not hasattr(ctypes.CDLL(library.__file__), _SET_OBJECT_NAME):
        return "this one has another C++ ABI, as the manylinux2014 wheels do"
    if "swig_runtime_data4" not in sys.modules or not hasattr(library, "_C_API"):
        return "this one has another SWIG runtime"
    return None


def verify_itk() -> None:
    if reason := _mismatch():
        raise ImportError(
            f"itk-opticalmetrology needs PyPI's itk {ITK_VERSION} for manylinux_2_28, but {reason}. "
            f"Run: pip install --upgrade 'itk=={ITK_VERSION}.*'"
        )
