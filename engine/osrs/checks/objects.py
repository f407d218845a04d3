"""Checks of placed objects."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array, grid_cells
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.grid import REGION_SHAPE, region_id
from tilewright.engine.osrs.scene.collision import traits_of
from tilewright.engine.world.box import Box
from tilewright.engine.world.checks.problem import Bounds, Fix, Problem, Severity

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

SLOTS = np.array(shapes.SLOTS)
SLOT_NAMES = ("wall", "wall decoration", "scenery", "ground decoration")
EDGES = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])  # by rotation
LARGEST_FOOTPRINT = 16


def title_of(world: "OsrsWorld", object_id: int) -> str:
    name = world.name_of(object_id)
    return f"Object {object_id}" if name == "null" else f"{name} ({object_id})"


def problem_with(row: np.void, kind: str, severity: Severity, message: str, fix: Fix | None) -> Problem:
    return Problem(kind, severity, (row["x"], row["y"], row["plane"]), message, fix)


def removal(row: np.void) -> Fix:
    return Fix("Remove the object", partial(_remove, int(row["handle"])))


def _remove(handle: int, world: "OsrsWorld") -> None:
    world.remove_rows(np.array([handle], np.uint32))


def _reshape(handle: int, shape: int, world: "OsrsWorld") -> None:
    rows = world.rows_of(np.array([handle], np.uint32))
    rows["shape"] = shape
    world.put_rows(rows)


def locked_regions(world: "OsrsWorld", bounds: Bounds) -> Iterator[Problem]:
    for key in world.chunk_keys_in(world.box_of(bounds)):
        if reason := world.traits.lock_of(key, objects=True):
            _, x, y = Box.of_chunk(key, REGION_SHAPE).low
            kind = "missing-key" if world.read_regions[region_id(key)].lacks_key else "unreadable-region"
            yield Problem(kind, "error", (x + 32, y + 32, 0), reason)


def unsound_looks(world: "OsrsWorld", bounds: Bounds) -> Iterator[Problem | None]:
    rows = world.rows_in(world.box_of(bounds))
    codes, places = np.unique(rows["id"].astype(np.int64) << 5 | rows["shape"], return_inverse=True)
    flaws = yield from world.checker.looks.flaws_of([(code >> 5, code & 31) for code in codes.tolist()])
    for place in np.flatnonzero(np.array([flaw is not None for flaw in flaws], bool)[places]).tolist():
        row, flaw = rows[place], flaws[places[place]]
        assert flaw
        fix = removal(row)
        if flaw.better_shape is not None:
            label = f'Make it "{shapes.SHAPE_NAMES[flaw.better_shape]}"'
            fix = Fix(label, partial(_reshape, int(row["handle"]), flaw.better_shape))
        yield problem_with(row, flaw.kind, flaw.severity, f"{title_of(world, int(row['id']))} {flaw.text}", fix)


def shared_slots(world: "OsrsWorld", bounds: Bounds) -> Iterator[Problem]:
    """The client builds in order of id, and keeps the last."""
    rows = world.rows_in(world.box_of(bounds))
    rows = rows.compress(SLOTS[rows["shape"]] != shapes.SCENERY_SLOT)
    slots = _tiles(rows) << 2 | SLOTS[rows["shape"]]
    order = np.lexsort((rows["id"], slots))
    for place in np.flatnonzero(np.diff(slots[order]) == 0).tolist():
        hidden, shown = rows[order[place]], rows[order[place + 1]]
        message = (
            f"{title_of(world, int(hidden['id']))} is hidden by {title_of(world, int(shown['id']))}: "
            f"a tile shows one {SLOT_NAMES[SLOTS[hidden['shape']]]}."
        )
        fix = Fix("Remove the hidden one", removal(hidden).apply)
        yield problem_with(hidden, "shared-slot", "warning", message, fix)


def crowded_tiles(world: "OsrsWorld", bounds: Bounds) -> Iterator[Problem]:
    (_, west, south), high = world.box_of(bounds)
    box = Box((0, west - LARGEST_FOOTPRINT, south - LARGEST_FOOTPRINT), high)
    rows, sizes = _scenery(world, box)
    if not len(rows):
        return
    own = (rows["x"] >= west) & (rows["y"] >= south)
    ends = 0, int((rows["x"] + sizes[0])[own].max(initial=0)), int((rows["y"] + sizes[1])[own].max(initial=0))
    if (wider := box.union(Box(box.low, ends))) != box:
        rows, sizes = _scenery(world, wider)
    owners, east, north = grid_cells(*sizes)
    _, places, counts = np.unique(_tiles(rows)[owners] + (east << 16) + north, return_inverse=True, return_counts=True)
    if not (crowded := counts[places] > shapes.MOST_SCENERY_ON_A_TILE).any():
        return
    owners, places, standing = owners[crowded], places[crowded], np.zeros_like(counts)
    suspects = np.unique(owners)
    for number in suspects[np.lexsort((_tiles(rows)[suspects], rows["id"][suspects]))].tolist():
        if standing[covered := places[owners == number]].max() < shapes.MOST_SCENERY_ON_A_TILE:
            standing[covered] += 1
        else:
            row = rows[number]
            message = f"{title_of(world, int(row['id']))} is not drawn: five other objects already cover its tile."
            yield problem_with(row, "crowded-tile", "warning", message, removal(row))


def _scenery(world: "OsrsWorld", box: Box) -> tuple[Array, Array]:
    """With the widths and lengths that they cover. Only ordinary objects cover more than a tile."""
    rows = world.rows_in(box)
    rows = rows.compress(SLOTS[rows["shape"]] == shapes.SCENERY_SLOT)
    large = (rows["shape"] == shapes.SCENERY) | (rows["shape"] == shapes.DIAGONAL_SCENERY)
    traits, sizes = traits_of(rows.compress(large), world.definitions), np.ones((2, len(rows)), np.intp)
    sizes[:, large] = traits["width"], traits["length"]
    return rows, sizes


def loose_decorations(world: "OsrsWorld", bounds: Bounds) -> Iterator[Problem]:
    """One hangs on any wall of its own tile, or on the back of a wall of the tile that it faces."""
    rows = world.rows_in(world.box_of(bounds))
    if not len(hung := rows.compress(SLOTS[rows["shape"]] == shapes.DECORATION_SLOT)):
        return
    rows = world.rows_in(Box.around(world.cells_of(hung)).grown((0, 1, 1)))
    walls = rows.compress((rows["shape"] <= shapes.SQUARE_POST) | (rows["shape"] == shapes.DIAGONAL_WALL))
    tiles, shape, rotation = _tiles(walls), walls["shape"], walls["rotation"]
    straight, bent = (shape == shapes.STRAIGHT_WALL) | (shape == shapes.L_WALL), shape == shapes.L_WALL
    edges = np.concatenate([(tiles << 2 | rotation)[straight], (tiles << 2 | (rotation + 1) % 4)[bent]])
    backs = (_tiles(hung) + EDGES[hung["rotation"]] @ (1 << 16, 1)) << 2 | (hung["rotation"] + 2) % 4
    held = np.isin(_tiles(hung), tiles) | np.isin(backs, edges) & (hung["shape"] <= shapes.OFFSET_DECORATION)
    for row in hung[~held]:
        message = f"{title_of(world, int(row['id']))} is a wall decoration with no wall to hang on."
        yield problem_with(row, "decoration-without-wall", "warning", message, removal(row))


def _tiles(rows: Array) -> Array:
    """A number for each object's tile, in the order of a region's file."""
    return rows["plane"].astype(np.int64) << 32 | rows["x"].astype(np.int64) << 16 | rows["y"]
