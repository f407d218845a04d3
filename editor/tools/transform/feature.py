"""Registers the commands on the selection, and the stamp tool of OSRS maps."""

from functools import partial

import esper

from tilewright.editor.app import App
from tilewright.editor.tools.select.footing import Footings
from tilewright.editor.tools.transform import commands, selection_history, stamp
from tilewright.editor.tools.transform.mover import Mover
from tilewright.editor.tools.transform.osrs.stamp import OsrsStamp
from tilewright.editor.tools.transform.osrs.transformer import OsrsTransformer
from tilewright.editor.tools.transform.transformer import Transformers, has_selection

NUDGES = {"away": "Up", "right": "Right", "nearer": "Down", "left": "Left", "up": "PageUp", "down": "PageDown"}


class SelectionHistorySystem(esper.Processor):
    def __init__(self, app: App) -> None:
        self._app = app

    def process(self, dt: float) -> None:
        selection_history.follow(self._app.document)


def register(app: App) -> None:
    app.state(Transformers).by_kind["osrs"] = OsrsTransformer()
    app.add_tool(OsrsStamp())
    app.add_system(SelectionHistorySystem(app), "tools")
    app.state(Footings)["osrs"].mover = Mover()
    edit = partial(app.add_action, menu="Edit", group=1)
    on_selection = partial(edit, enabled=has_selection)
    edit(
        "Mirror",
        commands.mirror,
        keys="M",
        menu="Edit/Turn or mirror",
        group=2,
        enabled=_can_mirror,
        during_gesture=True,
    )
    on_selection("Cut", commands.cut, keys="Ctrl+X")
    on_selection("Copy", commands.copy, keys="Ctrl+C")
    edit("Paste", commands.paste, keys="Ctrl+V", enabled=lambda app: app.state(commands.Clipboard).prefab is not None)
    on_selection("Clone", commands.clone, keys="Ctrl+D")
    edit("Repeat the clone or move", commands.repeat, keys="Ctrl+R", enabled=_can_repeat)
    on_selection("Delete", commands.delete, keys=("Delete", "Backspace"))
    for way, key in NUDGES.items():
        on_selection(f"Move {way}", partial(commands.nudge, way), keys=f"Ctrl+{key}", menu="Edit/Move", group=2)


def _can_mirror(app: App) -> bool:
    return stamp.is_stamping(app) or has_selection(app)


def _can_repeat(app: App) -> bool:
    return app.document.state(commands.LastMove).by is not None and has_selection(app)
