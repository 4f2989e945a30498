"""The snake-case functions, and everything else that goes into the itk namespace."""

import inspect
import re
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import itk
import numpy as np
from itk.Configuration.OpticalMetrology_snake_case import snake_case_functions
from itk.Configuration.OpticalMetrologyConfig import templates

from . import _arrays, _classes, _inputs, _reuse, _tables, bindings


class SpeckleFields(NamedTuple):
    displacement: Any
    correlation: Any
    uncertainty: Any
    status: Any


class StrainFields(NamedTuple):
    strain: Any
    principal: Any


def _outputs(filter: Any) -> list[Any]:
    if hasattr(filter, "GetUncertaintyImage"):
        return [filter.GetOutput(), filter.GetCorrelationImage(), filter.GetUncertaintyImage(), filter.GetStatusImage()]
    if hasattr(filter, "GetPrincipalImage"):
        return [filter.GetOutput(), filter.GetPrincipalImage()]
    return [] if hasattr(filter, "GetParticles") else [filter.GetOutput()]


def _frozen(value: Any) -> Hashable:
    """A setting's value as it is now."""
    if isinstance(value, str | int | float | np.generic):
        return value
    return tuple(map(_frozen, value)) if hasattr(value, "__len__") else repr(value)


def _run(name: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    template = _classes.FilterTemplate("itk::" + name)
    settings = _classes.settings_of(next(iter(template.__template__.values())), args, keywords)
    original = settings.get(_inputs.positional_names(name)[0])
    if original is None:
        raise TypeError("The first argument is the input: an array, an image or a filter.")
    device = None if name.startswith(("GPU", "Strain")) else _arrays.cuda_device(original)
    if device is not None:
        template = _classes.FilterTemplate("itk::Cuda" + name.removeprefix("Cuda"))
        settings.setdefault("Device", device)
    if "Particle" in name:
        settings["GenerateImages"] = False

    cls, settings = template.resolve((), settings)
    inputs = {setting: settings.pop(setting) for setting in _inputs.NAMES if setting in settings}
    on_device = device is not None and _frozen(settings.get("GPUEnabled", True)) and settings["Device"] == device
    key = cls, on_device, itk.MultiThreaderBase.GetGlobalDefaultNumberOfThreads(), _frozen(list(settings.items()))

    runner = _reuse.take(key)
    if runner is None:
        filter = cls.New(**settings)
        outputs = _outputs(filter)
        runner = _reuse.Runner(filter, outputs, bool(on_device) and len(outputs) == 1)
    runner.run(inputs)
    results = [_arrays.like(original, output, runner.on_device) for output in runner.outputs]
    result = results[0] if len(results) == 1 else runner.filter.GetParticles() if not results else None
    _reuse.keep(key, runner)
    return result if len(results) < 2 else (SpeckleFields if "Speckle" in name else StrainFields)(*results)


def _describe(name: str, cls: type) -> str:
    returns = (
        "a dict of columns, with a row for each particle"
        if "Particle" in name
        else "its outputs as the kind of array or image that the input is"
    )
    lines = [
        f"Runs itk.{name}, and returns {returns}.\n",
        inspect.cleandoc(cls.__doc__ or ""),
        "\nKeywords:\n    spacing: The pixel size of an array: one length, or one for each axis with x first.",
    ]
    for setting in _classes.setters(cls).values():
        method = getattr(cls, "Set" + setting)
        if method.__module__ == bindings.__name__ and setting != "Input":
            keyword = re.sub(r"([a-z]|GPU)([A-Z])", r"\1_\2", setting).lower()
            lines.append(f"    {keyword}: {' '.join((method.__doc__ or '').split())}".rstrip(": "))
    return "\n".join(lines)


def _function(name: str, cls: type) -> Callable[..., Any]:
    def function(*args: Any, **keywords: Any) -> Any:
        return _run(name, args, keywords)

    function.__doc__ = _describe(name, cls)
    return function


def hologram_simulation_source(**keywords: Any) -> Any:
    """Runs itk.HologramSimulationSource, and returns its image. `discs` has rows of x, y, depth and diameter."""
    source = bindings.itkHologramSimulationSource.New(**keywords)
    source.Update()
    return bindings.SharePixels(source.GetOutput())


def _forgetting(register: Callable[[], None]) -> Callable[[], None]:
    def register_one_factory() -> None:
        """Makes New() of the CPU class, and its function, use this subclass if a device works."""
        register()
        _reuse.release_optical_metrology_memory()

    return register_one_factory


def public_names() -> dict[str, Any]:
    names = _classes.publish()
    for cls in names.values():
        if hasattr(cls, "RegisterOneFactory"):
            cls.RegisterOneFactory = staticmethod(_forgetting(cls.RegisterOneFactory))
    filters = {name.lower(): (name, names[swig_name]) for name, _, swig_name, _, *types in templates if types}
    others = hologram_simulation_source, _tables.measure_noise_floor, _reuse.release_optical_metrology_memory
    functions: dict[str, Any] = {function.__name__: function for function in others}
    for name in snake_case_functions:
        function = functions.get(name) or _function(*filters[name.replace("_", "")])
        function.__name__ = function.__qualname__ = name
        function.__module__ = "itk"  # where pickle finds it
        names |= {name: function, name + "_init_docstring": lambda: None}
    return names
