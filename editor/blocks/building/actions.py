"""The commands that act on the selection in a block map. The clipboard serves every tab."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from tilewright.editor.app import App
from tilewright.editor.blocks.building import selected, stamp
from tilewright.editor.blocks.building.aim import AXES, UP
from tilewright.editor.blocks.building.hand_tool import toggle_level
from tilewright.editor.blocks.hand import KIND, Hand
from tilewright.editor.toolbox import Toolbox
from tilewright.engine.blocks.prefab import BlockPrefab
from tilewright.engine.blocks.sides import turned

NUDGES = {"away": "Up", "right": "Right", "nearer": "Down", "left": "Left", "up": "PageUp", "down": "PageDown"}


@dataclass
class Clipboard:
    prefab: BlockPrefab | None = None
    name: str = ""


def register(app: App) -> None:
    edit = partial(app.add_action, menu="Edit", kinds=KIND, group=1)
    on_selection = partial(edit, enabled=lambda app: selected.bounds(app.document) is not None)
    on_selection("Cut", _cut, keys="Ctrl+X")
    on_selection("Copy", _copy, keys="Ctrl+C")
    edit("Paste", _paste, keys="Ctrl+V", enabled=lambda app: app.state(Clipboard).prefab is not None)
    on_selection("Delete the selection", lambda app: selected.delete(app.document), keys=("Delete", "Backspace"))
    for way, key in NUDGES.items():
        on_selection(f"Move {way}", partial(_nudge, way), keys=f"Ctrl+{key}", group=3)
    tools = partial(app.add_action, menu="Tools", kinds=KIND, group=1, during_gesture=True)
    tools("Keep to the working level", toggle_level, keys="L", checked=lambda app: app.document.state(Hand).on_level)
    tools("Mirror the stamp", stamp.mirror, keys="M", enabled=_is_stamping)


def _is_stamping(app: App) -> bool:
    return isinstance(app.state(Toolbox).tool(app), stamp.Stamp)


def _copy(app: App) -> BlockPrefab:
    clipboard = app.state(Clipboard)
    clipboard.prefab, clipboard.name = selected.take(app.document), selected.title(app.document)
    return clipboard.prefab


def _cut(app: App) -> None:
    document, prefab = app.document, _copy(app)
    with document.world.edit(f"Cut {selected.title(document)}"):
        selected.lift(document, prefab)
    document.selection.clear()


def _paste(app: App) -> None:
    if prefab := app.state(Clipboard).prefab:
        stamp.take_up(app, app.state(Clipboard).name, prefab)


def _nudge(way: str, app: App) -> None:
    """The arrows move it as it is seen, along whichever of the map's axes is nearest."""
    if way in ("up", "down"):
        step = AXES[UP] * (1 if way == "up" else -1)
    else:
        step = turned(-AXES[2], list(NUDGES).index(way) + round(app.document.camera.yaw / (np.pi / 2)))
    selected.move(app.document, step)
