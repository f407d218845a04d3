"""Roads and rivers, drawn as curves."""

from functools import partial

from tilewright.editor.app import App
from tilewright.editor.tools.path.curve import CurveTool, Draft
from tilewright.editor.tools.path.osrs import GroundPath


def register(app: App) -> None:
    add_curve_tool(app, GroundPath(), "path")


def add_curve_tool(app: App, tool: CurveTool, noun: str) -> None:
    app.add_tool(tool)
    add = partial(app.add_action, menu=None, tool=tool)
    add(f"Lay the {noun}", tool.lay, keys="Enter", enabled=_is_drawing)
    add(f"Remove the last point of the {noun}", _shorten, keys=("Backspace", "Ctrl+Z"), enabled=_is_drawing)
    add(f"Narrower {noun}", lambda _: tool.widen(-0.5), keys="[")
    add(f"Wider {noun}", lambda _: tool.widen(0.5), keys="]")


def _is_drawing(app: App) -> bool:
    return bool(app.document.state(Draft).points)


def _shorten(app: App) -> None:
    del app.document.state(Draft).points[-1:]
