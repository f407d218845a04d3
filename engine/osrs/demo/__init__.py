"""A small village, generated as a real cache. It holds nothing from the game."""

from tilewright.engine.osrs.demo.writer import write_demo

__all__ = ["write_demo"]
