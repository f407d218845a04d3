"""Procedural textures. Each is a few shades of one colour, and repeats in both directions."""

from enum import IntEnum

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.demo.colours import hsl
from tilewright.engine.osrs.formats.sprites import Sprite, SpriteFrame
from tilewright.engine.osrs.formats.textures import TextureDefinition

_SIZE = 64
_SHADES = 32
_HOLE = -1
_SCROLL_DOWN = 3


class Texture(IntEnum):
    WATER = 0
    COBBLES = 1
    PLANKS = 2
    MASONRY = 3
    CLAY_TILES = 4
    SLATES = 5
    THATCH = 6
    LATTICE = 7
    FURROWS = 8


def paint(texture: Texture) -> tuple[TextureDefinition, Sprite]:
    """The sprite is to be stored under the texture's own id."""
    dark, light, shades = _recipe(texture)
    ramp = np.linspace(list(dark.to_bytes(3)), list(light.to_bytes(3)), _SHADES).astype(np.uint32)
    palette = np.concatenate([[0], ramp @ np.array([1 << 16, 1 << 8, 1])])
    holes = shades == _HOLE
    indexes = np.where(holes, 0, 1 + np.rint(shades.clip(0, 1) * (_SHADES - 1))).astype(np.uint8)
    average = hsl(int(palette[int(indexes[~holes].mean())]))
    direction, speed = (_SCROLL_DOWN, 1) if texture == Texture.WATER else (0, 0)
    definition = TextureDefinition(texture, average, not holes.any(), direction, speed)
    return definition, Sprite(_SIZE, _SIZE, palette, [SpriteFrame(0, 0, indexes)])


def _recipe(texture: Texture) -> tuple[int, int, Array]:
    """The darkest and lightest RGB, and where each pixel lies between them."""
    random = np.random.default_rng(texture)
    rows, columns = np.indices((_SIZE, _SIZE))
    u, v = columns * 2 * np.pi / _SIZE, rows * 2 * np.pi / _SIZE
    match texture:
        case Texture.WATER:
            ripples = np.sin(2 * v + 1.3 * np.sin(u)) + np.sin(3 * v - 2 * u + np.sin(v + u))
            return 0x40B4FF, 0xE0F8FF, 0.16 + 0.04 * ripples + 0.3 * (ripples > 1.6)
        case Texture.COBBLES:
            return 0xC0AC8C, 0xFFF4D8, _courses(random, 16, 16, rounding=3)
        case Texture.PLANKS:
            return 0x8C5C30, 0xFCC484, _courses(random, 64, 16)
        case Texture.MASONRY:
            return 0x686054, 0xC8BEA8, _courses(random, 32, 16, rounding=2)
        case Texture.CLAY_TILES:
            return 0x6C2414, 0xD8643A, _courses(random, 16, 16, rounding=2) * (0.6 + rows % 16 / 36)
        case Texture.SLATES:
            return 0x222E44, 0x607CA0, _courses(random, 16, 16) * (0.6 + rows % 16 / 36)
        case Texture.THATCH:
            straws = random.random((2, _SIZE))[rows // 32, columns]
            return 0x7C5420, 0xE4BC62, 0.3 + 0.3 * straws + (rows + straws * 6) % 32 / 90
        case Texture.LATTICE:
            return 0x5C3F28, 0x8C6238, np.where((rows % 16 < 4) | (columns % 20 < 4), 0.6, _HOLE)
        case Texture.FURROWS:
            return 0x5C3C20, 0xA47844, 0.45 + 0.3 * np.sin(2 * v) + 0.2 * random.random((_SIZE, _SIZE))


def _courses(random: np.random.Generator, width: int, height: int, rounding: int = 0) -> Array:
    """Staggered blocks, each of its own shade, with dark joints."""
    rows, columns = np.indices((_SIZE, _SIZE))
    course, down = np.divmod(rows, height)
    block, along = np.divmod((columns + course % 2 * width // 2) % _SIZE, width)
    from_corner = np.minimum(along, width - along) + np.minimum(down, height - down)
    is_joint = (along == 0) | (down == 0) | (from_corner <= rounding)
    return np.where(is_joint, 0.15, 0.55 + 0.4 * random.random((_SIZE, _SIZE))[course, block])
