"""The starter tile set and the demo dungeon. All of their textures and models are generated here."""

from tilewright.engine.blocks.demo.dungeon import write_demo
from tilewright.engine.blocks.demo.starter import write_starter_tileset

__all__ = ["write_demo", "write_starter_tileset"]
