"""Sorts objects into the categories that can be hidden."""

from functools import cache

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.grid import UNDER_ROOF, unpack_tile
from tilewright.engine.osrs.scene.meshes.mesh import Mesh
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.world.batch import ON_ROOF, ROOF_TILE, Batch
from tilewright.engine.world.box import Box
from tilewright.engine.world.sight import Category

BY_SHAPE = np.array(
    [
        *[Category.WALLS] * 4,
        *[Category.WALL_DECORATIONS] * 5,
        Category.WALLS,
        *[Category.SCENERY] * 2,
        *[Category.ROOFS] * 10,
        Category.GROUND_DECORATIONS,
    ]
)
# A name is told by its last word, since an "Oak chair" is no tree.
TREES = frozenset({"tree", "trees", "oak", "willow", "maple", "yew", "evergreen", "teak", "mahogany", "palm", "pine"})
DOORS = frozenset({"door", "doors", "gate", "gates"})


def categories_of(meshes: list[Mesh], mesh: Array, shape: Array) -> Array:
    """For models that show these meshes in these shapes."""
    named = np.array([named_category(each.look.name, each.look.actions) for each in meshes], int)[mesh]
    return placed_categories(named, shape)


def placed_categories(named: Array, shape: Array) -> Array:
    tree, door = named == Category.TREES, named == Category.DOORS
    categories = BY_SHAPE[shape]
    standing = (categories == Category.SCENERY) | (categories == Category.WALLS)
    return np.select(
        [tree & (categories == Category.SCENERY), door & standing], [Category.TREES, Category.DOORS], categories
    )


@cache
def named_category(name: str, actions: tuple[str, ...]) -> int:
    noun = name.casefold().rpartition(" ")[2]
    if noun in DOORS:
        return Category.DOORS.value
    is_tree = noun in TREES or any(action.casefold().startswith("chop") for action in actions)
    return (Category.TREES if is_tree else Category.SCENERY).value


def mark_rooftops(batch: Batch, rows: Array, window: Window, box: Box) -> None:
    """Lets rooftop tiles, and what stands on them, be hidden with the roofs. `rows` has each instance's object."""
    if (tops := rooftops(window, box)).any():
        (_, west, south), (plane, x, y) = box.low, unpack_tile(batch.ground[:, 0])
        batch.instances["flags"][tops[rows["plane"], rows["x"] - west, rows["y"] - south]] |= ON_ROOF
        batch.ground[tops[plane, x - west, y - south], 1] |= ROOF_TILE


def rooftops(window: Window, box: Box) -> Array:
    """The tiles that lie open to the sky above one that is under a roof. Many roofs are made of these."""
    covered = window.layer("flags", box) & UNDER_ROOF > 0
    return np.logical_or.accumulate(covered) & ~covered & (window.levels(box) > 0)
