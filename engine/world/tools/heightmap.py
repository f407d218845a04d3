"""Heights as grey images, north up, a pixel for each."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import write_file
from tilewright.engine.images import MOST_PIXELS_A_SIDE, opened_image
from tilewright.engine.paths import read_file
from tilewright.engine.world.box import Box
from tilewright.engine.world.tools.relief import Mask, Relief, Survey, axes_of, parts_of
from tilewright.engine.world.tools.shaping import Shaped, Shaping

NOTE, VERSION = "Tilewright heightmap", 1


class Origin(msgspec.Struct):
    """Kept as text in an exported image, so that it comes back exactly."""

    version: int
    at: tuple[int, int] | None = None
    heights: tuple[float, float] | None = None  # of black and of white


class Heightmap(Struct, frozen=True, eq=False):
    greys: Array  # top row first
    opaque: Array
    origin: Origin

    @property
    def size(self) -> tuple[int, int]:
        return self.greys.shape[1], self.greys.shape[0]

    def sample(self, east: Array, south: Array) -> tuple[Array, Array]:
        """Brightness from 0 to 1, and whether it is opaque, at shares of the way from the first pixel to the last."""
        (x, right), (y, down) = (
            np.divmod((share * (side - 1)).round(6), 1) for share, side in zip((east, south), self.size, strict=True)
        )
        x, y = x.astype(np.intp), y.astype(np.intp)
        upper, lower = (
            self.greys[row, x] * (1 - right) + self.greys[row, x + (right > 0)] * right for row in (y, y + (down > 0))
        )
        opaque = self.opaque[y + (down > 0.5), x + (right > 0.5)]
        return (upper * (1 - down) + lower * down) / np.iinfo(self.greys.dtype).max, opaque


def read_heightmap(path: Path) -> Heightmap:
    with opened_image(read_file(path), str(path)) as image:
        if image.mode in ("F", "I"):
            raise TilewrightError(f"{path} holds 32-bit or signed numbers. Save it as a 16-bit or 8-bit grey PNG.")
        opaque: Array = np.broadcast_to(True, image.size[::-1])
        if image.mode.startswith("I"):
            greys = np.asarray(image)
        elif image.has_transparency_data:
            greys, alphas = map(np.asarray, image.convert("RGBA").convert("LA").split())
            opaque = alphas > 127
        else:
            greys = np.asarray(image.convert("L"))
        note = image.info.get(NOTE)
    try:
        origin = msgspec.json.decode(note, type=Origin) if note else Origin(VERSION)
    except msgspec.DecodeError as error:
        raise TilewrightError(f"{path} has a damaged note of its range: {error}. Save it without text.") from error
    if origin.version > VERSION:
        raise TilewrightError(f"{path} was written by a newer Tilewright. Update Tilewright to import it.")
    return Heightmap(greys, opaque, origin)


def laying(relief: Relief, image: Heightmap, sheet: Box, heights: tuple[float, float], mask: Mask) -> Shaping:
    """Stretches an image over a sheet."""
    (_, west, south), (_, width, length), (black, white) = sheet.low, sheet.shape, heights

    def design(part: Box, _: Survey) -> tuple[Array, Array]:
        x, y = axes_of(part)
        along = (y - south) / max(length - 1, 1)
        greys, opaque = image.sample((x - west) / max(width - 1, 1), 1 - along if relief.north > 0 else along)
        return black + (white - black) * greys, opaque

    return Shaping(relief, sheet, design, mask)


def exporting(
    relief: Relief, sheet: Box, path: Path, heights: tuple[float, float], bits: int, result: Shaped
) -> Iterator[float]:
    """Yields the share that is done. Places without ground are black."""
    from PIL import Image, PngImagePlugin

    (black, white), (_, width, length) = heights, sheet.shape
    if sheet.empty or max(width, length) > MOST_PIXELS_A_SIDE:
        raise TilewrightError(f"A heightmap cannot be {width:,} x {length:,}. Use 1 to {MOST_PIXELS_A_SIDE:,} a side.")
    if bits not in (8, 16):
        raise TilewrightError(f"A heightmap cannot have {bits!r:.20} bits a pixel. Use 16 or 8.")
    if black == white:
        raise TilewrightError(f"Black and white cannot both stand for the height {black:g}. Give two heights.")
    if path.suffix.lower() != ".png":
        raise TilewrightError(f"Heightmaps are written as PNG, so {path.name} will not do. End the name with .png.")
    greys, brightest = np.zeros((width, length), np.uint16 if bits == 16 else np.uint8), 2**bits - 1
    parts, result.missing = [part for part in parts_of(sheet) if relief.exists(part)], sheet.volume
    for done, part in enumerate(parts):
        values, present, _ = relief.survey(part)
        exact = np.rint((values - black) / (white - black) * brightest)
        greys[part.within(sheet)[1:]] = exact.clip(0, brightest) * present
        result.missing -= int(present.sum())
        result._clamped.append(np.argwhere(present & ((exact < 0) | (exact > brightest))) + part.low[1:])
        yield done / len(parts)
    text = PngImagePlugin.PngInfo()
    text.add_text(NOTE, msgspec.json.encode(Origin(VERSION, sheet.low[1:], heights)).decode())
    Image.fromarray(np.ascontiguousarray(greys.T[:: -relief.north])).save(data := BytesIO(), "PNG", pnginfo=text)
    write_file(path, data.getvalue())
