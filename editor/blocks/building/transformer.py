"""A block map's part in the commands on the selection."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tilewright.editor.blocks.building import selected
from tilewright.editor.blocks.building.aim import AXES, UP, aim_at, index
from tilewright.editor.blocks.building.prefab_preview import require_room
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.document import Document
from tilewright.editor.pointing import along
from tilewright.editor.tool import Pointer
from tilewright.editor.tools.transform.selection_history import moving
from tilewright.editor.tools.transform.transformer import Transformer, Travel, carrying_markers
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells.access import spelled
from tilewright.engine.blocks.grid import FILLS, TILES
from tilewright.engine.blocks.prefabs.prefab import BlockPrefab
from tilewright.engine.blocks.tools.joining import rejoining
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.prefab_world import Lack
from tilewright.engine.world.tools.transform import centred, move_area, move_objects


class BlockTransformer(Transformer):
    has_placeholders = True

    def bounds(self, document: Document) -> Box | None:
        return selected.bounds(document)

    def title(self, document: Document) -> str:
        return selected.title(document)

    def take(self, document: Document) -> BlockPrefab:
        return selected.take(document)

    def lift(self, document: Document, stamp: Any) -> None:
        selected.lift(document, stamp)

    def delete(self, document: Document) -> None:
        selected.delete(document)

    def move(self, document: Document, by: Index) -> None:
        _put(document, "Move", by)

    def clone(self, document: Document, by: Index) -> None:
        _put(document, "Clone", by, keep=True)

    def turn(self, document: Document, steps: int) -> None:
        _put(document, "Turn", turns=steps)

    def mirror(self, document: Document) -> None:
        _put(document, "Mirror", mirror=True)

    def step(self, view: Array) -> Index:
        return index(view)

    def travel(self, document: Document, start: Pointer) -> Travel:
        """Along the floor, or with Shift up and down."""
        aim = aim_at(document, start, to_build=False)

        def follow(pointer: Pointer) -> Array | None:
            if aim is None:
                return None
            return AXES[UP] * along(document, pointer, aim.point, UP) if pointer.shift else aim.travel(pointer, UP)

        return follow

    def anchor(self, document: Document, box: Box) -> Array:
        """Over a corner, clear of the handles in the middles of its faces."""
        return np.array([box.high[0], box.high[1], box.low[2]], float)

    def choices(self, document: Document, lack: Lack, text: str) -> Iterable[tuple[int | str, str]]:
        return ((name, name) for name in block_world(document).tileset.names if text.casefold() in name.casefold())


def _put(
    document: Document, verb: str, by: Index = (0, 0, 0), turns: int = 0, *, mirror: bool = False, keep: bool = False
) -> None:
    """One tile or object turns where it stands, and more about their middle."""
    world, selection, rows = block_world(document), document.selection, document.selected_rows()
    with (
        moving(document, f"{verb} {selected.title(document)}"),
        carrying_markers(document, turns, mirror=mirror, keep=keep),
    ):
        if selection.tile is not None and turns:
            selection.set(tile=world.turn_tile(selection.tile, turns))
        elif selection.tile is not None and not (mirror or keep):
            _require_free(document, by)
            to = index(np.add(selection.tile, by))
            with rejoining(world, Box.of_cell(selection.tile), Box.of_cell(to)):
                world.move_tile(selection.tile, to)
            selection.set(tile=to)
        elif selection.tile is not None or selection.area:
            _put_cells(document, by, turns, mirror, keep)
        elif turns and len(rows) == 1:
            world.put_rows(world.turned_rows(rows, turns))
        else:
            selection.set(move_objects(world, selection.handles, by, turns, mirror, keep=keep))


def _put_cells(document: Document, by: Index, turns: int, mirror: bool, keep: bool) -> None:
    world, selection, box = block_world(document), document.selection, selected.bounds(document)
    assert box
    stamp, link = selected.take(document), selected.link(document)
    image = stamp.turned(turns, mirror)
    to = centred(image, box).moved(by)
    require_room(world, to, image.held if link and not link.skip_empty else image.filled, None if keep else box)
    if selection.tile is not None:
        _require_free(document, by)
    if link and keep:
        world.link(link.path, to.low, link.turns, link.mirror, skip_empty=link.skip_empty)
    elif link:
        world.move_link(link, to.low, turns + (-link.turns if mirror else link.turns), link.mirror != mirror)
    else:
        with rejoining(world, box, to):
            if area := selection.area:
                move_area(world, area, by, turns, mirror, keep=keep, skip_empty=True)
            else:
                if not keep:
                    world.lift(stamp, box)
                world.paste(image, to.low, skip_empty=True)
    if selection.tile is None:
        selection.set(box=Area(to, image.held))
    else:
        selection.set(tile=world.root_of(index(np.add(selection.tile, by))))


def _require_free(document: Document, by: Index) -> None:
    """A single tile never takes the place of another."""
    world, box = block_world(document), selected.bounds(document)
    assert box
    taken = np.argwhere(world.store.read(TILES, to := box.moved(by), FILLS[TILES])) + to.low
    for cell in taken[~box.holds_each(taken)][:1]:
        name = world.name_of(world.tiles[index(cell)])
        raise TilewrightError(f'"{name}" is in the way at {spelled(cell)}. Erase that first.')
