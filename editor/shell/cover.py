"""What a document shows in the viewport in place of its scene, if anything."""

from collections.abc import Callable
from dataclasses import dataclass

from tilewright.editor.app import App


@dataclass
class Cover:
    draw: Callable[[App], None] | None = None
    hint: str = ""  # for the status bar
    cancel: Callable[[App], None] | None = None  # what Esc does while it shows
