"""What stands in the part of a map that is exported."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.grid import COLLIDABLE, FLAGS, OFFSETS, ROTATIONS, TILES, TINTS
from tilewright.engine.blocks.objects import OFFSET_DECIMALS, in_order, offsets_of
from tilewright.engine.blocks.pieces import numbers_in
from tilewright.engine.scenes.description import Node, Request, marker_node
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import join_rows
from tilewright.engine.world.world import OBJECTS

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


# A tile by its root, an object, or with number 0 a cell that is solid and empty.
THING = np.dtype(
    [
        ("cell", "i4", 3),
        ("offset", "f4", 3),
        ("tint", "u4"),
        ("number", "u2"),
        ("turns", "u1"),
        ("solid", "?"),
        ("object", "?"),
    ],
    align=True,
)


@contextmanager
def part_of(world: "BlockWorld", request: Request) -> Iterator["BlockWorld"]:
    """A map with nothing but what was asked for, so that the faces along the cut show."""
    area = request.area
    if area and area.is_box and area.box == world.bounds and request.rows is None:
        yield world
        return
    with world.blank_copy() as part:
        with part.store.filling():
            if area:
                part.paste(world.copy(area), area.box.low, layers=("tiles",))
            if request.rows is not None:
                part.add_rows(request.rows)
            elif area:
                part.add_rows(world.rows_on(area))
        yield part


def things_in(world: "BlockWorld", key: Index) -> Array:
    chunk, low = world.store.chunks[key], Box.of_chunk(key, world.store.shape).low
    layers, rows = chunk.layers, in_order(chunk.tables[OBJECTS])
    solid = layers[FLAGS] & COLLIDABLE != 0
    chosen = np.where(layers[TILES] != 0, layers[OFFSETS] == 0, solid)
    tiles, objects = np.zeros(np.count_nonzero(chosen), THING), np.zeros(len(rows), THING)
    tiles["cell"], tiles["solid"] = np.argwhere(chosen) + low, solid[chosen]
    tiles["number"], tiles["turns"], tiles["tint"] = (layers[name][chosen] for name in (TILES, ROTATIONS, TINTS))
    objects["cell"], objects["offset"], objects["object"] = world.cells_of(rows), offsets_of(rows), True
    objects["number"], objects["turns"], objects["tint"] = rows["id"], rows["rotation"], rows["tint"]
    objects["solid"] = np.isin(rows["id"], [n for n in numbers_in(rows["id"]) if world.pieces[n].collidable])
    return join_rows([tiles, objects])


def centres_of(things: Array) -> Array:
    return things["cell"] + 0.5 + things["offset"].astype(float).round(OFFSET_DECIMALS)


def name_at(name: str, cell: list[int]) -> str:
    return f"{name} at {cell[0]},{cell[1]},{cell[2]}"


def marker_nodes(world: "BlockWorld", request: Request, metres: float) -> list[Node]:
    nodes = []
    for marker in world.markers:
        if request.area and request.area.cut_to(marker.box):
            (x, y, z), (width, height, depth) = (np.array([marker.at, marker.size]) * metres).tolist()
            nodes.append(marker_node(marker, (x + width / 2, y, z + depth / 2), (width, height, depth)))
    return nodes
