"""OSRS tiles and objects in words, for the status bar and the inspector."""

from typing import TYPE_CHECKING, Any

from tilewright.engine.osrs import grid
from tilewright.engine.osrs.formats.npcs import NpcDefinition
from tilewright.engine.osrs.formats.objects import ObjectDefinition
from tilewright.engine.osrs.groups import Group
from tilewright.engine.osrs.heights import UNIT
from tilewright.engine.osrs.shapes import SHAPE_NAMES, shapes_of
from tilewright.engine.world.box import Index
from tilewright.engine.world.fields import QUARTER_TURNS, Field

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

FLAGS = {
    grid.BLOCKED: "Blocked",
    grid.BRIDGE: "Bridge",
    grid.UNDER_ROOF: "Under a roof",
    grid.VISIBLE_BELOW: "Visible from below",
    grid.HIDDEN_FROM_MAP: "Off the minimap",
}
TILE_FIELDS = [
    Field("heights", "Height", step=2 * UNIT),  # the smallest step up from 0
    Field("underlays", "Underlay"),
    Field("overlays", "Overlay"),
    Field("overlay_shapes", "Its shape", choices={shape: str(shape) for shape in range(12)}),
    Field("overlay_rotations", "Its rotation", choices=QUARTER_TURNS),
    Field("flags", "Flags", bits=FLAGS),
]


def state_names(definition: ObjectDefinition | NpcDefinition, group: Group[Any]) -> dict[int, str]:
    """By place in the definition's states. `group` holds its kind of definition."""
    names = {}
    for state, id_ in enumerate(definition.states):
        look, value = group[id_], "Other" if state == len(definition.states) - 1 else state
        name = "Nothing" if id_ < 0 else f"{look.name} ({id_})" if look and look.name != "null" else f"id {id_}"
        names[state] = f"{value}  {name}"
    return names


class OsrsDescriber:
    def __init__(self, world: "OsrsWorld") -> None:
        self._world = world

    def tile_title(self, index: Index) -> str:
        return f"Tile {index[1]}, {index[2]}"

    def tile_details(self, index: Index) -> str:
        region = grid.region_at(*index[1:])
        return f"plane {index[0]}  ·  region {region}  ·  height {self._world.heights[index]}"

    def tile_fields(self, index: Index) -> list[Field]:
        return TILE_FIELDS

    def object_title(self, row: Any) -> str:
        name = self._world.name_of(int(row["id"]))
        return SHAPE_NAMES[row["shape"]] if name == "null" else name

    def object_details(self, row: Any) -> str:
        return f"id {row['id']}  ·  {row['x']}, {row['y']}  ·  plane {row['plane']}"

    def object_fields(self, row: Any) -> list[Field]:
        look = self._world.definitions.shown(int(row["id"]))
        shapes = sorted({int(row["shape"]), *(shapes_of(look) if look else ())})
        return [
            Field("id", "Object id"),
            Field("x", "X"),
            Field("y", "Y"),
            Field("plane", "Plane", choices={plane: str(plane) for plane in range(grid.PLANES)}),
            Field("shape", "Shape", choices={shape: f"{shape}  {SHAPE_NAMES[shape]}" for shape in shapes}),
            Field("rotation", "Rotation", choices=QUARTER_TURNS),
        ]

    def object_facts(self, row: Any) -> dict[str, str]:
        definitions = self._world.definitions
        definition, look = definitions.objects[int(row["id"])], definitions.shown(int(row["id"]))
        if definition is None:
            return {"Problem": "This cache has no such object."}
        facts = {
            "Size": f"{definition.width} x {definition.length}",
            "Actions": ", ".join((look or definition).actions),
            "Models": ", ".join(map(str, dict.fromkeys((look or definition).models))),
            "Sequence": str(definition.sequence) if definition.sequence >= 0 else "",
            "Problem": "" if definition.complete else "Its definition could be read only in part.",
        }
        return {label: text for label, text in facts.items() if text}
