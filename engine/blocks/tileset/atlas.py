"""Finds the picture for a texture: a numbered or named region of an atlas, or an image file."""

import hashlib
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.piece import Picture
from tilewright.engine.blocks.tileset.checking import checked
from tilewright.engine.blocks.tileset.identity import file_stem
from tilewright.engine.blocks.tileset.library import Library, Reader
from tilewright.engine.blocks.tileset.schema import Atlas, Region
from tilewright.engine.errors import TilewrightError
from tilewright.engine.loose_json import read_json
from tilewright.engine.models.sources import Texture
from tilewright.engine.names import near_miss
from tilewright.engine.paths import is_image, read_file

MOST_FRAMES = 1024
_SHORTEST_DELAY = 1 / 60


def picture_of(library: Library, frames: Sequence[Array], delay: float = 0.0, loop: bool = True) -> Picture:
    """A still picture has the key that a model's texture of the same pixels has."""
    textures = [Texture(np.ascontiguousarray(frame)) for frame in frames]
    key = textures[0].key
    if len(frames) > 1:
        key = hashlib.sha256(repr(([each.key for each in textures], delay, loop)).encode()).hexdigest()[:32]
    timing = (delay, loop) if len(frames) > 1 else (0.0, True)
    return library.pictures.setdefault(key, Picture(key, tuple(each.image for each in textures), *timing))


def in_natural_order(paths: Sequence[Path]) -> list[Path]:
    """`water2` comes before `water10`."""
    return sorted(paths, key=lambda path: (re.sub("[0-9]+", lambda n: n[0].zfill(12), str(path).casefold()), path))


class Sheet:
    """The atlas of one tile, read only as far as the tile needs it."""

    def __init__(self, source: str | Atlas | None, folder: Path, reader: Reader) -> None:
        self._source, self._base, self._reader = source, folder, reader

    @cached_property
    def _opened(self) -> tuple[Atlas, Path, str]:
        """The atlas, the folder that its paths start from, and what errors call it."""
        if not isinstance(self._source, str):
            return self._source or Atlas(), self._base, "The atlas"
        path = self._reader.find(self._source, self._base)
        if path.is_dir():
            return Atlas(folder="."), path, str(path)
        return self._reader.cached("atlas", path, lambda _: read_atlas(path)), path.parent, str(path)

    @property
    def atlas(self) -> Atlas:
        return self._opened[0]

    def picture(self, texture: int | str | None) -> Picture | None:
        if isinstance(texture, str) and is_image(texture):
            path = self._reader.find(texture, self._base)
            return picture_of(self._reader.library, [self._reader.image(path)])
        if texture is None or self._source is None:
            return None
        number = self._number(texture) if isinstance(texture, str) else texture
        book = next((each for each in self.atlas.animations if each.tile_index == number), None)
        if not book:
            return picture_of(self._reader.library, [self._pixels(number)])
        where = f'{self._opened[2]}, animation "{book.name}"'
        if not 0 <= book.end_index - book.start_index < MOST_FRAMES:
            raise TilewrightError(f'{where}: "startIndex" to "endIndex" must span 1 to {MOST_FRAMES} regions.')
        frames = [self._pixels(each) for each in range(book.start_index, book.end_index + 1)]
        if len({frame.shape for frame in frames}) > 1:
            raise TilewrightError(f"{where}: its frames differ in size. Make them equal.")
        return picture_of(self._reader.library, frames, max(book.delay, _SHORTEST_DELAY), book.loop)

    def names(self) -> list[tuple[str, int]]:
        """The regions that have a name, with their numbers."""
        found, first = [], 0
        for region in self.atlas.tiles:
            found += [(region.name, first)] * bool(region.name)
            first += _count(region)
        found += [(path.stem, first + place) for place, path in enumerate(self._images)]
        return found + [(book.name, book.tile_index) for book in self.atlas.animations if book.name]

    def count(self) -> int:
        return sum(map(_count, self.atlas.tiles)) + len(self._images)

    @cached_property
    def _images(self) -> list[Path]:
        if self.atlas.folder is None:
            return []
        base = self._opened[1]
        folder = base if self.atlas.folder in ("", ".") else self._reader.find(self.atlas.folder, base)
        return self._reader.cached("images", folder, lambda _: _images_in(folder))

    def _number(self, name: str) -> int:
        names = self.names()
        for same in (str.__eq__, lambda first, second: first.casefold() == second.casefold()):
            for each, number in names:
                if same(each, name):
                    return number
        if re.fullmatch("[0-9]{1,9}", name):
            return int(name)
        hint = near_miss(name, dict(names)) or "Give a region's name or number, or an image file."
        raise TilewrightError(f'{self._opened[2]} has no region "{name}". {hint}')

    def _pixels(self, number: int) -> Array:
        rest = number
        for place, region in enumerate(self.atlas.tiles):
            if rest < _count(region):
                return self._cropped(region, rest, f'{self._opened[2]}, key "tiles[{place}]"')
            rest -= _count(region)
        if rest >= len(self._images):
            raise TilewrightError(f"{self._opened[2]} has no region {number}. It has {self.count()}, counted from 0.")
        return self._reader.image(self._images[rest])

    def _cropped(self, region: Region, place: int, where: str) -> Array:
        if not self.atlas.texture:
            raise TilewrightError(f'{self._opened[2]} has regions but no image. Add the key "texture".')
        image = self._reader.image(self._reader.find(self.atlas.texture, self._opened[1]))
        x, y, width, height = region.x, region.y, region.width, region.height
        if region.autogrid:
            row, column = divmod(place, region.num_tiles_x)
            width, height = region.tile_width, region.tile_height
            x += region.border + column * (width + region.border)
            y += region.border + row * (height + region.border)
        if not (0 <= x < x + width <= image.shape[1] and 0 <= y < y + height <= image.shape[0]):
            raise TilewrightError(
                f"{where}: a region of {width} x {height} at {x}, {y} does not fit in {self.atlas.texture}, "
                f"which is {image.shape[1]} x {image.shape[0]}. Correct its place or size."
            )
        return image[y : y + height, x : x + width]


def read_atlas(path: Path) -> Atlas:
    """From its own JSON, a tile set that holds it, or the XML list of `SubTexture`s that comes with sprite sheets."""
    if path.suffix.lower() != ".xml":
        data = read_json(path)
        inner = data.get("textureAtlas") if isinstance(data, dict) else None
        return checked(inner if isinstance(inner, dict) else data, Atlas, str(path))
    try:
        root = ElementTree.fromstring(read_file(path))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise TilewrightError(f"{path} is not valid XML: {error}. Export the sheet again.") from error
    regions = [
        {"name": file_stem(each.get("name", ""))} | {key: each.get(key) for key in ("x", "y", "width", "height")}
        for each in root.iter("SubTexture")
    ]
    # Sheets are often renamed without their "imagePath".
    twin = path.with_suffix(".png")
    return checked(
        {"texture": twin.name if twin.exists() else root.get("imagePath"), "tiles": regions}, Atlas, str(path)
    )


def _count(region: Region) -> int:
    return region.num_tiles_x * region.num_tiles_y if region.autogrid else 1


def _images_in(folder: Path) -> list[Path]:
    try:
        return in_natural_order([path for path in folder.iterdir() if is_image(path.name) and path.name[0] != "."])
    except OSError as error:
        raise TilewrightError(f"Cannot list {folder}: {error.strerror}. Name a folder of images.") from error
