"""Texture definitions: which sprite a texture shows, and how it scrolls."""

from dataclasses import dataclass

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.binary import Reader, pack

_SIZE_FROM_233 = 7


@dataclass(frozen=True, slots=True)
class TextureDefinition:
    sprite: int
    average: int  # HSL16
    opaque: bool
    direction: int
    speed: int


def decode_texture(data: bytes) -> TextureDefinition:
    """Of a texture with several layers, only the first is kept."""
    reader = Reader(data)
    if len(data) == _SIZE_FROM_233:
        sprite, average, opaque = reader.unpack("HHB")
    else:
        average, opaque, layers, sprite = reader.unpack("HBBH")
        if not 1 <= layers <= 4:
            raise TilewrightError(f"a texture has 1 to 4 layers, not {layers}")
        # The other layers' sprites and blending, then a tint for every layer.
        reader.take(4 * (layers - 1) + 4 * layers)
    direction, speed = reader.unpack("BB")
    reader.expect_end()
    return TextureDefinition(sprite, average, opaque == 1, direction, speed)


def encode_texture(texture: TextureDefinition) -> bytes:
    """The layout from before revision 233, with one layer and no tint."""
    return pack("HBBHiBB", texture.average, texture.opaque, 1, texture.sprite, 0, texture.direction, texture.speed)
