"""Registers the markers' tool, panel and actions."""

from tilewright.editor.app import App
from tilewright.editor.markers import drawing, panel
from tilewright.editor.markers.marking import TITLE, Marking, delete_chosen
from tilewright.editor.markers.npcs import NpcSystem
from tilewright.editor.markers.tool import MarkerTool


def register(app: App) -> None:
    app.add_tool(tool := MarkerTool())
    app.add_panel(TITLE, panel.draw, open=False)  # until the tool is taken up
    app.add_system(NpcSystem(app), "streaming")
    app.add_overlay(drawing.draw)
    app.add_action(
        "Delete the marker",
        lambda app: delete_chosen(app.document),
        keys=("Delete", "Backspace"),
        menu="Tools",
        group=1,
        enabled=lambda app: app.document.state(Marking).chosen(app.document) is not None,
        tool=tool,
    )
    app.add_action(
        "Show spawns, zones and triggers",
        _toggle,
        menu="View",
        group=2,
        checked=lambda app: app.document.state(Marking).visible,
    )


def _toggle(app: App) -> None:
    marking = app.document.state(Marking)
    marking.visible = not marking.visible
