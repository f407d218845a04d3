"""The maps, models and definitions themselves: in a whole cache, or as loose files."""

import gzip
from contextlib import closing
from functools import partial

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.cache_saving import group_changes
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.exchange.loose import packed
from tilewright.engine.osrs.exchange.pack import Record, encode_pack, records_in
from tilewright.engine.osrs.exchange.region_files import locations_file, terrain_file
from tilewright.engine.osrs.grid import region_id
from tilewright.engine.osrs.regions.files import RegionFiles
from tilewright.engine.osrs.regions.map_groups import LOCATIONS, TERRAIN, MapGroups, file_name
from tilewright.engine.osrs.shipping.keys import keys_to_ship
from tilewright.engine.osrs.shipping.shipment import ASSETS, Shipment, asset_file

CACHE, MAPS = "cache", "maps"


def write_cache(shipment: Shipment) -> None:
    job, world = shipment.job, shipment.world
    if (job.target / CACHE).resolve() in (world.path.resolve(), world.files.cache.folder.resolve()):
        raise TilewrightError(
            f"{job.target / CACHE} is the cache that is being edited. Ship to another folder, or without the cache."
        )
    shipment.folders.add(CACHE)
    edited = world._records.edited_files()
    job.progress(None, "Copying the cache")
    with job.aside():
        copy = world.files.cache.copy_to(job.path / CACHE, None, partial(group_changes, world, edited, overwrite=True))
        copy.close()
    with closing(Cache(job.path / CACHE)) as copy:
        files, definitions = RegionFiles(copy, keys_to_ship(shipment)), Definitions(copy)
        shipment.require_same(files.ids == sorted(map(region_id, world.store.keys)), "The cache's list of regions")
        for region in shipment.each(shipment.regions, "Reading the cache back"):
            stored = files.read(region).stored
            for kind in _kinds_of(shipment, region):
                shipment.compare_map(stored.get(kind), kind, region, f"Region {region} of the cache")
        for kind in ASSETS:
            for id_ in getattr(shipment.changed, kind):
                same = asset_file(definitions, kind, id_) == asset_file(world.definitions, kind, id_)
                shipment.require_same(same, f"{kind[:-1].capitalize()} {id_} of the cache")
        shipment.maps, shipment.groups = MapGroups(copy), {}


def write_loose(shipment: Shipment) -> None:
    shipment.folders |= {MAPS, *ASSETS}
    for region in shipment.each(shipment.regions, "Writing maps"):
        (_write_pack if shipment.job.options["map_files"] == "pack" else _write_pair)(shipment, region)
    for kind in ASSETS:
        for id_ in shipment.each(getattr(shipment.changed, kind), f"Writing {kind}"):
            if data := asset_file(shipment.world.definitions, kind, id_):
                name = f"{kind}/{id_}.dat"
                shipment.require_same(shipment.write(name, data).read_bytes() == data, name)


def _write_pair(shipment: Shipment, region: int) -> None:
    options = shipment.job.options
    by_group = options["map_names"] == "group"
    if by_group and shipment.maps.by_id:
        raise TilewrightError("This cache keeps both files of a region in one group. Name the maps by region.")
    for kind in _kinds_of(shipment, region):
        group = shipment.group(kind, region) if by_group else None
        name = f"{MAPS}/{file_name(kind, region) if group is None else group}.{options['map_files']}"
        data = (terrain_file if kind == TERRAIN else locations_file)(shipment.world, region)
        found = shipment.write(name, packed(data, shipment.job.path / name)).read_bytes()
        shipment.compare_map(gzip.decompress(found) if name.endswith(".gz") else found, kind, region, name)


def _write_pack(shipment: Shipment, region: int) -> None:
    world, name = shipment.world, f"{MAPS}/{region}.pack"
    locations, terrain = (shipment.group(kind, region) or 0 for kind in (LOCATIONS, TERRAIN))
    data = encode_pack([Record(locations, terrain, 0, 0, locations_file(world, region), terrain_file(world, region))])
    (found,) = records_in(shipment.write(name, data).read_bytes())
    shipment.compare_map(found.terrain, TERRAIN, region, name)
    shipment.compare_map(found.locations, LOCATIONS, region, name)


def _kinds_of(shipment: Shipment, region: int) -> tuple[str, ...]:
    """Objects that are locked cannot have changed."""
    shipment.world.require_region(region)
    return (TERRAIN,) if shipment.world.read_regions[region].problem else (TERRAIN, LOCATIONS)
