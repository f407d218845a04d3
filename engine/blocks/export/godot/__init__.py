"""A block map as a Godot 4 project: a GridMap with its mesh library, and a scene in which to walk about."""

from tilewright.engine.blocks.export.godot.project import write_project

__all__ = ["write_project"]
