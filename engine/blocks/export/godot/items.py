"""The items of a mesh library. A file remembers their ids, so that cells painted in Godot outlast another export."""

from itertools import chain
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta

from tilewright.engine.blocks.grid import MOST_TILES, WHITE
from tilewright.engine.errors import TilewrightError
from tilewright.engine.loose_json import read_json

FILE, FORMAT, VERSION = "items.json", "tilewright-godot-items", 1
MOST_ITEMS = 8192
FIRST_VARIANT = 1 << 15


class Look(NamedTuple):
    """A cell of a GridMap has no tint or flags, so each combination is an item."""

    tile: int
    tint: int
    solid: bool | None  # None is as its definition says


class _Item(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    id: Annotated[int, Meta(ge=0, le=MOST_TILES)]
    tile: Annotated[int, Meta(ge=0, le=MOST_TILES)]
    tint: Annotated[str, Meta(pattern=r"^#[0-9a-f]{8}\Z")] = "#ffffffff"
    solid: bool | None = None


class _File(msgspec.Struct):
    format: str
    version: int
    items: list[_Item] = []


class Items:
    def __init__(self, previous: Path) -> None:
        self.ids: dict[Look, int] = {}
        if previous.exists():
            remedy = "Restore it, or delete it to number the items afresh."
            try:
                file = msgspec.convert(read_json(previous), _File)
            except (msgspec.ValidationError, TilewrightError) as error:
                raise TilewrightError(f"{previous} is damaged. {remedy}") from error
            if file.format != FORMAT or file.version > VERSION:
                raise TilewrightError(f"{previous} is from another program or a newer Tilewright. Update, or move it.")
            self.ids = {Look(each.tile, int(each.tint[1:], 16), each.solid): each.id for each in file.items}
            if len(set(self.ids.values())) < len(file.items):
                raise TilewrightError(f"{previous} lists an item twice. {remedy}")
        self._taken = set(self.ids.values())
        self._spare = (id_ for id_ in chain(range(FIRST_VARIANT, MOST_TILES), range(FIRST_VARIANT)))

    def id_of(self, look: Look) -> int:
        """A plain tile's is its number in the map."""
        if look not in self.ids:
            if len(self.ids) >= MOST_ITEMS:
                raise TilewrightError(
                    f"A GridMap needs an item for each tile in each tint, and that is over {MOST_ITEMS:,}. "
                    "Use fewer tints, or export glTF with Godot collision."
                )
            plain = look[1:] == (WHITE, None) and look.tile not in self._taken
            self.ids[look] = look.tile if plain else next(id_ for id_ in self._spare if id_ not in self._taken)
            self._taken.add(self.ids[look])
        return self.ids[look]

    def encoded(self) -> bytes:
        items = [_Item(id_, look.tile, f"#{look.tint:08x}", look.solid) for look, id_ in self.ids.items()]
        file = _File(FORMAT, VERSION, sorted(items, key=lambda item: item.id))
        return msgspec.json.format(msgspec.json.encode(file), indent=1) + b"\n"
