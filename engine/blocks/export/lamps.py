"""Tiles and objects that give light, as the lights of a scene."""

from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.export.contents import name_at
from tilewright.engine.blocks.objects import OFFSET_DECIMALS
from tilewright.engine.blocks.pieces import numbers_in
from tilewright.engine.scenes.description import Node, Progress

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

MOST_LAMPS = 1024
GODOT_ENERGY = 2.0  # of a lamp that stands alone, one cell from it
NEAR = 2.0  # cells; lamps that are closer together shine as one


def lamps_among(world: "BlockWorld", things: Array) -> Array:
    return things[np.isin(things["number"], [n for n in numbers_in(things["number"]) if _level(world, n)])]


def lamp_nodes(world: "BlockWorld", lamps: Array, metres: float, job: Progress, *, for_godot: bool) -> list[Node]:
    """A lake of lava would be too many lights, so there one stands for its neighbours."""
    if world.light_settings.mode != "full":
        return []
    kept, side = lamps, 1
    while len(kept) > MOST_LAMPS:
        side *= 2
        kept = lamps[np.unique(lamps["cell"] // side @ (1 << 24, 1 << 12, 1), return_index=True)[1]]
    if side > 1:
        job.warn(f"There are {len(lamps):,} lamps, so {len(kept):,} lights that are spread among them stand for them.")
    centres = np.reshape([_shining_cell(world, lamp) for lamp in kept], (-1, 3)) + 0.5
    levels = np.array([_level(world, number) for number in kept["number"].tolist()])
    # Godot divides a light by the distance in metres, so this looks the same at every scale.
    energies = GODOT_ENERGY * metres / _crowding(centres, levels) if for_godot else np.zeros(len(kept))
    columns = kept["cell"], (centres * metres).round(4), levels * metres, energies.round(4)
    return [
        Node(name_at("Lamp", cell), None, (x, y, z), light=reach, energy=energy)
        for cell, (x, y, z), reach, energy in zip(*(column.tolist() for column in columns), strict=True)
    ]


def _shining_cell(world: "BlockWorld", lamp: np.void) -> Array:
    """The one that the map's light comes from. A lamp's origin may lie in a wall, or at the foot of a post."""
    offset = tuple(lamp["offset"].astype(float).round(OFFSET_DECIMALS).tolist()) if lamp["object"] else None
    filling = world.pieces[int(lamp["number"])].filling(int(lamp["turns"]), offset)
    return lamp["cell"] + filling.cells[filling.light.argmax()]


def _crowding(centres: Array, reaches: Array) -> Array:
    """How many lamps' worth of light there is around each. Godot adds them up, where a map shows the brightest."""
    distances = np.linalg.norm(centres[:, None] - centres, axis=2)
    fading = np.maximum(1 - (distances / reaches) ** 4, 0) ** 2  # Godot's, toward the end of a light's range
    return (fading * NEAR / np.maximum(distances, NEAR)).sum(1)


def _level(world: "BlockWorld", number: int) -> int:
    pieces = world.pieces
    return 0 if pieces.is_missing(number) else world.tileset.definition(pieces.name_of(number)).light
