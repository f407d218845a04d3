"""What a piece does to the cells that it fills, as a tile or as an object."""

from dataclasses import replace

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.piece import Filling
from tilewright.engine.blocks.sides import ALL_SIDES, BOTTOM, TOP, TURNED_BITS, side_bits, turned
from tilewright.engine.blocks.tileset.meshes.coverage import Coverage, cells_reached
from tilewright.engine.blocks.tileset.meshes.looks import Look
from tilewright.engine.blocks.tileset.schema import Definition
from tilewright.engine.world.box import Box

# A cell of a large tile that is covered from above, but not closed, removes this much light.
_SHADE = 0.4
_LEAST_SHADING = 0.2


def turned_filling(filling: Filling, turns: int) -> Filling:
    bits = TURNED_BITS[turns]
    cells, halves = turned(filling.cells, turns), turned(filling.half_walls, turns)
    return replace(filling, cells=cells, closed=bits[filling.closed], hides=bits[filling.hides], half_walls=halves)


def fill(tile: Definition, look: Look, footprint: Box, offset: Array | None) -> Filling:
    """Unturned. With an offset it is an object, which takes the cells that it reaches instead of its footprint."""
    large = footprint.shape != (1, 1, 1)
    listed = None if tile.opaque_sides == "auto" else side_bits(tile.opaque_sides)
    if offset is None and not large and listed is not None:
        sides = np.array([listed], np.uint8)
        light, solid = np.array([tile.light], np.uint8), np.array([len(look.collision) > 0])
        return Filling(np.zeros((1, 3), np.intp), sides, sides, np.array([tile.translucency], float), light, solid)

    probe = look.probe
    if offset is None:
        coverage = Coverage(probe, np.zeros(3), np.array(footprint.low), np.array(footprint.high) - 1)
    else:
        # It must also be found in the cells that only its collision mesh reaches.
        points = np.concatenate([[probe.low, probe.high], look.collision.reshape(-1, 3)]) + offset
        coverage = Coverage(probe, offset, *cells_reached(points.min(axis=0), points.max(axis=0)))
    count = len(coverage.cells)
    closed, hides = coverage.walls(by_opacity=listed is None)
    translucency, light = np.zeros(count), np.zeros(count, np.uint8)
    light[coverage.cell_at(probe.lamp)] = tile.light
    if large:
        allowed = ALL_SIDES if listed is None else listed
        closed, hides = closed & allowed, hides & allowed
        translucency = _shade(coverage, closed, tile.translucency)
    else:
        main = coverage.cell_at((probe.low + probe.high) / 2)
        translucency[main] = tile.translucency
        if listed is not None:
            closed[:] = 0
            closed[main] = listed
            hides &= closed
    if look.mesh.animations and tile.animation is not None:
        hides[:] = 0
    solid = coverage.solid() if count > 1 else np.array([len(look.collision) > 0])
    columns = coverage.cells, closed, hides, translucency, light, solid
    if offset is None:
        return Filling(*columns)
    used = solid | (closed > 0) | (light > 0) | (translucency > 0)
    filling = Filling(*(column[used] if used.any() else column for column in columns))
    return replace(filling, half_walls=coverage.half_walls(closed)) if listed is None else filling


def _shade(coverage: Coverage, closed: Array, translucency: float) -> Array:
    if translucency:
        filled = np.max([coverage.shares(axis, by_opacity=False) for axis in range(3)], axis=0)
        return np.where(filled < _LEAST_SHADING, 0, filled * translucency)
    covered = coverage.shares(1, by_opacity=True)
    return np.where((covered < _LEAST_SHADING) | (closed & (TOP | BOTTOM) > 0), 0, covered * _SHADE)
