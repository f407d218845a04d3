"""A spawn, zone or trigger: a named box of cells with typed properties. It means something only to a game."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import msgspec
import numpy as np

from tilewright.engine.arguments import whole_number, whole_numbers
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index

KINDS = SPAWN, ZONE, TRIGGER = "spawn", "zone", "trigger"
LONGEST_NAME = 200
MOST_NPC = (1 << 24) - 1


class Colour(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A property's value, as in `Colour("#ff8000")`. Two more digits give its alpha."""

    colour: str

    def __post_init__(self) -> None:
        if not isinstance(self.colour, str) or not re.fullmatch("#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?", self.colour):
            raise TilewrightError(f'{self.colour!r:.40} is not a colour. Write it as "#rrggbb" or "#rrggbbaa".')
        msgspec.structs.force_setattr(self, "colour", f"{self.colour.lower()}ff"[:9])

    @property
    def rgba(self) -> int:
        return int(self.colour[1:], 16)


Value: TypeAlias = str | int | float | bool | Colour


class Properties(Mapping[str, Value]):
    """Read-only, and sorted by name. Among these 1, 1.0 and True are three different values."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        if not isinstance(values, Mapping):
            raise TilewrightError(f"Properties are a dict of names and values, not {values!r:.40}.")
        self._values = {name: _value(name, values[name]) for name in sorted(map(_name, values))}
        self._typed = tuple((name, type(value), value) for name, value in self._values.items())

    def __getitem__(self, name: str) -> Value:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        return self._typed == other._typed if isinstance(other, Properties) else self._values == other

    def __hash__(self) -> int:
        return hash(self._typed)

    def __repr__(self) -> str:
        return repr(self._values)


@dataclass(frozen=True)
class Marker:
    name: str  # no other in its world has it
    kind: str
    at: Index  # its lowest corner: (x, y, plane) in a cache, (x, y, z) in a block map
    size: Index  # along the same axes
    rotation: int  # it faces north, east, south or west
    npc: int | None
    properties: Properties

    @classmethod
    def checked(cls, name: Any, kind: Any, at: Any, size: Any, rotation: Any, npc: Any, properties: Any) -> "Marker":
        """From what a script or a file gives."""
        if kind not in KINDS:
            raise TilewrightError(f"{kind!r:.40} is not a kind of marker. Use one of: {', '.join(KINDS)}.")
        size = _three("size", size)
        if min(size) < 1:
            raise TilewrightError(f"A marker cannot have the size {size}. Make each side at least 1.")
        if npc is not None and (kind != SPAWN or not 0 <= (npc := whole_number("An NPC id", npc)) <= MOST_NPC):
            raise TilewrightError(f"A {kind} cannot have the NPC {npc!r:.40}. Give a spawn one from 0 to {MOST_NPC:,}.")
        properties = properties if isinstance(properties, Properties) else Properties(properties)
        return cls(_name(name), kind, _three("at", at), size, whole_number("A rotation", rotation) % 4, npc, properties)

    @property
    def box(self) -> Box:
        """Along the axes of `at`."""
        return Box.of_shape(self.size, self.at)


def _three(what: str, values: Any) -> Index:
    a, b, c = whole_numbers(values, 3, f'A marker\'s "{what}" is three whole numbers')
    return a, b, c


def _name(name: Any) -> str:
    if not isinstance(name, str) or not name.strip() or len(name) > LONGEST_NAME or not _is_line(name):
        raise TilewrightError(f"{name!a:.60} cannot be a name. Use one line of 1 to {LONGEST_NAME} characters.")
    return name


def _is_line(text: str) -> bool:
    return not re.search("[\x00-\x1f\ud800-\udfff]", text)


def _value(name: str, value: Any) -> Value:
    value = value.item() if isinstance(value, np.generic) else value
    if (
        type(value) in (bool, Colour)
        or (type(value) is int and abs(value) < 1 << 53)
        or (type(value) is float and math.isfinite(value))
        or (type(value) is str and not re.search("[\ud800-\udfff]", value))
    ):
        return value
    raise TilewrightError(
        f'The property "{name}" cannot hold this {type(value).__name__}. '
        "Use Unicode text, a finite number (whole ones below 2**53), True, False or a Colour."
    )
