"""The era's sprites, and the texture definitions that it does not store."""

import numpy as np

from tilewright.engine.osrs.formats.binary import Reader
from tilewright.engine.osrs.formats.sprites import Sprite, SpriteFrame
from tilewright.engine.osrs.formats.textures import TextureDefinition
from tilewright.engine.osrs.scene.colours import floor_hsl, pack

_SCROLLING = (17, 24, 34, 40)
_TOWARDS_LOWER_V, _SCROLL_SPEED = 1, 2
_COLUMN_ORDER = 1


def decode_sprite(data: bytes, index: bytes) -> Sprite:
    """`index` is the archive's `index.dat`, which holds the sizes and palettes of all its sprites."""
    pixels = Reader(data)
    header = Reader(index, pixels.u16())
    width, height, colours = header.unpack("HHB")
    palette = np.array([0, *(int.from_bytes(header.take(3)) for _ in range(colours - 1))], np.uint32)
    frames = []
    while pixels.offset < len(data):
        x, y, columns, rows, order = header.unpack("BBHHB")
        indexes = np.frombuffer(pixels.take(columns * rows), np.uint8)
        indexes = indexes.reshape(columns, rows).T if order == _COLUMN_ORDER else indexes.reshape(rows, columns)
        frames.append(SpriteFrame(x, y, indexes))
    return Sprite(width, height, palette, frames)


def texture_of(id_: int, sprite: Sprite) -> TextureDefinition:
    """Its sprite has the same id, and its average colour is that of the palette."""
    red, green, blue = (int((sprite.palette >> shift & 255).mean()) for shift in (16, 8, 0))
    hsl = (np.array(floor_hsl(red << 16 | green << 8 | blue)) * 256).astype(int)
    average = int(pack(hsl[0], *hsl[1:].clip(0, 255)))
    direction, speed = (_TOWARDS_LOWER_V, _SCROLL_SPEED) if id_ in _SCROLLING else (0, 0)
    return TextureDefinition(id_, average, bool(sprite.canvas(0).all()), direction, speed)
