"""Widgets that the map follows while they are dragged."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor.document import Document
from tilewright.engine.world.storage.history import Edit

T = TypeVar("T")
CHEAP = 0.05  # seconds; a change that takes longer waits for the end of the drag


class Drag(Struct):
    """Each step is a finished edit that replaces the one before, so no edit is left open between frames."""

    key: int = 0
    value: Any = None
    owed: bool = False
    cheap: bool = True
    edit: Edit | None = None


def followed(document: Document, name: str, value: T, widget: Callable[[T], T], edit: Callable[[T], object]) -> None:
    """The whole drag is one undo step. `edit` is timed, so it should also do the work that its change brings about."""
    key, drag, history = imgui.get_id(name), document.state(Drag), document.world.history
    shown = drag.value if drag.key == key else value
    if (new := widget(shown)) != shown:
        if drag.key != key:
            drag.key, drag.cheap, drag.edit = key, True, None
        drag.value, drag.owed = new, True
    if drag.key != key:
        return
    if not imgui.is_item_active():
        drag.key = 0
    if drag.owed and (drag.cheap or not drag.key):
        drag.owed, started = False, time.thread_time()
        if drag.edit and history.last is drag.edit:
            document.world.undo()
        before = history.last
        edit(drag.value)
        drag.edit = None if history.last is before else history.last
        drag.cheap = time.thread_time() - started < CHEAP
