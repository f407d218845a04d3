"""Walking through a world as a player, and showing how far one gets."""

from tilewright.editor.app import App
from tilewright.editor.walking import reach
from tilewright.editor.walking.tool import WalkSystem, WalkTool


def register(app: App) -> None:
    app.add_tool(tool := WalkTool())
    app.add_system(WalkSystem(app, tool), "tools")
    app.add_system(reach.ReachSystem(app), "input")
    app.add_overlay(reach.label)
    app.add_action("Walk here", tool.take_up, menu="Test", group=1)
    app.add_action("First or third person", tool.switch_view, keys="V", menu="Test", group=1, kinds="blocks", tool=tool)
    app.add_action(reach.SHOW, reach.toggle, keys="F6", menu="Test", group=1, checked=reach.is_shown)
