"""A MagicaVoxel scene as cells: a voxel is a white cube, tinted with its colour."""

import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.files import MAP_SUFFIX
from tilewright.engine.blocks.grid import COLLIDABLE, FLAGS, TILES, TINTS, check_shape
from tilewright.engine.blocks.pieces import Pieces
from tilewright.engine.blocks.prefabs.prefab import BlockPrefab
from tilewright.engine.blocks.tileset import empty_tileset
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import require_unused, unused_name
from tilewright.engine.models.vox import GLASS, GLOWING, SOLID, Z_UP_TO_Y_UP, VoxScene
from tilewright.engine.paths import read_file
from tilewright.engine.world.box import Index
from tilewright.engine.world.prefab import MOST_PREFAB_CELLS

MOST_VOXELS = 1 << 25
_CUBE = {"cube": True, "texture": None}
DEFINITIONS: dict[int, dict[str, Any]] = {
    SOLID: {"name": "voxel", **_CUBE, "opaqueSides": ["ALL"]},
    GLASS: {"name": "glass voxel", **_CUBE, "alpha": True},
    GLOWING: {"name": "glowing voxel", **_CUBE, "opaqueSides": ["ALL"], "light": 14},
}


class Voxels(NamedTuple):
    cells: Array  # from (0, 0, 0); of two in one place the later counts
    colours: Array
    size: Index
    scene: VoxScene


def read_voxels(path: Path) -> Voxels:
    if not (data := read_file(path)):
        raise TilewrightError(f"{path} is empty. Export or download it again.")
    try:
        scene = VoxScene(data)
        placed = [(n, Z_UP_TO_Y_UP @ each) for n, matrices in scene.placements().items() for each in matrices]
        if not (placed := [(n, matrix) for n, matrix in placed if len(scene.models[n])]):
            raise TilewrightError("It has no voxels that show. Unhide some, and save it again.")
        if (count := sum(len(scene.models[n]) for n, _ in placed)) > MOST_VOXELS:
            raise TilewrightError(f"It has {count:,} voxels, and {MOST_VOXELS:,} is the most. Split the scene.")
        if not all((np.abs(matrix) < 1 << 30).all() for _, matrix in placed):
            raise ValueError("a model is impossibly far away")
        cells = np.concatenate([_cells(scene.models[n], scene.sizes[n], matrix) for n, matrix in placed])
        cells -= cells.min(0)
        width, height, depth = (cells.max(0) + 1).tolist()
        check_shape((width, height, depth))
    except TilewrightError as error:
        raise TilewrightError(f"Cannot import {path}. {error}") from error
    except (ValueError, IndexError, OverflowError, struct.error) as error:
        raise TilewrightError(f"{path} is damaged: {error}. Export or download it again.") from error
    return Voxels(cells, np.concatenate([scene.models[n][:, 3] for n, _ in placed]), (width, height, depth), scene)


def _cells(voxels: Array, size: Array, matrix: Array) -> Array:
    """It is a voxel's centre that turns."""
    turn = matrix[:3, :3].T
    shift = np.floor((0.5 - size // 2) @ turn + matrix[:3, 3]).astype(np.int32)
    return voxels[:, :3] @ turn.astype(np.int32) + shift


def prefab_of(voxels: Voxels, world: BlockWorld, path: Path) -> BlockPrefab:
    """Inside an edit, since the tile set gets the cubes that it lacks, and a map that is too small grows."""
    if np.prod(voxels.size) > MOST_PREFAB_CELLS:
        size = " x ".join(map(str, voxels.size))
        raise TilewrightError(
            f"{path} is {size}, too large to paste. Make a map of it: tilewright import {path.name} NEW{MAP_SUFFIX}"
        )
    if any(np.greater(voxels.size, world.size)):
        world.resize(np.maximum(voxels.size, world.size).tolist())
    _define(world, voxels)
    with BlockWorld(world.path, world.pieces, voxels.size) as scratch:
        with scratch.store.filling():
            _fill(scratch, voxels)
        return scratch.copy(scratch.bounds)


def create_map(file: Path, path: Path) -> dict[str, Any]:
    """Writes a map of just the scene's size, with a tile set of its own beside it."""
    if not path.name.lower().endswith(MAP_SUFFIX):
        raise TilewrightError(f"There is no {path}. For a new map, end its name in {MAP_SUFFIX}.")
    require_unused(path := path.absolute())
    voxels, tiles = read_voxels(file), unused_name(path.with_name(f"{path.name[: -len(MAP_SUFFIX)]}-tiles.json"))
    with BlockWorld(path, Pieces(empty_tileset(tiles)), voxels.size) as world:
        with world.store.filling():
            _define(world, voxels)
            _fill(world, voxels)
        try:
            world.save()
        except BaseException:
            if tiles.exists():
                tiles.unlink()
            raise
    return {"size": list(voxels.size), "voxels": len(voxels.cells), "tileset": str(tiles)}


def _kinds(voxels: Voxels) -> list[int]:
    return np.unique(voxels.scene.kinds[np.flatnonzero(np.bincount(voxels.colours))]).tolist()


def _define(world: BlockWorld, voxels: Voxels) -> None:
    lacking = [DEFINITIONS[kind] for kind in _kinds(voxels) if DEFINITIONS[kind]["name"] not in world.tileset.names]
    if lacking:
        world.set_tileset(world.tileset.with_added(lacking))


def _fill(world: BlockWorld, voxels: Voxels) -> None:
    scene, numbers = voxels.scene, np.zeros(len(DEFINITIONS), np.uint16)
    for kind in _kinds(voxels):
        numbers[kind] = world.pieces.number_of(DEFINITIONS[kind]["name"])
    opacities = np.rint(255 * np.clip(np.nan_to_num(scene.opacities, nan=1), 0, 1))
    tints = np.column_stack([scene.palette, opacities]).astype(np.uint8).view(">u4")[:, 0].astype(np.uint32)
    world.store.write_cells(TILES, voxels.cells, numbers[scene.kinds][voxels.colours])
    world.store.write_cells(TINTS, voxels.cells, tints[voxels.colours])
    world.store.write_cells(FLAGS, voxels.cells, np.uint16(COLLIDABLE))
