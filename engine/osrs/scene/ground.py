"""Floor colours and the triangles of tiles. Their heights and light are added on the GPU."""

from collections.abc import Sized
from functools import cache

import numpy as np

from tilewright.engine.arrays import Array, divide, spans
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.formats.floors import Overlay
from tilewright.engine.osrs.grid import pack_tile
from tilewright.engine.osrs.scene.colours import TEXTURED, floor_hsl, pack
from tilewright.engine.osrs.scene.textures import average_colour
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.world.box import Box

NOT_DRAWN = -1
NO_GROUND = np.empty((0, 2), np.uint32)
INVISIBLE_RGB = 0xFF00FF
BLEND_BEFORE, BLEND_AFTER = 4, 5

# Each group of four runs clockwise, so a quarter turn adds one within it. `shaders/ground.vert` has the positions.
POINTS = ("SW", "NW", "NE", "SE", "S", "W", "N", "E", "s", "w", "n", "e", "sw", "nw", "ne", "se")
TILE_MESHES = (  # underlay and overlay triangles: without an overlay, then for each overlay shape
    ("SE NE NW, SW SE NW", ""),
    ("", "SE NE NW, SW SE NW"),
    ("SE NE NW", "SW SE NW"),
    ("SW SE NE, SW NE N", "SW N NW"),
    ("SW SE N, SW N NW", "SE NE N"),
    ("SW N NW", "SW SE NE, SW NE N"),
    ("SE NE N", "SW SE N, SW N NW"),
    ("S SE NE, S NE N", "SW S N, SW N NW"),
    ("S SE NE, S NE NW, S NW W", "SW S W"),
    ("SW S W", "S SE NE, S NE NW, S NW W"),
    ("SW SE w, SE n w, SE NE n", "SW w NW, w n NW, n NE NW"),
    ("SW w NW, w n NW, n NE NW", "SW SE w, SE n w, SE NE n"),
    ("SW sw NW, sw se NW, se NE NW, SE NE se", "SW se sw, SW SE se"),
)
MOST_TRIANGLES = 6
_BEYOND_CORNERS = 0xCCC  # the bits of three points that only those after the first four have


@cache
def _triangle_table() -> tuple[Array, Array, Array]:
    """For each mesh and rotation: the triangle count, and each triangle's three points and whether it is overlay."""
    counts = np.zeros((len(TILE_MESHES), 4), np.intp)
    points = np.zeros((len(TILE_MESHES), 4, MOST_TRIANGLES), np.uint32)
    overlaid = np.zeros(points.shape, bool)
    for mesh, layers in enumerate(TILE_MESHES):
        triangles = [(layer, names.split()) for layer, text in enumerate(layers) for names in text.split(",") if names]
        counts[mesh] = len(triangles)
        for rotation in range(4):
            turns = rotation if mesh > 1 else 0
            for number, (layer, names) in enumerate(triangles):
                codes = [code & 12 | (code + turns) & 3 for code in map(POINTS.index, names)]
                points[mesh, rotation, number] = codes[0] | codes[1] << 4 | codes[2] << 8
                overlaid[mesh, rotation, number] = layer
    return counts.ravel(), points.ravel(), overlaid.ravel()


def _undefined_rgb(files: Sized) -> int:
    """Black as in the client, but grey in a partial cache that has no floors at all, whose ground should still show."""
    return 0 if files else 0x808080


def _byte(fraction: float) -> int:
    return min(max(int(256 * fraction), 0), 255)


def _used(ids: Array) -> list[int]:
    return np.flatnonzero(np.bincount(ids.ravel() + 1)[1:]).tolist()


def underlay_colours(window: Window, definitions: Definitions, box: Box) -> Array:
    """Each tile's underlay, blended with the 10 x 10 around it."""
    (_, west, south), (planes, east, north) = box
    wider = Box(
        (0, west - BLEND_BEFORE - 1, south - BLEND_BEFORE - 1), (planes, east + BLEND_AFTER, north + BLEND_AFTER)
    )
    ids = window.layer("underlays", wider, -1)
    terms = np.zeros((5, ids.max() + 2), np.int32)  # the last column, for -1, stays 0
    for id_ in _used(ids):
        underlay = definitions.underlays[id_]
        rgb = underlay.rgb if underlay else _undefined_rgb(definitions.underlays.files)
        hue, saturation, lightness = floor_hsl(rgb)
        weight = max(1, int(512 * saturation * min(lightness, 1 - lightness)))
        terms[:, id_] = int(hue * weight), weight, _byte(saturation), _byte(lightness), 1
    colours = np.full(box.shape, NOT_DRAWN, np.int32)
    side = BLEND_BEFORE + BLEND_AFTER + 1
    for plane, present in enumerate(ids[box.within(wider)] >= 0):
        if present.any():
            sums = terms.take(ids[plane], 1).cumsum(1, np.int32)
            sums = (sums[:, side:] - sums[:, :-side]).cumsum(2, np.int32)
            hues, weights, saturations, lightnesses, counts = (sums[:, :, side:] - sums[:, :, :-side])[:, present]
            colours[plane, present] = pack(divide(256 * hues, weights), saturations // counts, lightnesses // counts)
    return colours


def overlay_colours(ids: Array, definitions: Definitions, *, on_map: bool = False) -> Array:
    """HSL16, or TEXTURED plus a texture id. The minimap has colours of its own, and no textures."""
    colours = np.full(ids.max() + 2, NOT_DRAWN, np.int32)
    for id_ in _used(ids):
        overlay = definitions.overlays[id_] or Overlay(_undefined_rgb(definitions.overlays.files))
        if on_map and overlay.minimap_rgb is not None:
            colours[id_] = packed_rgb(overlay.minimap_rgb)
        elif overlay.texture >= 0:
            colours[id_] = (
                average_colour(definitions.textures[overlay.texture]) if on_map else TEXTURED + overlay.texture
            )
        elif overlay.rgb != INVISIBLE_RGB:
            colours[id_] = packed_rgb(overlay.rgb)
    return colours[ids]


def packed_rgb(rgb: int) -> int:
    hue, saturation, lightness = floor_hsl(rgb)
    return int(pack(*np.array([int(256 * hue), _byte(saturation), _byte(lightness)])))


def ground_triangles(window: Window, definitions: Definitions, box: Box) -> Array:
    """Two words a triangle: level << 30 | its packed tile, and colour << 12 | its three points."""
    overlays = window.layer("overlays", box, -1)
    under, over = underlay_colours(window, definitions, box), overlay_colours(overlays, definitions)
    tiles = np.flatnonzero((under != NOT_DRAWN) | (over != NOT_DRAWN))
    shapes, rotations = (window.layer(name, box).take(tiles) for name in ("overlay_shapes", "overlay_rotations"))
    meshes = np.where(overlays.take(tiles) >= 0, shapes + 1, 0) * 4 + rotations
    plane, x, y = np.unravel_index(tiles, box.shape)
    places = window.levels(box).take(tiles) << 30 | pack_tile(plane, x + box.low[1], y + box.low[2])

    counts, points, overlaid = _triangle_table()
    counts = counts[meshes]
    entries, tiles = spans(meshes * MOST_TRIANGLES, counts), np.repeat(tiles, counts)
    colours = np.where(overlaid[entries], over.take(tiles), under.take(tiles))
    triangles = np.stack([np.repeat(places, counts), colours << 12 | points[entries]], 1).astype(np.uint32)
    return triangles.compress(colours != NOT_DRAWN, 0)


def are_plain(triangles: Array) -> Array:
    """Those with no texture whose points are all corners of their tile. A cheaper shader draws them."""
    return triangles[:, 1] & (TEXTURED << 12 | _BEYOND_CORNERS) == 0


def sunlight(heights: Array) -> Array:
    """At every corner of one plane but the outermost, as the client and `shaders/ground.vert` have it."""
    east, north = heights[:-2, 1:-1] - heights[2:, 1:-1], heights[1:-1, :-2] - heights[1:-1, 2:]
    span = np.sqrt(east * east + north * north + 65536).astype(np.int32)
    return 96 + divide(-50 * (divide(256 * east, span) + divide(256 * north, span)) - 10 * (65536 // span), 213)
