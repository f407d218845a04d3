"""Worlds, their files and their geometry. Needs no window. What this module exports is the public API."""

from tilewright.engine.ecs.components import Animated, Placement, Tile
from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.opening import open_world

__all__ = ["Animated", "ChangedOnDiskError", "Placement", "Tile", "TilewrightError", "open_world"]
