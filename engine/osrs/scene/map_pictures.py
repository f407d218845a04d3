"""The small pictures on the minimap: scenes such as trees, and icons such as a bank's."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.definitions import CONFIGS, SPRITES
from tilewright.engine.osrs.formats.map_elements import decode_element_sprite, decode_scene_sprite
from tilewright.engine.osrs.formats.sprites import decode_sprite
from tilewright.engine.osrs.groups import Group

# Pixels are held as words of RGBA bytes, in which 0 is transparent.
PIXEL = np.dtype("<u4")
MAP_ELEMENTS = 35
DEFAULTS, GRAPHICS_DEFAULTS = 17, 3
MOST_ELEMENTS = 1 << 16  # that an object can name


class Frame(NamedTuple):
    place: tuple[int, int, int, int]  # left, top, columns and rows
    pixels: Array  # (3, n): the row, column and colour of those that are opaque


NOTHING = Frame((0, 0, 0, 0), np.empty((3, 0), np.int64))


class Pictures(NamedTuple):
    """Frames, end to end."""

    frames: Array  # (5, frames): the count of pixels, then the place
    pixels: Array

    @classmethod
    def of(cls, frames: Sequence[Frame]) -> "Pictures":
        table = np.array([(frame.pixels.shape[1], *frame.place) for frame in frames], int).reshape(-1, 5).T
        return cls(table, np.concatenate([frame.pixels for frame in (NOTHING, *frames)], 1))


def scene_pictures(cache: Cache) -> Pictures:
    sprite = Group(cache, DEFAULTS, GRAPHICS_DEFAULTS, decode_scene_sprite)[0]
    return Pictures.of(_frames(cache, sprite) or _frames(cache, "mapscene"))


def icon_pictures(cache: Cache) -> Pictures:
    return Pictures.of(_frames(cache, "mapfunction"))


def element_pictures(cache: Cache) -> Pictures:
    """A frame for each map element."""
    elements = Group(cache, CONFIGS, MAP_ELEMENTS, decode_element_sprite)
    sprites = [elements[id_] for id_ in range(min(max(elements.files, default=-1) + 1, MOST_ELEMENTS))]
    firsts = {sprite: (_frames(cache, sprite) or [NOTHING])[0] for sprite in set(sprites)}
    return Pictures.of([firsts[sprite] for sprite in sprites])


def _frames(cache: Cache, id_or_name: int | str | None) -> list[Frame]:
    """A sprite that cannot be read has none."""
    frames = []
    with suppress(TilewrightError):
        group = cache.find(SPRITES, id_or_name) if isinstance(id_or_name, str) else id_or_name
        if group is not None and group >= 0:
            sprite = decode_sprite(cache.read(SPRITES, group))
            colours = (sprite.palette << 8 | 255).astype(">u4").view(PIXEL)
            for frame in sprite.frames:
                (rows, columns), (height, width) = np.nonzero(frame.indexes), frame.indexes.shape
                pixels = np.array([rows, columns, colours[frame.indexes[rows, columns]]])
                frames.append(Frame((frame.x, frame.y, width, height), pixels))
    return frames
