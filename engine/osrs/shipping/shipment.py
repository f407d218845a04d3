"""What each output of a shipment works with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.exchange.jobs import Export
from tilewright.engine.osrs.changed import Changed
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.formats.locations import LOCATION, decode_locations
from tilewright.engine.osrs.formats.terrain import decode_terrain
from tilewright.engine.osrs.grid import region_key
from tilewright.engine.osrs.regions.files import STORED_LAYERS, in_region
from tilewright.engine.osrs.regions.map_groups import TERRAIN, MapGroups
from tilewright.engine.world.object_table import OBJECTS

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

T = TypeVar("T")
ASSETS = ("models", "objects", "underlays", "overlays")


@dataclass
class Shipment:
    job: Export
    world: "OsrsWorld"
    changed: Changed
    groups: dict[tuple[str, int], int]  # by kind and region, for the changed regions
    maps: MapGroups  # the cache's own, before this shipment
    folders: set[str] = field(default_factory=set)  # those that it fills, in which leftovers of the last one may go

    @property
    def regions(self) -> list[int]:
        """The changed ones that exist."""
        return [region for region in self.changed.regions if self.world.store.exists(region_key(region))]

    def group(self, kind: str, region: int) -> int | None:
        return self.groups.get((kind, region), self.maps.group(kind, region))

    def each(self, items: Sequence[T], step: str) -> Iterator[T]:
        for done, item in enumerate(items):
            self.job.progress(done / len(items), step)
            yield item

    def write(self, name: str, data: bytes) -> Path:
        (path := self.job.path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(data)
        return path

    def require_same(self, same: object, what: object) -> None:
        if not same:
            raise TilewrightError(
                f"{what} did not read back as it was written, so nothing was shipped and {self.job.target} is as it "
                "was. Check the drive, and ship again."
            )

    def compare_map(self, data: bytes | None, kind: str, region: int, name: str) -> None:
        """With the world's own arrays, so that a fault of the encoder shows too."""
        chunk = self.world.require_region(region)
        try:
            if kind == TERRAIN:
                terrain = decode_terrain(data or b"")
                same = all(np.array_equal(getattr(terrain, layer), chunk.layers[layer]) for layer in STORED_LAYERS)
            else:
                same = np.array_equal(_sorted(decode_locations(data or b"")), _sorted(in_region(chunk.tables[OBJECTS])))
        except TilewrightError:
            same = False
        self.require_same(same, name)


def asset_file(definitions: Definitions, kind: str, id_: int) -> bytes | None:
    """As its cache stores it. None if there is no such thing."""
    if kind in ("underlays", "overlays"):
        return (definitions.underlays if kind == "underlays" else definitions.overlays).files.get(id_)
    return definitions.model_file(id_) if kind == "models" else definitions.object_file(id_)


def _sorted(rows: Array) -> Array:
    return np.sort(rows, order=LOCATION.names)
