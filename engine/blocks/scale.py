"""How large a map's cells are meant to be."""

from collections import Counter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


def kit_cell_size(world: "BlockWorld") -> float | None:
    """That of the commonest kit, if kits give most of the kinds of tile in use."""
    tileset, pieces = world.tileset, world.pieces
    names = [pieces.name_of(number) for number in world.usage.numbers() if not pieces.is_missing(number)]
    kits = Counter(kit for name in names if (kit := tileset.definition(name).kit) and kit in tileset.kits)
    return tileset.kits[kits.most_common(1)[0][0]].cell_size if kits.total() > len(names) / 2 else None
