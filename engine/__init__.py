"""Worlds, their files and their geometry. Needs no window. What this module exports is the public API."""

from tilewright.engine.ecs.components import Animated, Placement, Tile
from tilewright.engine.ecs.entity import Entity
from tilewright.engine.ecs.saving import saved
from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.exchange.format import Format, Option
from tilewright.engine.exchange.jobs import Export, Import
from tilewright.engine.opening import create_world, load_model, load_prefab, open_world
from tilewright.engine.world.checks.problem import Fix, Problem
from tilewright.engine.world.marker import Colour, Marker

__all__ = [
    "Animated",
    "ChangedOnDiskError",
    "Colour",
    "Entity",
    "Export",
    "Fix",
    "Format",
    "Import",
    "Marker",
    "Option",
    "Placement",
    "Problem",
    "Tile",
    "TilewrightError",
    "create_world",
    "load_model",
    "load_prefab",
    "open_world",
    "saved",
]
