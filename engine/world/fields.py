"""How a kind of world describes its tiles and objects, and says what of them can be edited."""

from collections.abc import Mapping
from typing import Any, Protocol

from msgspec import Struct

from tilewright.engine.world.box import Index


class Field(Struct, frozen=True):
    name: str  # a layer, or a column of the objects
    label: str
    step: int = 1
    choices: Mapping[int, str] | None = None
    bits: Mapping[int, str] | None = None
    colour: bool = False  # 0xRRGGBBAA
    fraction: bool = False  # a float


QUARTER_TURNS = {turns: f"{turns * 90}°" for turns in range(4)}


class Describer(Protocol):
    """Words and fields for tiles, by index, and for objects, by their row."""

    def tile_title(self, index: Index) -> str: ...

    def tile_details(self, index: Index) -> str: ...

    def tile_fields(self, index: Index) -> list[Field]: ...

    def object_title(self, row: Any) -> str: ...

    def object_details(self, row: Any) -> str: ...

    def object_fields(self, row: Any) -> list[Field]: ...

    def object_facts(self, row: Any) -> dict[str, str]:
        """What is shown but cannot be edited."""
