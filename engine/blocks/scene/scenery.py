"""What the systems need to draw a block map."""

import math
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells.access import occupied
from tilewright.engine.blocks.grid import FILLS, FLAGS, MOST_LIGHT, PIECES, SIZE, TILES, TINTS
from tilewright.engine.blocks.scene.assembly import assemble
from tilewright.engine.blocks.scene.figures import BlockFigures
from tilewright.engine.blocks.scene.library import Library
from tilewright.engine.blocks.scene.mesher import mesh_chunk, placed_objects
from tilewright.engine.blocks.scene.plan import draw_plan
from tilewright.engine.camera import Point
from tilewright.engine.scenes.description import Node, Progress, Request, Scene
from tilewright.engine.workers import Job, Workshop
from tilewright.engine.world.batch import HIGHEST_LEVEL, TILE_PICK, Batch, Known
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.scenery import Census
from tilewright.engine.world.storage.store import CellsChanged, Change, RowsChanged
from tilewright.engine.world.world import OBJECTS

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

AROUND = (1, 1, 1)
NO_FACES = np.empty((0, 2), np.uint32)


class BlockVolume:
    def __init__(self, world: "BlockWorld") -> None:
        self._world = world

    @property
    def size(self) -> Index:
        return self._world.size

    @property
    def outside_sky(self) -> int:
        return self._world.light_settings.sky

    @property
    def ambient(self) -> int:
        settings = self._world.light_settings
        return MOST_LIGHT if settings.mode == "unlit" else settings.ambient

    def cells(self, box: Box) -> Array:
        return self._world.lighting.cells(box)

    def take_changes(self) -> list[Box]:
        return self._world.lighting.take_changes()


class BlockScenery:
    needs_workers = False
    ground = None
    keeper = None

    def __init__(self, world: "BlockWorld") -> None:
        self.section_shape = world.store.shape
        self.volume = BlockVolume(world)
        self._world = world
        self._library = Library(world.pieces)
        self.figures = BlockFigures(world, self._library.textures)
        self._changed_numbers: list[int] = []
        self._ceiling = HIGHEST_LEVEL
        # First, so that whoever else hears of a new tile set finds the library up to date.
        world.store.listeners.insert(0, self._follow)

    @property
    def levels(self) -> int:
        return self._world.size[1]

    def reach(self, change: Change) -> list[Box]:
        if isinstance(change, CellsChanged):
            return [] if change.layer == FLAGS else [change.box if change.layer == TINTS else change.box.grown(AROUND)]
        if isinstance(change, RowsChanged):
            return [self._around_objects(rows) for rows in (change.removed, change.added) if len(rows)]
        chunks, shape = self._world.store.chunks, self.section_shape
        if change.name == SIZE:  # pick ids count cells across the whole map
            return [Box.of_chunk(key, shape) for key in chunks]
        if change.name != PIECES or not self._changed_numbers:
            return []
        changed = np.zeros(len(self._library.forms), bool)
        changed[self._changed_numbers] = True
        return [
            Box.of_chunk(key, shape).grown(AROUND)
            for key, chunk in chunks.items()
            if changed.take(chunk.layers[TILES]).any() or changed.take(chunk.tables[OBJECTS]["id"]).any()
        ]

    def cut_above(self, level: int) -> list[Box]:
        width, height, depth = self._world.size
        old, self._ceiling = self._ceiling, level
        return [Box((0, y, 0), (width, y + 1, depth)) for y in (old, level) if old != level and y < height - 1]

    def pick_of(self, tile: Index) -> int:
        return TILE_PICK | int(np.ravel_multi_index(self._world.root_of(tile), self._world.size, mode="clip"))

    def picks_of(self, cells: Array) -> Array:
        inside = cells[self._world.bounds.holds_each(cells)]
        return TILE_PICK | np.ravel_multi_index(tuple(inside.T), self._world.size)

    def tile_of(self, pick: int) -> Index | None:
        width, height, depth = self._world.size
        rest, z = divmod(pick & ~TILE_PICK, depth)
        x, y = divmod(rest, height)
        return (x, y, z) if pick & TILE_PICK and x < width else None

    def occupied(self, box: Box) -> Box:
        return occupied(self._world, box) or Box(box.low, (box.high[0], 1, box.high[2]))

    def job(self, key: Index, box: Box, known: Known) -> Job:
        return lambda _: mesh_chunk(self._world, key, self._library, self._ceiling, known)

    def accept(self, outcome: Batch) -> Batch:
        return outcome

    def preview(self, rows: Array, known: Known, *, grounded: bool) -> Batch:
        placed = placed_objects(rows, self._library)
        placed["level"] = 0
        return assemble((0, 0, 0), np.zeros((2, 3)), placed, NO_FACES, self._library, known, lit=False)

    def census(self, key: Index) -> Job:
        def count(_: Workshop) -> Census:
            batch = mesh_chunk(self._world, key, self._library, HIGHEST_LEVEL, Known())
            chunk = self._world.store.chunks[key]
            return Census(len(chunk.tables[OBJECTS]), batch.triangles, None, int(np.count_nonzero(chunk.layers[TILES])))

        return count

    def describe(self, request: Request, job: Progress) -> Scene:
        from tilewright.engine.blocks.export.describing import describe

        return describe(self._world, request, job)

    def describe_alone(self, wanted: str, request: Request) -> list[Node]:
        from tilewright.engine.blocks.export.describing import describe_alone

        return describe_alone(self._world, wanted, request)

    def minimap(self, box: Box, plane: int | None) -> Array:
        return draw_plan(self._world, box, HIGHEST_LEVEL if plane is None else plane)

    def to_view(self, point: Point) -> Point:
        return point[0], point[2], point[1]

    def corners(self, box: Box) -> tuple[Point, Point]:
        return box.low, box.high

    def centre(self, box: Box) -> Point:
        """The highest tile in its middle."""
        x, _, z = ((low + high) / 2 for low, high in zip(*box, strict=True))
        column = Box((int(x), box.low[1], int(z)), (int(x) + 1, box.high[1], int(z) + 1))
        filled = np.flatnonzero(self._world.store.read(TILES, column, FILLS[TILES]))
        return x, box.low[1] + float(filled.max(initial=0)) + 0.5, z

    def _follow(self, change: Change) -> None:
        if not isinstance(change, CellsChanged | RowsChanged) and change.name == PIECES:
            self._changed_numbers = self._library.follow(change.after)

    def _around_objects(self, rows: Array) -> Box:
        """An object can hide the faces of the cubes that it lies against."""
        pieces = self._world.pieces
        footprints = [pieces[number].footprint for number in np.unique(rows["id"]).tolist() if number < len(pieces)]
        offset = max(float(np.abs(rows[column]).max()) for column in ("dx", "dy", "dz"))
        reach = max((max(box.shape) for box in footprints), default=1) + math.ceil(offset)
        return Box.around(self._world.cells_of(rows)).grown((reach, reach, reach))
