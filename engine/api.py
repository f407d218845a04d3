"""The public API, which users import from `tilewright.engine`."""

from tilewright.engine.ecs.columns import Columns
from tilewright.engine.ecs.components import Animated, Placement, Tile
from tilewright.engine.ecs.entities import current_world
from tilewright.engine.ecs.entity import Entity
from tilewright.engine.ecs.looks import Label, Line, Look, Npc, Spawned
from tilewright.engine.ecs.saving import saved
from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.exchange.format import Format, Option
from tilewright.engine.exchange.jobs import Export, Import
from tilewright.engine.models.mesh import Mesh
from tilewright.engine.models.surface import make_mesh
from tilewright.engine.opening import create_world, load_model, load_prefab, open_world
from tilewright.engine.progress import progress
from tilewright.engine.world.checks.problem import Fix, Problem
from tilewright.engine.world.markers.marker import Colour, Marker
from tilewright.engine.world.world import World

__all__ = [
    "Animated",
    "ChangedOnDiskError",
    "Colour",
    "Columns",
    "Entity",
    "Export",
    "Fix",
    "Format",
    "Import",
    "Label",
    "Line",
    "Look",
    "Marker",
    "Mesh",
    "Npc",
    "Option",
    "Placement",
    "Problem",
    "Spawned",
    "Tile",
    "TilewrightError",
    "World",
    "create_world",
    "current_world",
    "load_model",
    "load_prefab",
    "make_mesh",
    "open_world",
    "progress",
    "saved",
]
