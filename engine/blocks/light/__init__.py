"""Sky light and tile light, kept up to date as a block map changes."""

from tilewright.engine.blocks.light.lighting import Lighting

__all__ = ["Lighting"]
