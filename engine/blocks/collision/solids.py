"""What is solid in each chunk, worked out when first asked for after a change."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells.access import codes_of
from tilewright.engine.blocks.collision.bodies import BODY, Shapes, bodies_of
from tilewright.engine.blocks.collision.path import Path
from tilewright.engine.blocks.grid import COLLIDABLE, FLAGS, OFFSETS, PIECES, ROTATIONS, TILES, unpack_offsets
from tilewright.engine.blocks.objects import offsets_of
from tilewright.engine.blocks.pieces import numbers_in
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import Chunk, by_chunk, join_rows
from tilewright.engine.world.storage.store import CellsChanged, Change, RowsChanged
from tilewright.engine.world.world import OBJECTS

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


@dataclass(frozen=True, eq=False)
class SolidChunk:
    """Tiles that keep to their cells are found through the grid. All else is a loose body, found by its bounds."""

    chunk: Chunk
    box: Box
    solid: Array  # bool, by cell
    contained: Array  # the solid cells whose mesh keeps to them
    loose: Array
    lows: Array
    highs: Array

    def holds(self, mask: Array, cells: Array) -> Array:
        return mask[tuple((cells - self.box.low).T)]

    def tiles_at(self, cells: Array) -> Array:
        """The bodies that these cells belong to."""
        return _tiles_at(self.chunk, cells - self.box.low, self.box.low)


class Solids:
    def __init__(self, world: "BlockWorld") -> None:
        self._world = world
        self._shapes: Shapes | None = None
        self._stale: set[Index] = set()
        self._numbers: dict[Index, int] = {}
        self._chunks: dict[int, SolidChunk] = {}
        self._bounds = np.empty((2, 0, 3))  # by number: around a chunk and its loose bodies
        world.store.listeners.append(self._note)

    @property
    def shapes(self) -> Shapes:
        if self._shapes is None:
            self._shapes = Shapes(self._world.pieces)
            self._stale.update(self._world.chunk_keys())
        return self._shapes

    def along(self, path: Path, margin: float) -> list[tuple[float, SolidChunk]]:
        """The chunks that may have something within a margin of a path, with the distance to each, nearest first."""
        self._refresh()
        met = path.boxes_met(self._bounds[0], self._bounds[1], margin)
        return [(distance, self._chunks[number]) for distance, number in met if number in self._chunks]

    def near(self, box: Box) -> list[SolidChunk]:
        self._refresh()
        met = np.flatnonzero(within_a_cell(self._bounds[0], self._bounds[1], box))
        return [self._chunks[number] for number in met.tolist() if number in self._chunks]

    def _note(self, change: Change) -> None:
        shape = self._world.store.shape
        if self._shapes is None:
            return
        if isinstance(change, CellsChanged):
            if change.layer in (TILES, ROTATIONS, FLAGS, OFFSETS):
                self._stale.update(change.box.chunk_keys(shape))
        elif isinstance(change, RowsChanged):
            if change.table == OBJECTS:
                for rows in (change.removed, change.added):
                    self._stale.update(key for key, _ in by_chunk(self._world.cells_of(rows), shape))
        elif change.name == PIECES:
            self._shapes = None
            self._stale.update(self._numbers)

    def _refresh(self) -> None:
        shapes, store = self.shapes, self._world.store
        if not self._stale:
            return
        chunks = [chunk for key in sorted(self._stale) if (chunk := store.chunk(key))]
        for chunk in chunks:
            self._numbers.setdefault(chunk.key, len(self._numbers))
        if new := len(self._numbers) - self._bounds.shape[1]:
            self._bounds = np.pad(self._bounds, ((0, 0), (0, new), (0, 0)))
        for chunk in chunks:
            number, box = self._numbers[chunk.key], Box.of_chunk(chunk.key, store.shape)
            solid, contained, large = _tiles(chunk, box, shapes)
            loose = join_rows([large, self._objects(chunk.tables[OBJECTS])])
            self._chunks.pop(number, None)
            if len(loose) or solid.any():
                lows, highs = shapes.bounds(loose)
                self._chunks[number] = SolidChunk(chunk, box, solid, contained, loose, lows, highs)
                self._bounds[:, number] = np.vstack([lows, box.low]).min(0), np.vstack([highs, box.high]).max(0)
        self._stale.clear()

    def _objects(self, rows: Array) -> Array:
        shapes = self.shapes
        colliding = [n for n in numbers_in(rows["id"]) if shapes.pieces[n].collidable and len(shapes[n * 4].triangles)]
        rows = rows.compress(np.isin(rows["id"], colliding))
        bodies = bodies_of(self._world.cells_of(rows), rows["id"].astype(np.int32) * 4 + rows["rotation"])
        bodies["offset"], bodies["handle"] = offsets_of(rows), rows["handle"]
        return bodies


def within_a_cell(lows: Array, highs: Array, box: Box) -> Array:
    """Which of these bounds may have solid cells in a box."""
    return np.all((lows - 1 <= box.high) & (highs + 1 >= box.low), axis=1)


def _tiles(chunk: Chunk, box: Box, shapes: Shapes) -> tuple[Array, Array, Array]:
    """The solid cells, those of them whose mesh keeps to them, and the bodies of the others."""
    tiles, offsets = chunk.layers[TILES], chunk.layers[OFFSETS]
    solid = chunk.layers[FLAGS] & COLLIDABLE != 0
    sprawling = [number for number in numbers_in(tiles[solid]) if not shapes[number * 4].contained]
    if not sprawling and not offsets.any():
        return solid, solid, np.empty(0, BODY)
    loose = solid & (tiles != 0) & (np.isin(tiles, sprawling) | (offsets != 0))
    cells = np.argwhere(loose)
    bodies = _tiles_at(chunk, cells, box.low)
    steps = codes_of(cells + box.low - bodies["root"])
    filled = np.ones(len(cells), bool)
    for placing in np.unique(bodies["placing"]).tolist():
        filling = shapes.pieces[placing >> 2].filling(placing & 3)
        if len(filling.cells) > 1:
            chosen = bodies["placing"] == placing
            filled[chosen] = ~np.isin(steps[chosen], codes_of(filling.cells[~filling.solid]))
    solid[loose] = filled
    return solid, solid & ~loose, bodies[np.unique(codes_of(bodies["root"]), return_index=True)[1]]


def _tiles_at(chunk: Chunk, cells: Array, low: Index) -> Array:
    tiles, rotations, offsets = (chunk.layers[layer][tuple(cells.T)] for layer in (TILES, ROTATIONS, OFFSETS))
    return bodies_of(cells + low - unpack_offsets(offsets * (tiles != 0)), tiles.astype(np.int32) * 4 + rotations)
