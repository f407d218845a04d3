"""The part of an OSRS world that knows which regions there are."""

from collections.abc import Sequence
from pathlib import Path

from tilewright.engine.arguments import whole_numbers
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.grid import (
    EVERYWHERE,
    LUMBRIDGE,
    PLANES,
    REGION_SHAPE,
    REGION_TILES,
    WORLD_TILES,
    region_at,
    region_box,
    region_id,
    region_key,
)
from tilewright.engine.osrs.regions.files import Region, RegionFiles
from tilewright.engine.osrs.regions.records import RegionRecords
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import Chunk
from tilewright.engine.world.storage.paging import PagedStore
from tilewright.engine.world.world import World

MANY_CELLS = 1 << 24  # in a larger box, going through the regions is quicker than trying each place


class RegionWorld(World):
    bounds = EVERYWHERE
    store: PagedStore

    def __init__(self, folder: Path, files: RegionFiles) -> None:
        self._records = RegionRecords(files)
        self.read_regions = self._records.read
        super().__init__(folder, self._records.store)

    @property
    def files(self) -> RegionFiles:
        """The regions as they are on disk. `regions` and `store.exists` follow edits too."""
        return self._records.files

    @property
    def regions(self) -> list[int]:
        """The ids of all regions, sorted."""
        return sorted(map(region_id, self.store.keys))

    def adopt(self, region: Region) -> None:
        self._records.adopt(region)

    def chunk_keys(self) -> list[Index]:
        return sorted(self.store.keys)

    def chunk_keys_in(self, box: Box) -> list[Index]:
        if (box := box.overlap(EVERYWHERE)).volume > MANY_CELLS:
            return super().chunk_keys_in(box)
        return list(filter(self.store.exists, box.chunk_keys(REGION_SHAPE)))

    def box_of(self, bounds: Sequence[int]) -> Box:
        west, south, east, north = whole_numbers(bounds, 4, "A box is (x0, y0, x1, y1) in world tiles")
        return Box((0, west, south), (PLANES, east, north))

    def block(self, at: Sequence[int] | None, radius: int) -> Box:
        if at is None:
            ids = self.regions
            lively = (other for other in self.files.with_objects(near=LUMBRIDGE) if other in ids)
            region = LUMBRIDGE if LUMBRIDGE in ids else next(lively, ids[len(ids) // 2])
        elif len(at) == 1:
            region = at[0]
        elif len(at) == 2 and all(0 <= value < WORLD_TILES for value in at):
            region = region_at(*at)
        else:
            raise TilewrightError(f"Give a region id, or world X,Y with each in 0 to {WORLD_TILES - 1}.")
        self._require_listed(region)
        return region_box(region).grown((0, radius * REGION_TILES, radius * REGION_TILES))

    def require_region(self, region: int) -> Chunk:
        self._require_open()
        self._require_listed(region)
        if (chunk := self.store.chunk(region_key(region))) is None:
            raise TilewrightError(self.read_regions[region].problem)
        return chunk

    def require_regions(self, box: Box) -> None:
        for key in box.chunk_keys(REGION_SHAPE):
            self.require_region(region_id(key))

    def _require_listed(self, region: int) -> None:
        if not self.store.exists(region_key(region)):
            _, x, y = region_key(region)
            nearest = min(self.regions, key=lambda other: ((other >> 8) - x) ** 2 + ((other & 255) - y) ** 2)
            raise TilewrightError(f"Region {region} does not exist in {self.path}. The nearest that does is {nearest}.")

    def _require_objects(self, key: Index) -> None:
        if problem := self.read_regions[region_id(key)].problem:
            raise TilewrightError(problem)

    def _is_wide(self, key: Index) -> bool:
        return self.read_regions[region_id(key)].wide
