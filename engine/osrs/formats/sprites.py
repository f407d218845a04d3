"""Sprites: frames of palette indexes placed on a shared canvas."""

from dataclasses import dataclass

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.binary import Reader, pack, pack_rgb, require_range

_COLUMN_ORDER = 1
_HAS_ALPHA = 2
# No bytes back the canvas size, so a tiny damaged file could otherwise ask for gigabytes.
_MAX_CANVAS_PIXELS = 4096 * 4096


@dataclass
class SpriteFrame:
    x: int
    y: int
    indexes: Array  # [row, column]
    alpha: Array | None = None


@dataclass
class Sprite:
    width: int
    height: int
    palette: Array  # 0xRRGGBB; entry 0 is transparent
    frames: list[SpriteFrame]

    def __post_init__(self) -> None:
        if self.width * self.height > _MAX_CANVAS_PIXELS:
            raise TilewrightError(f"a sprite of {self.width} x {self.height} pixels is too large")

    def canvas(self, frame: int) -> Array:
        """The palette indexes of this frame number on the whole canvas, [row, column]. Any overhang is cut off."""
        if not 0 <= frame < len(self.frames):
            raise TilewrightError(f"the sprite has no frame {frame}")
        x, y, indexes = self.frames[frame].x, self.frames[frame].y, self.frames[frame].indexes
        canvas = np.zeros((self.height, self.width), np.uint8)
        height, width = indexes.shape
        window = canvas[y : y + height, x : x + width]
        window[:] = indexes[: window.shape[0], : window.shape[1]]
        return canvas


def decode_sprite(data: bytes) -> Sprite:
    count = Reader(data, len(data) - 2).u16()
    header_offset = len(data) - 7 - 8 * count
    header = Reader(data, header_offset)
    width, height, colour_count = header.unpack("HHB")
    xs, ys, widths, heights = (header.unpack(f"{count}H") for _ in range(4))

    palette_offset = header_offset - 3 * colour_count
    channels = np.frombuffer(Reader(data, palette_offset).take(3 * colour_count), np.uint8).reshape(-1, 3)
    palette = np.zeros(colour_count + 1, np.uint32)
    # The client keeps the colour 0 for transparency, so stored black becomes the next colour up.
    palette[1:] = np.maximum(channels @ np.array([1 << 16, 1 << 8, 1]), 1)

    pixels = Reader(data[:palette_offset])
    frames = []
    for x, y, frame_width, frame_height in zip(xs, ys, widths, heights, strict=True):
        flags = pixels.u8()
        indexes = _read_plane(pixels, frame_width, frame_height, flags)
        require_range("palette index", indexes, 0, colour_count)
        alpha = _read_plane(pixels, frame_width, frame_height, flags) if flags & _HAS_ALPHA else None
        frames.append(SpriteFrame(x, y, indexes, alpha))
    return Sprite(width, height, palette, frames)


def encode_sprite(sprite: Sprite) -> bytes:
    if not 1 <= len(sprite.palette) <= 256:
        raise TilewrightError("a sprite's palette has 1 to 256 entries")
    parts = []
    for frame in sprite.frames:
        require_range("palette index", frame.indexes, 0, len(sprite.palette) - 1)
        parts += [pack("B", 0 if frame.alpha is None else _HAS_ALPHA), frame.indexes.astype(np.uint8).tobytes()]
        if frame.alpha is not None:
            if frame.alpha.shape != frame.indexes.shape:
                raise TilewrightError("a sprite frame needs one alpha value for each pixel")
            parts.append(frame.alpha.astype(np.uint8).tobytes())
    parts += [pack_rgb(rgb) for rgb in sprite.palette[1:].tolist()]
    parts.append(pack("HHB", sprite.width, sprite.height, len(sprite.palette) - 1))
    boxes = [(frame.x, frame.y, frame.indexes.shape[1], frame.indexes.shape[0]) for frame in sprite.frames]
    parts += [pack(f"{len(boxes)}H", *column) for column in zip(*boxes, strict=True)]
    return b"".join(parts) + pack("H", len(boxes))


def _read_plane(reader: Reader, width: int, height: int, flags: int) -> Array:
    values = np.frombuffer(reader.take(width * height), np.uint8)
    return (values.reshape(width, height).T if flags & _COLUMN_ORDER else values.reshape(height, width)).copy()
