"""Painting floors, flags and bridges."""

from functools import partial

from tilewright.editor.app import App
from tilewright.editor.tools.paint.flag_sight import FlagSight
from tilewright.editor.tools.paint.tool import Paint


def register(app: App) -> None:
    app.add_tool(tool := Paint())
    add = partial(app.add_action, menu=None, tool=tool)
    add("Smaller paint brush", lambda _: tool.resize(0.8), keys="[")
    add("Larger paint brush", lambda _: tool.resize(1.25), keys="]")
    app.add_system(FlagSight(app, tool), "streaming")
