"""The editor's tools as functions for scripts. What this module exports is public."""

from tilewright.engine.blocks.grid import LightSettings
from tilewright.engine.blocks.tileset import add_kit, empty_tileset, load_tileset
from tilewright.engine.blocks.tools import drawing
from tilewright.engine.blocks.tools.joining import draw_joined, rejoin
from tilewright.engine.blocks.tools.path import lay_path
from tilewright.engine.osrs.modelling.colouring import game_colour
from tilewright.engine.osrs.modelling.importing import import_model
from tilewright.engine.osrs.modelling.objects import clone_object, edit_object
from tilewright.engine.osrs.tools.bridge import build_bridge, remove_bridge
from tilewright.engine.osrs.tools.building import build_house
from tilewright.engine.osrs.tools.building_walls import add_door, add_window, build_wall
from tilewright.engine.osrs.tools.floors import add_overlay, add_underlay
from tilewright.engine.osrs.tools.paint import Ink, fill_floor, paint
from tilewright.engine.osrs.tools.path import lay_river, lay_road
from tilewright.engine.osrs.tools.style_picking import pick_style, style_near
from tilewright.engine.scattering import erase_scattered, scatter
from tilewright.engine.terrain import (
    add_noise,
    export_heightmap,
    import_heightmap,
    raise_ground,
    ramp,
    reset_heights,
    set_height,
    smooth_ground,
    terrace,
)
from tilewright.engine.world.tools.find import Floor, find, replace
from tilewright.engine.world.tools.select import alike, connected, lasso, select
from tilewright.engine.world.tools.select_filter import Filter
from tilewright.engine.world.tools.transform import move_area, move_objects

__all__ = [
    "Filter",
    "Floor",
    "Ink",
    "LightSettings",
    "add_door",
    "add_kit",
    "add_noise",
    "add_overlay",
    "add_underlay",
    "add_window",
    "alike",
    "build_bridge",
    "build_house",
    "build_wall",
    "clone_object",
    "connected",
    "draw_joined",
    "drawing",
    "edit_object",
    "empty_tileset",
    "erase_scattered",
    "export_heightmap",
    "fill_floor",
    "find",
    "game_colour",
    "import_heightmap",
    "import_model",
    "lasso",
    "lay_path",
    "lay_river",
    "lay_road",
    "load_tileset",
    "move_area",
    "move_objects",
    "paint",
    "pick_style",
    "raise_ground",
    "ramp",
    "rejoin",
    "remove_bridge",
    "replace",
    "reset_heights",
    "scatter",
    "select",
    "set_height",
    "smooth_ground",
    "style_near",
    "terrace",
]
