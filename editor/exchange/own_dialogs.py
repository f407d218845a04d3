"""Formats that bring their own dialog for importing, in place of the list of options."""

from collections.abc import Callable
from pathlib import Path

from tilewright.editor.app import App


class OwnDialogs(dict[str, Callable[[App, Path], object]]):
    """By the format's name."""
