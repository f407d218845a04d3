"""Painting floors, flags and bridges."""

from functools import partial

from tilewright.editor.app import App
from tilewright.editor.tools.paint import panel
from tilewright.editor.tools.paint.pot import PANEL
from tilewright.editor.tools.paint.tool import FlagSight, Paint


def register(app: App) -> None:
    app.add_tool(tool := Paint())
    add = partial(app.add_action, menu=None, tool=tool)
    add("Smaller paint brush", lambda _: tool.resize(0.8), keys="[")
    add("Larger paint brush", lambda _: tool.resize(1.25), keys="]")
    app.add_system(FlagSight(app, tool), "streaming")
    app.add_panel(PANEL, panel.draw, dock="left", kinds=tool.kinds)
