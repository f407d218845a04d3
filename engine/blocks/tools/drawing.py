"""The shapes and fills of the editor's tools, for scripts too. Cells are (n, 3) arrays of x, y, z."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells import large_tiles, stamping
from tilewright.engine.blocks.cells.access import NO_CELLS, checked_cells, codes_of, distinct, parts_in, read
from tilewright.engine.blocks.cells.large_tiles import Tiles
from tilewright.engine.blocks.grid import FILLS, OFFSETS, TILES, TINTS, WHITE, three_numbers, unpack_offsets
from tilewright.engine.blocks.objects import checked_look
from tilewright.engine.blocks.pieces import numbers_in
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

MOST_SHAPE_CELLS = 1 << 21
MOST_FLOOD_CELLS = 100_000
FLOOD_REACH = 128  # cells from the start, along each axis


def line(start: Sequence[int], end: Sequence[int]) -> Array:
    """From one cell to another, both included. Each touches the next, at least by a corner."""
    first, last = np.array(three_numbers(start, "A cell")), np.array(three_numbers(end, "A cell"))
    count = _checked_count(int(np.abs(last - first).max()) + 1)
    return np.floor(np.linspace(first, last, count) + 0.5).astype(np.intp)


def box(corner: Sequence[int], opposite: Sequence[int]) -> Array:
    """Every cell between two corners, both included."""
    return _cells_in(_between(corner, opposite))


def hollow_box(corner: Sequence[int], opposite: Sequence[int], open_axis: int | None = None) -> Array:
    """The shell of a box; of a flat one, its rim. With `open_axis` 1 it has no floor or ceiling."""
    rest, slabs = _between(corner, opposite), []
    for axis in (axis for axis, size in enumerate(rest.shape) if size > 1 and axis != open_axis):
        x, y, z = (int(axis == each) for each in range(3))
        depth = rest.shape[axis] - 1
        slabs += [rest.overlap(rest.moved((x * way, y * way, z * way))) for way in (-depth, depth)]
        rest = rest.grown((-x, -y, -z))
    _checked_count(sum(slab.volume for slab in slabs))
    return np.concatenate([_cells_in(slab) for slab in slabs or [rest]])


def fitting(world: "BlockWorld", cells: ArrayLike, tile: int | str, rotation: int = 0) -> Array:
    """The cells that can take a tile: inside the map and clear of large tiles. Large ones are spaced out."""
    number, places = world.pieces.checked(tile), checked_cells(cells)
    places = places[world.bounds.holds_each(places)]
    if not number or not len(places):
        return places
    there = read(world.store, TILES, places)
    places = places[~np.isin(there, world.pieces.large(numbers_in(there)))]
    if not world.pieces.large([number]) or not len(places):
        return places
    (low,), (high,) = world.pieces.footprints(np.array([number]), np.array([checked_look(rotation, WHITE)[0]]))
    plots = np.abs(places - places[0]) // (high - low + 1) * np.sign(places - places[0])
    places = places[np.sort(np.unique(codes_of(plots), return_index=True)[1])]
    tiles = Tiles.at(world.store, places)._replace(numbers=np.full(len(places), number))
    crowded = stamping.crowded(world, tiles, *(np.broadcast_to(end, places.shape) for end in (low, high)))
    return np.delete(places, list(crowded), 0)


def draw(world: "BlockWorld", cells: ArrayLike, tile: int | str, rotation: int = 0, tint: int = WHITE) -> None:
    """Puts a tile in those of the cells where it fits. Tile 0 erases."""
    world.put_tiles(fitting(world, cells, tile, rotation), tile, rotation, tint)


def flood(
    world: "BlockWorld", start: Sequence[int], within: Sequence[int] | Box | None = None, fences: Array | None = None
) -> Array:
    """The cells that hold what `start` holds, and are joined to it by faces.

    Each row of `fences` is x, y, z and an axis: it parts that cell from the one before it along the axis.
    """
    cell = world.cell_of(start)
    world.require_cells(Box.of_cell(cell))
    allowed = world.bounds if within is None else world.box_of(within).overlap(world.bounds)
    if not allowed.holds(cell):
        return NO_CELLS
    reach = Box.of_cell(cell).grown((FLOOD_REACH,) * 3)
    window = reach.grown((1, 1, 1)).overlap(allowed)
    free = np.pad(world.store.read(TILES, window, FILLS[TILES]) == world.tiles[cell], 1)
    low, strides = np.subtract(window.low, 1), np.array(free.strides)
    barred = np.zeros(free.size, np.uint8)
    if fences is not None:
        fences = fences[window.holds_each(fences[:, :3])]
        np.bitwise_or.at(barred, (fences[:, :3] - low) @ strides, (1 << fences[:, 3]).astype(np.uint8))
    found, count, unvisited = [np.array([(cell - low) @ strides])], 1, free.reshape(-1)
    unvisited[found[0]] = False
    while len(front := found[-1][:, None]) and count <= MOST_FLOOD_CELLS:
        ahead, axes = front + strides, np.array([1, 2, 4])
        near = np.concatenate([ahead[barred[ahead] & axes == 0], (front - strides)[barred[front] & axes == 0]])
        found.append(np.unique(near[unvisited[near]]))
        unvisited[found[-1]] = False
        count += len(found[-1])
    cells = np.stack(np.unravel_index(np.concatenate(found), free.shape), 1) + low
    if count > MOST_FLOOD_CELLS or not reach.holds_each(cells).all():
        raise TilewrightError(
            f"The fill would pass {MOST_FLOOD_CELLS:,} cells, or spread over {FLOOD_REACH} cells from here. "
            "Close the gaps, or keep it within a box."
        )
    return cells


def matching(world: "BlockWorld", tile: int | str, within: Sequence[int] | Box | None = None) -> Array:
    """The cells that hold a tile. A large one counts once, by its root."""
    number, area = world.pieces.checked(tile, 1), world.bounds if within is None else world.box_of(within)
    found, count = [NO_CELLS], 0
    for part, (tiles, offsets) in parts_in(world, area, TILES, OFFSETS):
        found.append(np.argwhere((tiles == number) & (offsets == 0)) + part.low)
        count = _checked_count(count + len(found[-1]))
    return np.concatenate(found)


def replace(world: "BlockWorld", cells: ArrayLike, tile: int | str) -> None:
    """Swaps the tiles in these cells for another, keeping their turns and tints. Refuses if one has no room."""
    old = Tiles.at(world.store, roots_in(world, cells))
    with world.store.all_or_nothing():
        for rotation in np.unique(old.rotations).tolist():
            world.put_tiles(old.roots[old.rotations == rotation], tile, rotation)
        if world.pieces.checked(tile) and len((tinted := old.where(old.tints != WHITE)).roots):
            owner, covered = large_tiles.cells_of(world.store, tinted.roots)
            world.store.write_cells(TINTS, covered, tinted.tints[owner])


def tint(world: "BlockWorld", cells: ArrayLike, colour: int) -> None:
    """Gives the tiles in these cells a tint, 0xRRGGBBAA. Empty cells are passed over."""
    _, covered = large_tiles.cells_of(world.store, roots_in(world, cells))
    world.store.write_cells(TINTS, covered, np.uint32(checked_look(0, colour)[1]))


def roots_in(world: "BlockWorld", cells: ArrayLike) -> Array:
    """The root of each tile that has one of these cells."""
    places = checked_cells(cells)
    places = places[world.bounds.holds_each(places)]
    places = places[read(world.store, TILES, places) != 0]
    return distinct(places - unpack_offsets(read(world.store, OFFSETS, places)))


def _between(corner: Sequence[int], opposite: Sequence[int]) -> Box:
    return Box.around(np.array([three_numbers(cell, "A corner") for cell in (corner, opposite)]))


def _cells_in(area: Box) -> Array:
    return np.indices(area.shape).reshape(3, -1).T + area.low if _checked_count(area.volume) else NO_CELLS


def _checked_count(count: int) -> int:
    if count > MOST_SHAPE_CELLS:
        raise TilewrightError(f"That is over {MOST_SHAPE_CELLS:,} cells, too many at once. Do it in parts.")
    return count
