"""What a server wants besides the maps: spawns and zones, collision, and minimap pictures."""

import io
import json

import msgspec
import numpy as np

from tilewright.engine.osrs.grid import PLANES, REGION_TILES, region_at, region_box, region_id
from tilewright.engine.osrs.shipping.shipment import Shipment
from tilewright.engine.world.markers.marker import SPAWN, Colour, Marker
from tilewright.engine.world.object_table import OBJECTS

VERSION = 1
FACINGS = ("north", "east", "south", "west")
COLLISION, MINIMAPS = "collision", "minimaps"
WORD = np.dtype(">u4")


def write_markers(shipment: Shipment) -> None:
    for name, spawns in (("spawns", True), ("zones", False)):
        entries = [_entry(marker) for marker in shipment.world.markers if (marker.kind == SPAWN) == spawns]
        lines = b",".join(b"\n  " + msgspec.json.format(msgspec.json.encode(entry), indent=0) for entry in entries)
        head = f'{{\n "format": "tilewright-{name}",\n "version": {VERSION},\n "{name}": ['
        path = shipment.write(f"{name}.json", head.encode() + lines + b"\n ]\n}\n")
        shipment.require_same(json.loads(path.read_bytes())[name] == entries, path.name)


def write_collision(shipment: Shipment) -> None:
    shipment.folders.add(COLLISION)
    for region in shipment.each(_reached(shipment), "Writing collision"):
        _, west, south = region_box(region).low
        words = shipment.world.collision[:, west : west + REGION_TILES, south : south + REGION_TILES]
        path = shipment.write(f"{COLLISION}/{region}.bin", words.astype(WORD).tobytes())
        shipment.require_same(np.array_equal(np.frombuffer(path.read_bytes(), WORD), words.ravel()), path.name)


def write_minimaps(shipment: Shipment) -> None:
    from PIL import Image

    shipment.folders.add(MINIMAPS)
    world = shipment.world
    for region in shipment.each(_reached(shipment), "Drawing minimaps"):
        chunk = world.require_region(region)
        floored = (chunk.layers["underlays"] >= 0) | (chunk.layers["overlays"] >= 0)
        for plane in range(PLANES):
            if not plane or floored[plane].any() or plane in chunk.tables[OBJECTS]["plane"]:
                pixels = world.scenery.minimap(region_box(region), plane)
                Image.fromarray(pixels).save(data := io.BytesIO(), "PNG")
                path = shipment.write(f"{MINIMAPS}/{region}_{plane}.png", data.getvalue())
                with Image.open(path) as found:
                    shipment.require_same(np.array_equal(np.asarray(found), pixels), path.name)


def _reached(shipment: Shipment) -> list[int]:
    """Walls, large objects and blended colours reach over a border, so neighbours count as changed."""
    world, changed = shipment.world, shipment.changed
    if shipment.job.options["all_regions"]:
        regions = world.regions
    else:
        boxes = (region_box(region).grown((0, 1, 1)) for region in changed.regions)
        regions = sorted({region_id(key) for box in boxes for key in world.chunk_keys_in(box)})
        if changed.objects:
            shipment.job.warn("Where an edited object stands in an unchanged region, ship all regions to update that.")
    return regions


def _entry(marker: Marker) -> dict[str, object]:
    x, y, plane = marker.at
    entry: dict[str, object] = {"name": marker.name, "x": x, "y": y, "plane": plane, "region": region_at(x, y)}
    if marker.kind == SPAWN:
        entry |= {"npc": marker.npc, "facing": FACINGS[marker.rotation]}
    else:
        entry |= {"kind": marker.kind, **dict(zip(("width", "length", "planes"), marker.size, strict=True))}
    values = {name: value.colour if isinstance(value, Colour) else value for name, value in marker.properties.items()}
    return entry | {"properties": values}
