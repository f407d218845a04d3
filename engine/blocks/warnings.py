"""What a block map opens in spite of, in words."""

from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.blocks.cells import large_tiles
from tilewright.engine.blocks.cells.access import read, spelled
from tilewright.engine.blocks.cells.large_tiles import Tiles
from tilewright.engine.blocks.grid import OFFSETS
from tilewright.engine.names import first_few
from tilewright.engine.stamps import stamp_of
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


def warnings_in(world: "BlockWorld", box: Box) -> list[str]:
    of_files = *world.saver.warnings, *world.tileset.warnings, *world.watcher.warnings()
    return list(dict.fromkeys([*of_files, *_cramped_tiles(world, box), *_missing_tiles(world)]))


def _missing_tiles(world: "BlockWorld") -> list[str]:
    missing = [f'"{world.name_of(number)}"' for number in world.usage.numbers() if world.pieces.is_missing(number)]
    if not missing:
        return []
    path, listed = world.tileset.path, first_few(missing, 8)
    cause = "lacks these tiles" if stamp_of(path) else "is not there, nor are its tiles"
    return [f"{path} {cause}, so they show as placeholders: {listed}. Put them back, or replace them."]


def _cramped_tiles(world: "BlockWorld", box: Box) -> list[str]:
    if not world.cramped:
        return []
    roots = np.array(sorted(root for root in world.cramped if box.holds(root)), np.intp).reshape(-1, 3)
    tiles = Tiles.at(world.store, roots)
    alone = np.equal(*large_tiles.extents(world.store, roots)).all(1) & (read(world.store, OFFSETS, roots) == 0)
    warnings = []
    for number in world.pieces.large(sorted(set(tiles.numbers[alone].tolist()) - {0})):
        places = roots[alone & (tiles.numbers == number)]
        others = f" and {len(places) - 1:,} other places" if len(places) > 1 else ""
        warnings.append(
            f'"{world.name_of(number)}" has no room for all its cells at {spelled(places[0])}{others}, '
            "so it takes only its root. Move it, or clear the cells around it."
        )
    return warnings
