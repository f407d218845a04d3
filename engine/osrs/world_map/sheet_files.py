"""Coarse sheets kept between runs. Each is named by all that it was drawn from, so none is ever out of date."""

import hashlib
import os
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import replace_file
from tilewright.engine.osrs.definitions import CONFIGS, OBJECT_DEFINITIONS, OVERLAYS, SPRITES, TEXTURES, UNDERLAYS
from tilewright.engine.osrs.grid import region_key
from tilewright.engine.osrs.map_groups import MAPS
from tilewright.engine.osrs.regions import RegionFiles
from tilewright.engine.osrs.scene.map_pictures import DEFAULTS, MAP_ELEMENTS
from tilewright.engine.osrs.world_map.sheets import COARSE, SIDE, Sheet, regions_in

VERSION = 1  # of the file and of how the map is drawn
MOST_BYTES = 64 << 20
SUFFIX = ".sheet"
PICTURE_BYTES = SIDE * SIDE * 4
# The groups of each index; None is all.
DRAWN_FROM = {
    CONFIGS: (UNDERLAYS, OVERLAYS, OBJECT_DEFINITIONS, MAP_ELEMENTS),
    SPRITES: None,
    TEXTURES: None,
    DEFAULTS: None,
}


@dataclass
class SheetFiles:
    """Nothing here raises: a file that cannot be read or written only costs the time to draw it again."""

    folder: Path
    source: RegionFiles

    def read(self, sheet: Sheet, plane: int) -> tuple[Array, dict[int, bool]] | None:
        """The pixels, and whether each region is locked."""
        path, size, unpacker = self._path_of(sheet, plane), PICTURE_BYTES + COARSE**2, zlib.decompressobj()
        try:
            with path.open("rb") as file:
                data = unpacker.decompress(file.read(2 * size), size + 1)
        except (OSError, zlib.error):
            return None
        if len(data) != size or not unpacker.eof:
            return None
        with suppress(OSError):
            os.utime(path)  # marks it as in use
        locked = dict(zip(regions_in(sheet.box), map(bool, data[PICTURE_BYTES:]), strict=True))
        return np.frombuffer(data, np.uint8, PICTURE_BYTES).reshape(SIDE, SIDE, 4), locked

    def write(self, sheet: Sheet, plane: int, pixels: Array, locked: dict[int, bool]) -> None:
        flags = bytes(locked.get(region, False) for region in regions_in(sheet.box))
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            replace_file(self._path_of(sheet, plane), zlib.compress(pixels.tobytes() + flags, 1))

    def trim(self) -> None:
        """Deletes the sheets unused for longest, until the rest are within the bound."""
        found = []
        with suppress(OSError):
            for path in self.folder.glob(f"*{SUFFIX}*"):  # with the drafts that a kill left behind
                with suppress(OSError):
                    found.append((path.stat(), path))
        total = 0
        for facts, path in sorted(found, key=lambda each: -each[0].st_mtime):
            if (total := total + facts.st_size) > MOST_BYTES:
                with suppress(OSError):
                    path.unlink()

    def _path_of(self, sheet: Sheet, plane: int) -> Path:
        files = self.source
        regions = [region for region in regions_in(sheet.box, 1) if files.exists(region_key(region))]
        maps = [(region, files.fingerprint(region), files.keys.get(region)) for region in regions]
        return self.folder / f"{_digest(VERSION, tuple(sheet), plane, self._common, maps)}{SUFFIX}"

    @cached_property
    def _common(self) -> str:
        """All else that the pictures depend on. A player's cache gains maps that it has listed all along."""
        cache, parts = self.source.cache, []
        for index, groups in DRAWN_FROM.items():
            with suppress(TilewrightError):
                listed = [group for group in cache.group_ids(index).tolist() if groups is None or group in groups]
                parts.append([(index, group, cache.identity(index, group)) for group in listed])
        return _digest(parts, len(cache.group_ids(MAPS)) - len(cache.stored_ids(MAPS)))


def _digest(*contents: object) -> str:
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:32]
