"""The live list of what is wrong with the world."""

from tilewright.editor.problems.status import show_problems

__all__ = ["show_problems"]
