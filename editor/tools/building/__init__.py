"""Draws houses and walls on an OSRS map."""

from tilewright.editor.app import App
from tilewright.editor.tools.building.tool import Build


def register(app: App) -> None:
    app.add_tool(Build())
