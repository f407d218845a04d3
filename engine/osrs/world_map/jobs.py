"""The map's work for worker processes."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.cache import Key
from tilewright.engine.osrs.definitions import NO_ADDITIONS, Additions
from tilewright.engine.osrs.grid import region_key
from tilewright.engine.osrs.scene.jobs import Reader
from tilewright.engine.osrs.scene.minimap import Minimap
from tilewright.engine.osrs.world_map.sheet_files import SheetFiles
from tilewright.engine.osrs.world_map.sheets import COARSE, FINE, SIDE, Patch, Sheet, coarsened, regions_in
from tilewright.engine.workers import Workshop
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import Chunk

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld


class Drawing(NamedTuple):
    patches: list[Patch]
    locked: dict[int, bool]  # for each region drawn


class Sources(Struct):
    """The regions in and next to a box: those that the cache holds, and copies of those that edits have changed."""

    folder: Path
    stored: dict[int, Key | None]
    edited: dict[Index, Chunk]
    locked: set[int]  # among the edited
    kept_in: Path  # the folder of the sheet files
    additions: Additions = NO_ADDITIONS

    @classmethod
    def around(cls, world: "OsrsWorld", box: Box, kept_in: Path) -> "Sources":
        store, files = world.store, world.files
        near = {region: key for region in regions_in(box, 1) if store.exists(key := region_key(region))}
        stored = {region: files.keys.get(region) for region, key in near.items() if key not in store.touched}
        edited = {key: store.written(key).copy() for key in near.values() if key in store.touched}
        locked = {region for region, key in near.items() if key in edited and world.read_regions[region].problem}
        return cls(files.cache.folder, stored, edited, locked, kept_in, world.assets.additions)


class _Studio:
    """What a worker keeps from one job to the next."""

    def __init__(self, reader: Reader, kept_in: Path) -> None:
        self.reader = reader
        self.minimap = Minimap(reader.files.cache, reader.library.definitions)
        self.files = SheetFiles(kept_in, reader.files)

    @classmethod
    def of(cls, workshop: Workshop, sources: Sources) -> "_Studio":
        reader = Reader.of(workshop, sources.folder, {region: key for region, key in sources.stored.items() if key})
        reader.library.definitions.take(sources.additions)
        if cls not in workshop or workshop[cls].reader is not reader:
            workshop[cls] = cls(reader, sources.kept_in)
        return workshop[cls]

    def draw(self, sources: Sources, regions: list[int], plane: int) -> tuple[dict[int, Array], dict[int, bool]]:
        read = {region: self.reader.region(region_key(region)) for region in sources.stored}
        chunks = {region.chunk.key: region.chunk for region in read.values() if region.chunk} | sources.edited
        pictures = {region: self.minimap.draw_region(chunks.get, region_key(region), plane) for region in regions}
        locked = sources.locked | {region.id for region in read.values() if region.problem}
        return pictures, {region: region in locked for region in regions}


class SheetJob(Struct):
    """Draws a whole coarse sheet."""

    sources: Sources
    sheet: Sheet
    plane: int
    keeps: bool  # whether it shows only what the cache holds, so that the next run can use it
    trims: bool

    def __call__(self, workshop: Workshop) -> Drawing:
        studio, sources = _Studio.of(workshop, self.sources), self.sources
        regions = [
            each for each in regions_in(self.sheet.box) if each in sources.stored or region_key(each) in sources.edited
        ]
        pictures, locked = studio.draw(sources, regions, self.plane)
        pixels = np.zeros((SIDE, SIDE, 4), np.uint8)
        for region, picture in pictures.items():
            top, left = self.sheet.place_of(region)
            pixels[top : top + SIDE // COARSE, left : left + SIDE // COARSE] = coarsened(picture)
        if self.trims:
            studio.files.trim()
        # Damage to a file is not in its name, and may be mended by the next run.
        if self.keeps and all(studio.reader.region(region_key(region)).chunk for region in sources.stored):
            studio.files.write(self.sheet, self.plane, pixels, locked)
        return Drawing([Patch(self.sheet, pixels)], locked)


class RegionsJob(Struct):
    """Draws some regions, each as a fine sheet and as its part of a coarse one."""

    sources: Sources
    regions: list[int]
    plane: int

    def __call__(self, workshop: Workshop) -> Drawing:
        pictures, locked = _Studio.of(workshop, self.sources).draw(self.sources, self.regions, self.plane)
        patches: list[Patch] = []
        for region, picture in pictures.items():
            coarse = Sheet.holding(region, COARSE)
            patches += (
                Patch(Sheet.holding(region, FINE), picture),
                Patch(coarse, coarsened(picture), coarse.place_of(region)),
            )
        return Drawing(patches, locked)
