"""Gives SWIG's classes the manners of the itk package's own: New(), templates, and setters that take arrays too."""

import functools
import sys
from collections.abc import Callable
from typing import Any

import itk
from itk.Configuration.OpticalMetrologyConfig import templates
from itk.support import template_class

from . import _arrays, _inputs, _tables, bindings

_STOCK_KEYWORDS = ("auto_progress",)


@functools.cache
def setters(cls: type) -> dict[str, str]:
    """The names of the settings, by their spelling without case or underscores."""
    return {name[3:].lower(): name[3:] for name in dir(cls) if name.startswith("Set")}


def settings_of(cls: type, args: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
    """All arguments under the names of their settings, the primary input first."""
    names = _inputs.positional_names(cls.__name__)
    if len(args) > len(names):
        raise TypeError(f"At most {len(names)} inputs may go without a keyword.")
    settings = dict(zip(names, args))
    for keyword, value in keywords.items():
        name = setters(cls).get(keyword.replace("_", "").lower(), keyword)
        if name in settings:
            raise TypeError(f"{keyword} is given twice.")
        if name not in setters(cls).values() and name not in ("spacing", "ttype", *_STOCK_KEYWORDS):
            raise TypeError(f"{cls.__name__} has no setting {keyword}.")
        settings[name] = value
    return {name: settings[name] for name in names[:1] if name in settings} | settings


def _input_dtype(filter: Any) -> str:
    return _arrays.dtype_of(itk.template(filter)[1][0])


def _new(cls: Any, *args: Any, **keywords: Any) -> Any:
    """A new filter. Arguments set its inputs, and keywords its settings; `spacing` is the pixel size of an array."""
    filter, settings = cls.__New_orig__(), settings_of(cls, args, keywords)
    template_class.New(filter, **{name: settings.pop(name) for name in _STOCK_KEYWORDS if name in settings})
    spacing, first = settings.pop("spacing", None), next(iter(_inputs.positional_names(cls.__name__)), None)
    if spacing is not None:
        if first not in settings:
            raise TypeError("spacing= needs an array as the input.")
        settings[first] = _inputs.primary(settings[first], spacing, "Strain" in cls.__name__, _input_dtype(filter))
    filter.__dict__["_spacing"] = spacing
    for name, value in settings.items():
        getattr(filter, "Set" + name)(value)
    return filter


def _taking_arrays(name: str, setter: Callable[[Any, Any], None]) -> Callable[[Any, Any], None]:
    @functools.wraps(setter)
    def set_image(self: Any, value: Any) -> None:
        if value is None:
            image = None
        elif name in ("Input", "FixedImage"):
            dtype = None if _arrays.is_itk(value) else _input_dtype(self)
            spacing = None if _arrays.has_geometry(value) else self.__dict__.get("_spacing")
            image = _inputs.primary(value, spacing, "Strain" in type(self).__name__, dtype)
        else:
            image = _inputs.secondary(
                name, value, self._geometry_source(), _input_dtype(self) if name == "MovingImage" else None
            )
        setter(self, image)
        # An image does not keep its source alive.
        self.__dict__["_source_" + name] = value if _arrays.is_itk(value) else None

    return set_image


def _on_the_host(get: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The itk package's GetPixel() would not notice that the pixels are on a device."""

    @functools.wraps(get)
    def get_image(self: Any) -> Any:
        if (image := get(self)) is not None:
            image.GetBufferPointer()
        return image

    return get_image


def _taking_an_image(method: Callable[[Any, Any], Any], dtype: str | None) -> Callable[[Any, Any], Any]:
    """Without `dtype`, the method needs the pixels at once."""

    @functools.wraps(method)
    def call(self: Any, value: Any) -> Any:
        image = _inputs.primary(value, None, False, dtype)
        if dtype is None:
            image.Update()
        return method(self, image)

    return call


def _run(filter: Any, largest_region: bool) -> None:
    before = getattr(sys, "last_value", None)
    try:
        bindings.RunPipeline(filter, largest_region, False)
    except RuntimeError:
        # The itk package prints what an observer of its own filters raises, and Ctrl-C is likely to land in one.
        printed = getattr(sys, "last_value", None)
        if printed is not before and isinstance(printed, KeyboardInterrupt):
            raise printed from None
        raise


def _update(self: Any) -> None:
    """Runs the pipeline up to this filter. Other threads run meanwhile, and Ctrl-C stops it."""
    _run(self, False)


def _update_largest_region(self: Any) -> None:
    """Like Update(), for the whole of an output whose size may have changed."""
    _run(self, True)


def _add_observer(self: Any, event: Any, observer: Any) -> Any:
    """Calls a function or an itk.Command at each such event, and returns the tag for RemoveObserver()."""
    is_function = callable(observer) and not isinstance(observer, itk.Command)
    return itk.Object.AddObserver(self, event, bindings.Interruptible(observer) if is_function else observer)


def _with_transform(get: Callable[[Any], Any]) -> Callable[[Any], Any]:
    @functools.wraps(get)
    def get_transform(self: Any) -> Any:
        _ = itk.DisplacementFieldTransform  # loading it takes seconds, so it waits until now
        self.Update()
        return get(self)

    return get_transform


def _particle_table(self: Any) -> _tables.Table:
    """Updates, and returns a row for each particle."""
    self.Update()
    return dict(self.GetParticles())


def _adapt(cls: Any) -> None:
    own = dict(vars(cls))
    for name in _inputs.NAMES:
        if setter := own.get("Set" + name):
            setattr(cls, "Set" + name, _taking_arrays(name, setter))
        if getter := own.get("Get" + name):
            setattr(cls, "Get" + name, _on_the_host(getter))
    if "GetInput" in own:
        cls._geometry_source = own["GetInput"]
    if "__New_orig__" in own:
        cls.New = classmethod(_new)
        if issubclass(cls, itk.ProcessObject):
            cls.Update, cls.UpdateLargestPossibleRegion = _update, _update_largest_region
            cls.AddObserver = _add_observer
    if cls is bindings.itkParticleTracker:
        cls.AddFrame = functools.wraps(own["AddFrame"])(lambda *args: _tables.tracks(own["AddFrame"](*args)))
    if cls is bindings.itkMedianBackground:
        cls.AddFrame = _taking_an_image(own["AddFrame"], None)
    if cls is bindings.itkHologramAutofocus:
        cls.FindDepth = _taking_an_image(own["FindDepth"], "float32")
    if "GetParticles" in own:
        cls.GetTable = _particle_table
    if "GetTransform" in own:
        cls.GetTransform, cls.GetTable = _with_transform(own["GetTransform"]), _tables.speckle
    if "GetPrincipalImage" in own:
        cls.GetTable = _tables.strain


class FilterTemplate(template_class.itkTemplate):  # type: ignore[misc]
    """Takes arrays in New(), and picks an input's default output where the itk package would pick the input's type."""

    def resolve(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        """The class for these arguments, and their settings with the primary input as an image."""
        first_class = next(iter(self.__template__.values()))
        settings = settings_of(first_class, args, keywords)
        types, name = settings.pop("ttype", None), _inputs.positional_names(self.__name__)[0]
        if name not in settings:
            return first_class if types is None else self[types], settings
        vectors, spacing = "Strain" in self.__name__, settings.pop("spacing", None)
        if types is not None:
            if spacing is not None:
                settings[name] = _inputs.primary(settings[name], spacing, vectors, _input_dtype(self[types]))
            return self[types], settings
        image = _inputs.primary(settings[name], spacing, vectors, companion=settings.get("MovingImage"))
        settings[name] = settings[name] if _arrays.is_itk(settings[name]) else image
        for key, cls in self.__template__.items():
            if key[0] is type(image):
                return cls, settings
        raise itk.TemplateTypeError(self, type(image))

    def New(self, *args: Any, **keywords: Any) -> Any:
        """A new filter for this input. Keywords set its settings; `spacing` is the pixel size of an array."""
        cls, settings = self.resolve(args, keywords)
        filter = cls.New(**settings)
        filter.__dict__["_spacing"] = keywords.get("spacing")
        return filter


def publish() -> dict[str, Any]:
    """Returns the classes by the names that the configuration has."""
    for cls in vars(bindings).values():
        if isinstance(cls, type) and issubclass(cls, itk.Object):
            _adapt(cls)
    for _, cxx_name, name, _, *arguments in templates:
        if arguments:
            # The itk package then finds this template in its registry, and fills it.
            FilterTemplate(cxx_name).__doc__ = getattr(bindings, name).__doc__
    return {name: getattr(bindings, name) for _, _, name, *_ in templates}
