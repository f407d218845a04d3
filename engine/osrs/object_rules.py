"""What the columns of a placed object may hold."""

from typing import Any

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.grid import PLANES, WORLD_TILES
from tilewright.engine.osrs.shapes import SHAPE_NAMES
from tilewright.engine.world.object_table import whole_number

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
