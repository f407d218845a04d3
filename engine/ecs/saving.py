"""The classes of component that are declared as saved, and their values as plain data."""

import dataclasses
from typing import Any, ClassVar, TypeVar, get_type_hints
from weakref import WeakSet

import msgspec

from tilewright.engine.ecs.attachment_file import canonical
from tilewright.engine.errors import TilewrightError

T = TypeVar("T", bound=type)


class Declared:
    """Files know a class by its name alone. It is replaced as a whole, so that a change is quick to notice."""

    classes: ClassVar[dict[str, type]] = {}
    ever: ClassVar[WeakSet[type]] = WeakSet()


def saved(component_type: T) -> T:
    """Declares a frozen dataclass as a component that is part of the map: edited, undone and saved with it."""
    if not isinstance(component_type, type) or not dataclasses.is_dataclass(component_type):
        raise TilewrightError(f"{component_type!r:.60} cannot be saved. Make it a @dataclass(frozen=True).")
    name = component_type.__name__
    if not vars(component_type)["__dataclass_params__"].frozen:
        raise TilewrightError(f"{name} cannot be saved while it can change unseen. Use @dataclass(frozen=True).")
    try:
        msgspec.json.schema(component_type)
    except (TypeError, NameError) as error:
        raise TilewrightError(f"{name} cannot be saved: {error}. Use numbers, text, Colour and tuples.") from None
    Declared.classes = Declared.classes | {name: component_type}
    Declared.ever.add(component_type)
    return component_type


def forget(component_type: type) -> None:
    """Worlds keep its data."""
    Declared.classes = {name: each for name, each in Declared.classes.items() if each is not component_type}


def is_saved(component_type: type) -> bool:
    return Declared.classes.get(component_type.__name__) is component_type


def require_declared(component_type: type) -> None:
    """Or what was meant to be saved would silently not be."""
    if component_type in Declared.ever and not is_saved(component_type):
        name = component_type.__name__
        raise TilewrightError(f"{name} cannot be saved: its plugin is off, or another class has its name. Rename one.")


def blank_component(component_type: Any) -> Any:
    """Fields without defaults are empty or zero."""
    required = [f.name for f in dataclasses.fields(component_type) if f.default is f.default_factory]  # both missing
    try:
        hints = get_type_hints(component_type)
        return component_type(**{name: hints[name]() for name in required})
    except (TypeError, NameError):
        raise TilewrightError(f"{component_type.__name__} cannot be added by hand. Give its fields defaults.") from None


def data_of(component: object) -> str:
    """Refuses what would not come back from a file."""
    try:
        text = msgspec.json.encode(component, enc_hook=_from_numpy)
        return canonical(msgspec.to_builtins(msgspec.json.decode(text, type=type(component))))
    except (TypeError, ValueError, OverflowError, msgspec.MsgspecError) as error:
        raise TilewrightError(f"{component!a:.120} cannot be saved: {error}. Give each field its type.") from None


def component_from(component_type: type, data: str) -> Any:
    """None if the class has changed so that the data no longer fits it."""
    try:
        return msgspec.json.decode(data, type=component_type)
    except (msgspec.MsgspecError, TilewrightError):
        return None


def _from_numpy(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"a file cannot hold a {type(value).__name__}")
    return value.tolist()
