"""How the select tool aims in a block map."""

import numpy as np

from tilewright.editor.blocks.building import selected
from tilewright.editor.blocks.building.aim import AXES, UP, aim_at, index, workspace
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.document import Document
from tilewright.editor.pointing import along
from tilewright.editor.tool import Pointer
from tilewright.editor.tools.select.footing import Footing, Trace
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells.access import occupied
from tilewright.engine.blocks.tools.drawing import MOST_SHAPE_CELLS
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.tools.select_fields import Tiles


class BlockFooting(Footing):
    lifts = True

    def trace(self, document: Document, start: Pointer) -> Trace:
        aim = aim_at(document, start, to_build=False)

        def follow(pointer: Pointer) -> Array | None:
            if aim is None or (travel := aim.travel(pointer, UP)) is None:
                return None
            return aim.point % 1 + aim.struck + (0 if pointer is start else travel)

        return follow

    def in_view(self, document: Document, points: Array) -> Array:
        return points

    def raised(self, document: Document, base: Box) -> Box:
        x, _, z = base.high
        return base.union(self.tightened(document, Box(base.low, (x, workspace(document).high[UP], z))) or base)

    def search_box(self, document: Document, cell: Index) -> Box:
        return self.everything(document) or Box.of_cell(cell)

    def whole(self, document: Document, area: Area) -> Area:
        return Area.of_box(block_world(document).tile_box(area.box.low)) if area.count == 1 else area

    def everything(self, document: Document) -> Box | None:
        return self.tightened(document, document.block)

    def solid_cells(self, document: Document) -> Array:
        tiles = Tiles(document.world, Area.of_box(workspace(document)), 0)
        if tiles.count > MOST_SHAPE_CELLS:
            raise TilewrightError(f"Over {MOST_SHAPE_CELLS:,} tiles show. Hide some levels, or drag a rectangle.")
        return tiles.cells()

    def stretched(self, document: Document, pointer: Pointer) -> Box | None:
        world, area = block_world(document), document.selection.area
        if area and not area.is_box:
            return None
        if pointer.tile is not None:
            box = world.tile_box(pointer.tile)
            return box.union(selected.bounds(document) or box)
        rows = world.rows_of(np.array([pointer.handle or 0]))
        return Box.around(world.cells_of(rows)).union(area.box) if area and len(rows) else None

    def tightened(self, document: Document, box: Box) -> Box | None:
        return occupied(block_world(document), box.overlap(workspace(document)))

    def grips(self, document: Document, box: Box) -> Array:
        corners = np.array(box)
        return np.where(AXES, corners[:, None], corners.mean(0)).reshape(6, 3)

    def pull(self, document: Document, start: Pointer, pointer: Pointer, grip: Array, axis: int) -> float:
        return along(document, pointer, grip, axis) - along(document, start, grip, axis)

    def holds(self, document: Document, pointer: Pointer) -> bool:
        selection, aim = document.selection, aim_at(document, pointer, to_build=False) if document.selection else None
        if aim is None or aim.row is None:
            return False
        cells = document.world.cells_of(aim.row)
        if selection.area and selection.area.holds_each(cells)[0]:
            return True
        return selection.tile == index(cells[0]) if aim.on_tile else aim.row["handle"][0] in selection.handles
