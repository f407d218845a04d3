"""The ground of a new region: a plain, or an island with a beach."""

import colorsys

import numpy as np

from tilewright.engine.arrays import Array, smoothstep
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.formats.floors import Overlay
from tilewright.engine.osrs.grid import BLOCKED, REGION_TILES
from tilewright.engine.osrs.scene.colours import palette
from tilewright.engine.osrs.tools.shapes import BARE, fit_cuts, sample_points

GRASS, SAND, SEA = 0x35720A, 0xCBBA76, 0x5078B4
GAME_WATER, GAME_WATER_TEXTURE = 5, 1
COAST = 26  # tiles from the middle, give or take the bays
BEACH, SLOPE = 3, 10  # tiles from the water


def plain(height: int, underlay: int) -> dict[str, Array]:
    """What the layers of plane 0 hold."""
    return {"heights": np.array(height), "underlays": np.array(underlay)}


def island(definitions: Definitions, height: int, underlay: int, seed: int) -> dict[str, Array]:
    """As `plain`. The sea lies at height 0 along all four borders, and cannot be walked on."""
    inland, bare = _distance_inland(np.arange(REGION_TILES), seed), np.full((REGION_TILES, REGION_TILES), BARE)
    cuts = fit_cuts(_distance_inland(sample_points(0, REGION_TILES), seed), bare, np.zeros_like(bare, bool))
    water, (shapes, rotations) = cuts != BARE, np.divmod(np.maximum(cuts - 1, 0), 4)
    rise = ((inland - 1) / SLOPE).clip(0, 1)  # a tile of level sand keeps the water's edge level
    return {
        "heights": np.rint(height * smoothstep(rise)),
        "underlays": np.where(inland < BEACH, underlay_like(definitions, SAND), underlay),
        "overlays": np.where(water, water_overlay(definitions), -1),
        "overlay_shapes": shapes,
        "overlay_rotations": rotations,
        "flags": np.where(water, BLOCKED, 0),
    }


def underlay_like(definitions: Definitions, rgb: int) -> int:
    """The one nearest in colour, or -1 if the cache has none."""
    floors = {id_: floor.rgb for id_ in definitions.underlays.files if (floor := definitions.underlays[id_])}
    return min(floors, key=lambda id_: _unlikeness(floors[id_], rgb), default=-1)


def _unlikeness(one: int, other: int) -> float:
    """Hue counts most: a pale green is more like grass than a brown of grass's darkness is."""
    first, second = (colorsys.rgb_to_hls(*(part / 255 for part in rgb.to_bytes(3))) for rgb in (one, other))
    hue, light, saturation = np.subtract(first, second).tolist()
    return (8 * min(abs(hue), 1 - abs(hue))) ** 2 + light**2 + saturation**2


def _distance_inland(along: Array, seed: int) -> Array:
    """For a square grid of points. The outline is a rounded square, with bays that differ from region to region."""
    x, y = along[:, None] - REGION_TILES / 2, along - REGION_TILES / 2
    angle, phases = np.arctan2(y, x), np.random.default_rng(seed).uniform(0, 2 * np.pi, 3)
    bays = sum(
        depth * np.sin(n * angle + phase) for n, depth, phase in zip((3, 5, 9), (1.3, 1, 0.6), phases, strict=True)
    )
    return COAST + bays - (np.abs(x) ** 3 + np.abs(y) ** 3) ** (1 / 3)


def water_overlay(definitions: Definitions) -> int:
    """The game's own, or else the most like the sea in colour, and one that flows before one that does not."""
    overlays = {id_: overlay for id_ in definitions.overlays.files if (overlay := definitions.overlays[id_])}
    if not overlays:
        raise TilewrightError("This cache has no overlay to make a sea of. Create the region without a sea.")
    if overlays.get(GAME_WATER, Overlay()).texture == GAME_WATER_TEXTURE:
        return GAME_WATER

    def unlikeness(id_: int) -> tuple[bool, int]:
        if texture := definitions.textures[overlays[id_].texture]:
            return not texture.speed, colour_difference(int.from_bytes(palette()[texture.average, :3].tobytes()), SEA)
        return True, colour_difference(overlays[id_].rgb, SEA)

    return min(overlays, key=unlikeness)


def colour_difference(one: int, other: int) -> int:
    return sum(((one >> shift & 255) - (other >> shift & 255)) ** 2 for shift in (0, 8, 16))
