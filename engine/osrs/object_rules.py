"""What a placed object may hold, and where it may stand."""

from typing import TYPE_CHECKING, Any

from tilewright.engine.arguments import whole_number
from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.grid import PLANES, WORLD_TILES, region_at, region_key
from tilewright.engine.osrs.shapes import SHAPE_NAMES

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

COLUMN_LIMITS = {
    "id": 2**31 - 1,
    "x": WORLD_TILES - 1,
    "y": WORLD_TILES - 1,
    "plane": PLANES - 1,
    "shape": len(SHAPE_NAMES) - 1,
    "rotation": 3,
}


def column_value(column: str, value: Any) -> int:
    number = whole_number(f"An object's {column}", value)
    if not 0 <= number <= COLUMN_LIMITS[column]:
        raise TilewrightError(f"An object's {column} cannot be {number}. Use 0 to {COLUMN_LIMITS[column]}.")
    return number


def check_rows(world: "OsrsWorld", rows: Array) -> None:
    for column in COLUMN_LIMITS:
        for value in set(rows[column].tolist()):
            column_value(column, value)
    for region in {region_at(x, y) for x, y in zip(rows["x"].tolist(), rows["y"].tolist(), strict=True)}:
        world.require_region(region)
        world._require_objects(region_key(region))
    # Real maps name objects that their cache lacks. Those may be moved, but no new ones added.
    for object_id in set(rows["id"].tolist()):
        if object_id not in world.definitions.objects.files and object_id not in world.rows_of(rows["handle"])["id"]:
            raise TilewrightError(f"{world.path} has no object {object_id}. Use an id from the object browser.")
