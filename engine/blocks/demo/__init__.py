"""The starter tile set and the demo dungeon. All of their textures and models are generated here."""

from tilewright.engine.blocks.demo.starter import write_starter_tileset

__all__ = ["write_starter_tileset"]
