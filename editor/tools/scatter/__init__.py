"""Strews objects or tiles over the ground."""

from tilewright.editor.app import App
from tilewright.editor.tools.scatter.tool import Scatter, ScatterTiles


def register(app: App) -> None:
    app.add_tool(Scatter())


def register_for_blocks(app: App) -> None:
    """Apart, so that it follows a block map's own tools in the bar."""
    app.add_tool(ScatterTiles())
