"""Coarse sheets kept between runs. Each is named by all that it was drawn from, so none is ever out of date."""

import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.kept_files import KeptFiles, name_for
from tilewright.engine.osrs.definitions import CONFIGS, OBJECT_DEFINITIONS, OVERLAYS, SPRITES, TEXTURES, UNDERLAYS
from tilewright.engine.osrs.grid import region_key
from tilewright.engine.osrs.regions.files import RegionFiles
from tilewright.engine.osrs.regions.map_groups import MAPS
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
    folder: Path
    source: RegionFiles

    def read(self, sheet: Sheet, plane: int) -> tuple[Array, dict[int, bool]] | None:
        """The pixels, and whether each region is locked."""
        size, unpacker = PICTURE_BYTES + COARSE**2, zlib.decompressobj()
        try:
            data = unpacker.decompress(self._files.read(self._name_of(sheet, plane), 2 * size) or b"", size + 1)
        except zlib.error:
            return None
        if len(data) != size or not unpacker.eof:
            return None
        locked = dict(zip(regions_in(sheet.box), map(bool, data[PICTURE_BYTES:]), strict=True))
        return np.frombuffer(data, np.uint8, PICTURE_BYTES).reshape(SIDE, SIDE, 4), locked

    def write(self, sheet: Sheet, plane: int, pixels: Array, locked: dict[int, bool]) -> None:
        flags = bytes(locked.get(region, False) for region in regions_in(sheet.box))
        self._files.write(self._name_of(sheet, plane), zlib.compress(pixels.tobytes() + flags, 1))

    def trim(self) -> None:
        self._files.trim(MOST_BYTES)

    @property
    def _files(self) -> KeptFiles:
        return KeptFiles(self.folder, SUFFIX)

    def _name_of(self, sheet: Sheet, plane: int) -> str:
        files = self.source
        regions = [region for region in regions_in(sheet.box, 1) if files.exists(region_key(region))]
        maps = [(region, files.fingerprint(region), files.keys.get(region)) for region in regions]
        return name_for(VERSION, tuple(sheet), plane, self._common, maps)

    @cached_property
    def _common(self) -> str:
        """All else that the pictures depend on. A player's cache gains maps that it has listed all along."""
        cache, parts = self.source.cache, []
        for index, groups in DRAWN_FROM.items():
            with suppress(TilewrightError):
                listed = [group for group in cache.group_ids(index).tolist() if groups is None or group in groups]
                parts.append([(index, group, cache.identity(index, group)) for group in listed])
        return name_for(parts, len(cache.group_ids(MAPS)) - len(cache.stored_ids(MAPS)))
