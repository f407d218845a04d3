"""XTEA keys in the dialects that servers read."""

import struct
from collections.abc import Mapping
from pathlib import Path

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Key, read_key_file
from tilewright.engine.osrs.cache.cache import USUAL_KEY_FILE
from tilewright.engine.osrs.cache.names import name_hash
from tilewright.engine.osrs.regions.map_groups import LOCATIONS, MAPS, file_name
from tilewright.engine.osrs.shipping.shipment import Shipment

PLAIN: Key = (0, 0, 0, 0)
FOLDER, BINARY = "xteas", "xteas.dat"


def keys_to_ship(shipment: Shipment, theirs: Mapping[int, Key] = {}) -> dict[int, Key]:
    """Plain regions get zeros, since some servers load only the regions that their key file lists."""
    world = shipment.world
    keys = dict.fromkeys(world.regions, PLAIN) | dict(theirs) | dict(world.files.keys)
    for region in shipment.regions:
        world.require_region(region)
        if not world.read_regions[region].problem:  # a new region is plain, whatever key its place once had
            keys[region] = world.read_regions[region].key or PLAIN
    return dict(sorted(keys.items()))


def write_keys(shipment: Shipment) -> None:
    dialect = shipment.job.options["key_file"]
    name = {"text": FOLDER, "binary": BINARY}.get(dialect, USUAL_KEY_FILE)
    keys = keys_to_ship(shipment, _keys_there(shipment, shipment.job.target / name))
    if dialect == "text":
        for region, key in shipment.each(list(keys.items()), "Writing keys"):
            shipment.write(f"{FOLDER}/{region}.txt", b"%d\n%d\n%d\n%d\n" % key)
    elif dialect == "binary":
        shipment.write(name, b"".join(struct.pack(">H4i", region, *key) for region, key in keys.items()))
    elif dialect == "object":
        lines = (b' "%d": %s' % (region, msgspec.json.encode(key)) for region, key in keys.items())
        shipment.write(name, b"{\n" + b",\n".join(lines) + b"\n}\n")
    else:
        entries = (
            _openrs2(shipment, region, key) if dialect == "openrs2" else {"region": region, "keys": key}
            for region, key in keys.items()
        )
        shipment.write(name, b"[\n " + b",\n ".join(map(msgspec.json.encode, entries)) + b"\n]\n")
    with shipment.job.aside():
        found = read_key_file(shipment.job.path / name).keys
    shipment.require_same(found == {region: key for region, key in keys.items() if any(key)}, name)


def _keys_there(shipment: Shipment, path: Path) -> Mapping[int, Key]:
    """Keys that only the server has must not be lost, so a file that may hold some is never written over unread."""
    if not any(file.is_file() and file.stat().st_size for file in (path, *path.glob("*.txt"))):
        return {}
    try:
        return read_key_file(path, shipment.world.files.cache).keys
    except TilewrightError as error:
        raise TilewrightError(
            f"{str(error).splitlines()[0]} It may hold keys that only the server has, so nothing was shipped. "
            "Mend it, move it away, or ship no key file."
        ) from error


def _openrs2(shipment: Shipment, region: int, key: Key) -> dict[str, object]:
    name, group = file_name(LOCATIONS, region), shipment.group(LOCATIONS, region)
    place = {"archive": MAPS, "group": -1 if group is None else group}
    return place | {"name_hash": name_hash(name), "name": name, "mapsquare": region, "key": key}
