"""The game's minimap, without its random drift of colours."""

from functools import cache
from operator import attrgetter

import numpy as np

from tilewright.engine.arrays import Array, divide, spans, starts_of
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.grid import BRIDGE, HIDDEN_FROM_MAP, PLANES, REGION_SHAPE, VISIBLE_BELOW, all_planes
from tilewright.engine.osrs.scene.colours import palette, shade
from tilewright.engine.osrs.scene.ground import NOT_DRAWN, overlay_colours, underlay_colours
from tilewright.engine.osrs.scene.map_pictures import PIXEL, Pictures, element_pictures, icon_pictures, scene_pictures
from tilewright.engine.osrs.scene.placement import RECIPE, SLOTS, keep_slots
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import ChunkSource, gather_layer

PIXELS = 4  # to a tile
MAP_LIGHT = 96
NO_PLANE = -1
MARGIN = 12  # tiles from which the picture of an object may reach into a region
MARKS = attrgetter("map_scene", "map_icon", "map_element", "width", "length")
BLACK, WALL_WHITE, DOOR_RED = 0xFF000000, 0xFFEEEEEE, 0xFF0000EE

# A hex digit for each row of a tile at rotation 0, north first, with the west pixel in the highest bit.
OVERLAY_MASKS = (0xFFFF, 0x8CEF, 0xCC88, 0x3311, 0x77FF, 0xEEFF, 0xCCCC, 0x008C, 0xFF73, 0xFC88, 0x0377, 0x006F)
LINES = {shapes.STRAIGHT_WALL: 0x8888, shapes.L_WALL: 0xF888, shapes.SQUARE_POST: 0x8000, shapes.DIAGONAL_WALL: 0x1248}
LINE_MASKS = tuple(LINES.get(shape, 0) for shape in range(len(shapes.SHAPE_NAMES)))


class Canvas:
    """The pixels of a box of tiles, rows north first."""

    def __init__(self, box: Box) -> None:
        self.west, self.north = box.low[1], box.high[2]
        _, width, length = box.shape
        self.pixels = np.zeros((length * PIXELS, width * PIXELS), PIXEL)
        self._runs = self.pixels.view((np.void, PIXELS * PIXEL.itemsize)).ravel()  # each a row of one tile
        self._width = width

    def fill(self, x: Array, y: Array, masks: Array, inside: Array, outside: Array | int = 0) -> None:
        """Paints distinct tiles in two colours each."""
        runs = (((self.north - 1 - y) * PIXELS)[:, None] + np.arange(PIXELS)) * self._width + (x - self.west)[:, None]
        new = np.where(masks, inside[:, None, None], np.reshape(outside, (-1, 1, 1)).astype(PIXEL))
        new = np.where(new, new, self._runs.take(runs).view(PIXEL).reshape(new.shape))
        self._runs[runs] = np.ascontiguousarray(new).view(self._runs.dtype)[..., 0]

    def stamp(self, pictures: Pictures, frame: Array, footprints: Array) -> None:
        """Centres frames on footprints, (4, n) of x, y, width and length. Later ones cover earlier ones."""
        present = (frame >= 0) & (frame < pictures.frames.shape[1])
        if not present.any():
            return
        frame, (x, y, width, length) = frame[present], footprints[:, present]
        counts, left, top, columns, rows = pictures.frames[:, frame]
        top += (self.north - y - length) * PIXELS + divide(length * PIXELS - rows, 2)
        left += (x - self.west) * PIXELS + divide(width * PIXELS - columns, 2)
        row, column, colour = pictures.pixels.take(spans(starts_of(pictures.frames[0])[frame], counts), 1)
        row, column = row + np.repeat(top, counts), column + np.repeat(left, counts)
        inside = (row >= 0) & (row < self.pixels.shape[0]) & (column >= 0) & (column < self.pixels.shape[1])
        self.pixels[row[inside], column[inside]] = colour[inside]


class Minimap:
    """Draws the regions of one cache."""

    def __init__(self, cache: Cache, definitions: Definitions) -> None:
        self.definitions = definitions
        self.scenes, self.icons, self.elements = scene_pictures(cache), icon_pictures(cache), element_pictures(cache)

    def draw_region(self, chunk_of: ChunkSource, key: Index, plane: int) -> Array:
        """RGBA bytes, rows north first. Where there is no region they are transparent."""
        region = Box.of_chunk(key, REGION_SHAPE)
        canvas = Canvas(region)
        if chunk_of(key):
            around = region.grown((0, MARGIN, MARGIN))
            window = Window(around, np.zeros(around.shape, np.int8), chunk_of)
            shown = _shown_planes(window, plane)
            _draw_floors(canvas, window, self.definitions, region, shown)
            _draw_objects(canvas, window, self, region, shown)
            canvas.pixels |= np.uint32(BLACK)
        return canvas.pixels[..., None].view(np.uint8)


def draw_minimap(chunk_of: ChunkSource, cache: Cache, definitions: Definitions, box: Box, plane: int) -> Array:
    """RGB bytes for a box of whole regions, rows north first."""
    minimap, box = Minimap(cache, definitions), all_planes(box)
    image = np.zeros((box.shape[2] * PIXELS, box.shape[1] * PIXELS, 3), np.uint8)
    for key in box.chunk_keys(REGION_SHAPE):
        (_, west, _), (_, _, north) = Box.of_chunk(key, REGION_SHAPE)
        top, left = (box.high[2] - north) * PIXELS, (west - box.low[1]) * PIXELS
        pixels = minimap.draw_region(chunk_of, key, plane)
        image[top : top + len(pixels), left : left + len(pixels)] = pixels[..., :3]
    return image


@cache
def _turned(masks: tuple[int, ...]) -> Array:
    """[shape, rotation, row, column]"""
    bits = (np.array(masks)[:, None] >> np.arange(PIXELS * PIXELS)[::-1] & 1).reshape(-1, PIXELS, PIXELS) > 0
    return np.stack([np.rot90(bits, -rotation, (1, 2)) for rotation in range(4)], 1)


def _shown_planes(window: Window, plane: int) -> Array:
    """For each tile of the window, the stored plane drawn first and the one drawn over it."""
    flags = gather_layer("flags", window.box, REGION_SHAPE, window.chunk_of, np.uint8(0))
    first = plane + (flags[1] & BRIDGE > 0)
    shown = np.full((2, *first.shape), NO_PLANE)
    np.copyto(shown[0], first, where=flags[plane] & (VISIBLE_BELOW | HIDDEN_FROM_MAP) == 0)
    if plane + 1 < PLANES:
        np.copyto(shown[1], first + 1, where=flags[plane + 1] & VISIBLE_BELOW > 0)
    shown[shown >= PLANES] = NO_PLANE
    return shown


def _painted(colours: Array) -> Array:
    return np.where(colours == NOT_DRAWN, 0, palette().view(PIXEL).ravel()[shade(colours, np.array(MAP_LIGHT))])


def _draw_floors(canvas: Canvas, window: Window, definitions: Definitions, region: Box, shown: Array) -> None:
    underlays = underlay_colours(window, definitions, region)
    overlays, forms, rotations = (
        window.layer(name, region, -1) for name in ("overlays", "overlay_shapes", "overlay_rotations")
    )
    for planes in shown[:, *region.within(window.box)[1:]]:
        x, y = np.nonzero(planes != NO_PLANE)
        if len(x):
            tiles = planes[x, y], x, y
            under = _painted(underlays[tiles])
            over = _painted(overlay_colours(overlays[tiles], definitions, on_map=True))
            # An invisible overlay cuts black out of the underlay, but leaves a whole tile unpainted.
            over[(over == 0) & (under > 0) & (forms[tiles] > 0)] = BLACK
            masks = _turned(OVERLAY_MASKS)[forms[tiles], rotations[tiles]]
            canvas.fill(x + region.low[1], y + region.low[2], masks, np.where(overlays[tiles] < 0, under, over), under)


def _marked_objects(window: Window, definitions: Definitions) -> Array:
    """The objects that stay in the scene. Of several pieces of scenery on one tile, the map shows the first."""
    rows = window.rows()
    codes, inverse = np.unique(rows["id"].astype(np.int64) << 8 | rows["shape"], return_inverse=True)
    kinds = []
    for code in codes.tolist():
        look = definitions.placed(code >> 8)
        present = look.sequence >= 0 or bool(look.states or shapes.models_for(look, code & 255))
        kinds.append((look.width, look.length, present))
    width, length, present = np.array(kinds, int).reshape(-1, 3)[inverse].T
    recipes = np.zeros(len(rows), RECIPE)
    recipes["width"], recipes["length"] = np.where(rows["rotation"] & 1, (length, width), (width, length))
    recipes["takes_slot"] = present
    rows = rows.compress(keep_slots(rows, recipes, window) & (SLOTS[rows["shape"]] != shapes.DECORATION_SLOT))
    return rows.take(np.unique(window.cell(rows) * 4 + SLOTS[rows["shape"]], return_index=True)[1])


def _draw_objects(canvas: Canvas, window: Window, minimap: Minimap, region: Box, shown: Array) -> None:
    definitions = minimap.definitions
    rows = _marked_objects(window, definitions)
    layers = shown[:, rows["x"] - window.box.low[1], rows["y"] - window.box.low[2]] == rows["plane"]
    rows, layer = rows.compress(layers.any(0)), layers[1, layers.any(0)]
    looks, inverse = definitions.placed_in(rows)
    table = [(*MARKS(look), look.is_interactive) for look in looks]
    scene, icon, element, width, length, interactive = np.array(table, int).reshape(-1, 6)[inverse].T
    x, y, shape, rotation = (rows[column].astype(int) for column in ("x", "y", "shape", "rotation"))

    (_, west, south), (_, east, north) = region
    lined = (scene < 0) & np.isin(shape, list(LINES)) & (x >= west) & (x < east) & (y >= south) & (y < north)
    colours = np.where(interactive, DOOR_RED, WALL_WHITE).astype(PIXEL)
    passes = layer * 4 + SLOTS[shape]  # no tile comes twice in a pass
    for number in np.unique(passes[lined]).tolist():
        chosen = np.flatnonzero(lined & (passes == number))
        canvas.fill(x[chosen], y[chosen], _turned(LINE_MASKS)[shape[chosen], rotation[chosen]], colours[chosen])

    order = np.lexsort((passes, x, y))
    canvas.stamp(minimap.scenes, scene[order], np.array([x, y, width, length])[:, order])
    on_ground, tiles = shape == shapes.GROUND_DECORATION, np.array([x, y, *np.ones((2, len(x)), int)])
    canvas.stamp(minimap.icons, np.where(on_ground & (element < 0), icon, -1), tiles)
    canvas.stamp(minimap.elements, np.where(on_ground, element, -1), tiles)
