"""What blocks walking and projectiles on each tile, as the client works it out."""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array, grid_cells
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.grid import BLOCKED, BRIDGE, REGION_SHAPE, REGION_TILES, all_planes
from tilewright.engine.osrs.regions.files import OBJECT
from tilewright.engine.world.box import Box
from tilewright.engine.world.layers import Layer, Selector, Space
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.storage.chunks import ChunkSource, gather_layer, join_rows
from tilewright.engine.world.storage.store import Store

# The low eight bits are the corners and edges of a tile, clockwise from the north-west.
STEPS = np.array([(-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0)])
BY_OBJECT, BY_DECORATION, BY_FLOOR = 0x100, 0x40000, 0x200000
PROJECTILE_SHIFT = 9
ALL_BITS = 0x27FFFF
REACH = REGION_TILES  # how far a footprint is followed from its south-west tile

TRAITS = np.dtype([(name, np.int32) for name in ("width", "length", "walk_mode", "blocks_projectiles")])


class CollisionLayer(Layer):
    """Worked out at each read, so it is never stale and costs nothing otherwise."""

    def __init__(self, store: Store, space: Space, definitions: Callable[[], Definitions]) -> None:
        super().__init__("collision", store, space, 0, ALL_BITS)
        self._definitions = definitions

    def __setitem__(self, index: tuple[Selector, Selector, Selector], value: ArrayLike) -> None:
        raise TilewrightError("collision is computed, so it cannot be written. Change flags or objects.")

    def _read(self, box: Box) -> Array:
        if box.empty:
            return np.zeros(box.shape, np.int32)
        return collision_in(box, self._store.chunk, self._definitions())


def collision_in(box: Box, chunk_of: ChunkSource, definitions: Definitions) -> Array:
    """A word for each tile. Planes are those walked on, which on a bridge are one lower than those stored."""
    column = all_planes(box)
    flags = gather_layer("flags", column, REGION_SHAPE, chunk_of, np.int32(0))
    floors = np.where(flags & BLOCKED, np.int32(BY_FLOOR), np.int32(0))
    words = np.where(flags[1] & BRIDGE, np.concatenate([floors[1:], np.zeros_like(floors[:1])]), floors)

    rows, planes = _objects_near(column, chunk_of)
    traits = traits_of(rows, definitions)
    x, y = rows["x"].astype(np.intp) - box.low[1], rows["y"].astype(np.intp) - box.low[2]
    copies = 1 + (traits["blocks_projectiles"] << PROJECTILE_SHIFT)
    shape, solid = rows["shape"], blocking(rows, traits) & (planes >= 0)

    def mark(owner: Array, east: Array | int, north: Array | int, bits: Array | int) -> None:
        at_x, at_y = x[owner] + east, y[owner] + north
        inside = (at_x >= 0) & (at_x < box.shape[1]) & (at_y >= 0) & (at_y < box.shape[2])
        cells = planes[owner][inside], at_x[inside], at_y[inside]
        np.bitwise_or.at(words, cells, np.broadcast_to(bits, len(owner))[inside].astype(np.int32))

    posts = (shape == shapes.TRIANGLE_POST) | (shape == shapes.SQUARE_POST)
    sides = (posts, 0), ((shape == shapes.STRAIGHT_WALL) | (shape == shapes.L_WALL), -1), (shape == shapes.L_WALL, 1)
    for (chosen, offset), beyond in product(sides, (0, 1)):
        owner = np.flatnonzero(solid & chosen)
        side = (2 * rows["rotation"][owner].astype(np.intp) + offset) % 8
        east, north = STEPS[side].T * beyond
        mark(owner, east, north, copies[owner] << (side + 4 * beyond) % 8)

    mark(np.flatnonzero(solid & (shape == shapes.GROUND_DECORATION)), 0, 0, BY_DECORATION)
    whole = np.flatnonzero(solid & (shape >= shapes.DIAGONAL_WALL) & (shape < shapes.GROUND_DECORATION))
    owner, east, north = grid_cells(*(np.minimum(traits[side][whole], REACH) for side in ("width", "length")))
    mark(whole[owner], east, north, copies[whole[owner]] * BY_OBJECT)
    return words[box.low[0] : box.high[0]]


def traits_of(rows: Array, definitions: Definitions) -> Array:
    """From the placed definition, whichever state shows. Width and length are as the object is turned."""
    found, inverse = definitions.placed_in(rows)
    traits = np.array([(d.width, d.length, d.walk_mode, d.blocks_projectiles) for d in found], TRAITS).take(inverse)
    odd = rows["rotation"] & 1 > 0
    traits["width"][odd], traits["length"][odd] = traits["length"][odd], traits["width"][odd]
    return traits


def blocking(rows: Array, traits: Array) -> Array:
    """Which objects leave any collision."""
    slots, modes = np.take(shapes.SLOTS, rows["shape"]), traits["walk_mode"]
    return np.where(slots == shapes.GROUND_SLOT, modes == 1, (modes != 0) & (slots != shapes.DECORATION_SLOT))


def _objects_near(box: Box, chunk_of: ChunkSource) -> tuple[Array, Array]:
    """Those that could reach into a box, and the plane on which each is walked into."""
    (_, west, south), (planes, east, north) = box
    around = Box((0, max(west - REACH + 1, 0), max(south - REACH + 1, 0)), (planes, east + 1, north + 1))
    found, bridges = [np.empty(0, OBJECT)], [np.empty(0, bool)]
    for key in around.chunk_keys(REGION_SHAPE):
        if chunk := chunk_of(key):
            rows = chunk.tables[OBJECTS]
            x, y = rows["x"], rows["y"]
            rows = rows.compress((x >= around.low[1]) & (x <= east) & (y >= around.low[2]) & (y <= north))
            found.append(rows)
            bridges.append(chunk.layers["flags"][1, rows["x"] % REGION_TILES, rows["y"] % REGION_TILES] & BRIDGE > 0)
    rows = join_rows(found)
    return rows, rows["plane"].astype(np.intp) - np.concatenate(bridges)
