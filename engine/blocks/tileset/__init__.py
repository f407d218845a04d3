"""Tile sets: the definitions of a block map's tiles, their files, and the pieces built from them."""

from tilewright.engine.blocks.tileset.kits.adding import add_files, add_kit
from tilewright.engine.blocks.tileset.schema import Atlas, Cell, Colour, Definition, Kit, Part, Size, Textures, Vector
from tilewright.engine.blocks.tileset.snapping import back_of, snap_offset, surface_offset, turns_against
from tilewright.engine.blocks.tileset.tile_set import TileSet, empty_tileset, load_tileset

__all__ = [
    "Atlas",
    "Cell",
    "Colour",
    "Definition",
    "Kit",
    "Part",
    "Size",
    "Textures",
    "TileSet",
    "Vector",
    "add_files",
    "add_kit",
    "back_of",
    "empty_tileset",
    "load_tileset",
    "snap_offset",
    "surface_offset",
    "turns_against",
]
