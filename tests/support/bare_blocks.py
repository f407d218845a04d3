"""A block map reduced to its store, with pieces whose effects a test states outright."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from tilewright.engine.blocks.grid import FILLS, LIGHT, OBJECT, SIZE, LightSettings, pack_offsets
from tilewright.engine.blocks.piece import Filling
from tilewright.engine.blocks.sides import TURNED_BITS, turned
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.chunks import Blank
from tilewright.engine.world.storage.store import Store
from tilewright.engine.world.world import World


@dataclass(frozen=True)
class Cell:
    at: tuple = (0, 0, 0)
    closed: int = 0
    translucency: float = 0.0
    light: int = 0
    hides: int = 0
    solid: bool = True


@dataclass(frozen=True, eq=False)
class BarePiece:
    cells: tuple = (Cell(),)
    collision: np.ndarray = field(default_factory=lambda: np.empty((0, 3, 3)))
    collidable: bool = True

    @property
    def footprint(self):
        return Box.around(np.array([cell.at for cell in self.cells]))

    def filling(self, turns, offset=None):
        return _filling(self.cells, turns, tuple(round(step) for step in offset or (0, 0, 0)))


@cache
def _filling(cells, turns, shift):
    return Filling(
        turned([cell.at for cell in cells], turns) + shift,
        TURNED_BITS[turns, [cell.closed for cell in cells]],
        TURNED_BITS[turns, [cell.hides for cell in cells]],
        np.array([cell.translucency for cell in cells], float),
        np.array([cell.light for cell in cells], np.uint8),
        np.array([cell.solid for cell in cells]),
    )


def layers(world, *names):
    return [world.store.read(name, world.bounds, FILLS[name]) for name in names]


def piece(**effects):
    return BarePiece((Cell(**effects),))


class BareWorld:
    """Pieces are numbered from 1. Nothing is checked."""

    object_type, cell_columns = OBJECT, ("x", "y", "z")
    chunk_keys_in, rows_in, rows_of, inside = World.chunk_keys_in, World.rows_in, World.rows_of, World.inside
    remove_rows, cells_of = World.remove_rows, World.cells_of

    def __init__(self, size, pieces, chunk=(32, 32, 32), **light):
        self.store = Store(chunk, Blank(chunk, FILLS, {"objects": OBJECT}))
        self.store.values |= {SIZE: size, LIGHT: LightSettings(**light), "pieces": (None, *pieces)}
        self.edits = []

    size = property(lambda self: self.store.values[SIZE])
    bounds = property(lambda self: Box((0, 0, 0), self.size))
    light_settings = property(lambda self: self.store.values[LIGHT])
    pieces = property(lambda self: self.store.values["pieces"])

    def _require_open(self):
        pass

    def name_of(self, number):
        return f"piece {number}"

    def chunk_keys(self):
        return list(self.store.chunks)

    @contextmanager
    def edit(self):
        self.store.begin("Edit")
        yield
        if edit := self.store.commit():
            self.edits.append(edit)

    def undo(self):
        if self.edits:
            self.store.apply(self.edits.pop().reversed())

    def fill(self, box, tiles, rotation=0, flags=1, offsets=0):
        for layer, values in (("tiles", tiles), ("rotations", rotation), ("flags", flags), ("offsets", offsets)):
            self.store.write(layer, box, np.broadcast_to(np.asarray(values, FILLS[layer].dtype), box.shape))

    def stamp(self, number, root, rotation=0):
        """Places a tile over its whole footprint, if that is in the map."""
        offsets = self.pieces[number].filling(rotation).cells
        if self.bounds.holds_each(offsets + root).all():
            for offset in offsets:
                cell = tuple((offset + root).tolist())
                self.fill(Box.of_cell(cell), number, rotation, offsets=pack_offsets(offset))

    def add_object(self, number, cell, offset=(0, 0, 0), rotation=0):
        rows = np.array([(self.store.new_handles(1)[0], number, *cell, *offset, rotation, 0xFFFFFFFF)], OBJECT)
        key = tuple(at // side for at, side in zip(cell, self.store.shape, strict=True))
        self.store.exchange_rows("objects", key, rows[:0], rows)
        return int(rows["handle"][0])

    def resize(self, size):
        for axis in range(3):
            cut = Box(tuple(size[axis] if other == axis else 0 for other in range(3)), self.size)
            if not cut.empty:
                self.fill(cut, 0, flags=0)
                self.remove_rows(self.rows_in(cut)["handle"])
        self.store.set_value(SIZE, size)
