"""Whole regions from another editor's files, and putting them in place of a world's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.exchange.jobs import Import
from tilewright.engine.exchange.piece import Piece
from tilewright.engine.names import first_few
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.exchange.region_files import fixed_heights
from tilewright.engine.osrs.formats.locations import LOCATION
from tilewright.engine.osrs.formats.terrain import MAX_OVERLAY, MAX_UNDERLAY, Terrain
from tilewright.engine.osrs.grid import (
    PLANES,
    REGION_TILES,
    REGIONS_A_SIDE,
    WORLD_TILES,
    region_at,
    region_box,
    region_key,
)
from tilewright.engine.osrs.heights import STORED
from tilewright.engine.osrs.prefabs import ids as prefab_ids
from tilewright.engine.osrs.prefabs.prefab import OsrsPrefab
from tilewright.engine.osrs.regions.files import OBJECT, STORED_LAYERS
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.prefab_world import PrefabWorld

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

WIDEST = 32  # regions a side
LONGEST_OLD_STEP = 32766  # between object ids in a file, for clients from before October 2018
MOST_LISTED = 12


class Part(NamedTuple):
    east: int  # in regions, from the south-west one
    north: int
    terrain: Terrain | None
    locations: Array | None


@dataclass(frozen=True, eq=False, kw_only=True)
class RegionPiece(Piece):
    """Its stamp holds heights as they are stored, and serves only for exchanging ids."""

    offsets: tuple[tuple[int, int], ...]
    has_terrain: bool
    has_objects: bool
    home: int | None  # the south-west region, if the file's name gives it

    keeps_missing = True

    def regions_at(self, corner: int) -> list[int]:
        places = [((corner >> 8) + east, (corner & 255) + north) for east, north in self.offsets]
        if corner < 0 or max(map(max, places)) >= REGIONS_A_SIDE:
            raise TilewrightError(f"From region {corner} it reaches off the map. Choose one further south-west.")
        return [x << 8 | y for x, y in places]

    def put(self, world: PrefabWorld[Any], at: Sequence[int] | None) -> dict[str, Any]:
        osrs, regions = cast("OsrsWorld", world), self.regions_at(corner := self._corner(at))
        created = [region for region in regions if not osrs.store.exists(region_key(region))]
        with world.store.announcing_later(), world.store.all_or_nothing():
            for region, (east, north) in zip(regions, self.offsets, strict=True):
                if region in created:
                    osrs.create_region(region)
                osrs.require_region(region)
                if self.has_terrain:
                    layers = {name: _cut(self.stamp.layers[name], east, north) for name in STORED_LAYERS}
                    if self.home is not None and self.home != corner:
                        layers[STORED] = fixed_heights(layers[STORED], self.home + region - corner)
                    _put_terrain(osrs, region, layers)
                if self.has_objects:
                    rows = self.stamp.rows
                    _put_objects(osrs, region, rows[(rows["x"] >> 6 == east) & (rows["y"] >> 6 == north)])
        return {"regions": regions, "created": created, "objects": len(self.stamp.rows)}

    def _corner(self, at: Sequence[int] | None) -> int:
        if at is None and self.home is not None:
            return self.home
        if at is None:
            raise TilewrightError("The file does not say where it belongs. Give its south-west region with --at.")
        if len(at) == 1:
            return at[0]
        if len(at) != 2 or not all(0 <= value < WORLD_TILES for value in at):
            raise TilewrightError(f"Give a region id, or world X,Y with each in 0 to {WORLD_TILES - 1}.")
        return region_at(*at)


def piece_of(job: Import, parts: Sequence[Part], home: int | None) -> RegionPiece:
    offsets = tuple((part.east, part.north) for part in parts)
    shape = PLANES, *(np.max(offsets, 0) + 1) * REGION_TILES
    empty, pieces = Terrain.empty(wide=True), []
    layers = {name: np.full(shape, getattr(empty, name).flat[0]) for name in STORED_LAYERS}
    for east, north, terrain, locations in parts:
        for name in STORED_LAYERS if terrain else ():
            _cut(layers[name], east, north)[:] = getattr(terrain, name)
        if terrain and len(terrain.tail) > 1:
            job.warn(f"{job.path.name} has an underwater plane, which is not imported.")
        if locations is not None:
            pieces.append(rows := np.zeros(len(locations), OBJECT))
            for column in LOCATION.names or ():
                rows[column] = locations[column]
            rows["x"] += east * REGION_TILES
            rows["y"] += north * REGION_TILES
    rows = np.concatenate([np.zeros(0, OBJECT), *pieces], dtype=OBJECT)
    return RegionPiece(
        OsrsPrefab(layers, rows, {}, all_names(job.world.definitions, layers, rows)),
        offsets=offsets,
        has_terrain=parts[0].terrain is not None,
        has_objects=parts[0].locations is not None,
        home=home,
    )


def all_names(definitions: Definitions, layers: Mapping[str, Array], rows: Array) -> dict[str, dict[int, str]]:
    """These files name nothing. Listing every id is what makes those that the cache lacks count as lacking."""
    known = prefab_ids.names_in(definitions, layers, rows)
    used = prefab_ids.used_in(layers, rows)
    return {kind: {id_: known[kind].get(id_, "null") for id_ in ids} for kind, ids in used.items()}


def _cut(layer: Array, east: int, north: int) -> Array:
    return layer[:, east * REGION_TILES : (east + 1) * REGION_TILES, north * REGION_TILES : (north + 1) * REGION_TILES]


def _put_terrain(world: "OsrsWorld", region: int, layers: Mapping[str, Array]) -> None:
    for kind, highest in (("underlay", MAX_UNDERLAY), ("overlay", MAX_OVERLAY)):
        ids = layers[f"{kind}s"]
        _require_none(kind, ids[ids > highest[world.read_regions[region].wide]], region)
    for name, values in layers.items():
        world.store.write(name, region_box(region), values)


def _put_objects(world: "OsrsWorld", region: int, rows: Array) -> None:
    if problem := world.read_regions[region].problem:
        raise TilewrightError(f"{problem} Until then, its objects cannot be replaced.")
    longest = np.diff(np.unique(rows["id"]), prepend=-1).max(initial=0)
    if longest > LONGEST_OLD_STEP >= max(world.definitions.objects.files, default=0):
        _require_none("object", rows["id"][rows["id"] > LONGEST_OLD_STEP], region)
    for axis, start in zip("xy", region_box(region).low[1:], strict=True):
        rows[axis] = rows[axis] % REGION_TILES + start
    rows["handle"] = world.store.new_handles(len(rows))
    old = world.require_region(region).tables[OBJECTS]
    if len(old) or len(rows):
        world.store.exchange_rows(OBJECTS, region_key(region), old, rows)


def _require_none(kind: str, unstorable: Array, region: int) -> None:
    if ids := np.unique(unstorable).tolist():
        raise TilewrightError(
            f"Region {region} is of an earlier era, which cannot store {kind} {first_few(ids, MOST_LISTED)}. "
            "Replace or skip what this cache lacks: on the command line, with --replace OLD=NEW or --skip-missing."
        )
