"""Textures as RGBA pictures."""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.definitions import SPRITES
from tilewright.engine.osrs.formats.sprites import decode_sprite
from tilewright.engine.osrs.formats.textures import TextureDefinition
from tilewright.engine.osrs.scene.colours import brighten, palette
from tilewright.engine.world.texture import TEXTURE_SIZE, Texture, mipmaps

SCROLL = {1: (0, -1), 2: (-1, 0), 3: (0, 1), 4: (1, 0)}
GREY = 64


def average_colour(definition: TextureDefinition | None) -> int:
    return definition.average if definition else GREY


def load_texture(cache: Cache, definition: TextureDefinition | None) -> Texture:
    """A texture whose picture is missing shows its average colour, and an unknown one grey."""
    pixels = _picture(cache, definition) if definition else None
    if pixels is None:
        pixels = np.tile(palette()[average_colour(definition)], (TEXTURE_SIZE, TEXTURE_SIZE, 1))
    if definition is None:
        return Texture(mipmaps(pixels), clamp_u=True)
    u, v = SCROLL.get(definition.direction, (0, 0))
    speed = definition.speed / TEXTURE_SIZE
    return Texture(mipmaps(pixels), (u * speed, v * speed), clamp_u=True)


def _picture(cache: Cache, definition: TextureDefinition) -> Array | None:
    try:
        sprite = decode_sprite(cache.read(SPRITES, definition.sprite))
    except TilewrightError:
        return None
    if not (sprite.frames and sprite.width == sprite.height in (TEXTURE_SIZE // 2, TEXTURE_SIZE)):
        return None
    colours = np.full((256, 4), 255, np.uint8)
    colours[: len(sprite.palette), :3] = brighten(sprite.palette[:, None] >> np.array([16, 8, 0]) & 255)
    colours[0] = (0, 0, 0, 255 if definition.opaque else 0)
    repeats = TEXTURE_SIZE // sprite.width
    return colours.take(sprite.canvas(0).repeat(repeats, 0).repeat(repeats, 1), 0)
