"""The select tool, for every kind of world."""

from tilewright.editor.app import App
from tilewright.editor.tools.select import actions
from tilewright.editor.tools.select.tool import Select


def register(app: App) -> None:
    app.add_tool(Select())
    actions.register(app)
