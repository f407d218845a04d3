"""What a document shows in the viewport in place of its scene, if anything."""

from collections.abc import Callable

from msgspec import Struct

from tilewright.editor.app import App


class Cover(Struct):
    draw: Callable[[App], None] | None = None
    hint: str = ""  # for the status bar
    cancel: Callable[[App], None] | None = None  # what Esc does while it shows
