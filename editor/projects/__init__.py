"""Projects, comparing and merging, in the window."""

from tilewright.editor.app import App
from tilewright.editor.projects import commands, comparing, conflicts_panel, differences_panel, merging

MENU = "Project"
OSRS = ("osrs",)


def register(app: App) -> None:
    app.add_action("Save as project...", commands.save_as_project, menu=MENU, kinds=OSRS)
    app.add_action("Build...", commands.build, menu=MENU, kinds=OSRS, enabled=commands.is_project)
    app.add_action("Change the base...", commands.change_base, menu=MENU, kinds=OSRS, enabled=commands.is_project)
    app.add_action("Show my edits", comparing.with_baseline, menu=MENU, group=1)
    app.add_action("Compare with...", comparing.browse, menu=MENU, group=1)
    app.add_action(
        "Before or after", comparing.switch, keys="Ctrl+Shift+B", menu=MENU, group=1, enabled=comparing.is_on
    )
    app.add_action("Stop comparing", comparing.stop, menu=MENU, group=1, enabled=comparing.is_on)
    app.add_action("Merge...", merging.browse, menu=MENU, group=2)
    app.add_action("Settle conflicts", conflicts_panel.show, menu=MENU, group=2, enabled=conflicts_panel.has_any)
    app.add_panel(comparing.PANEL, differences_panel.draw, dock="bottom", open=False)
    app.add_panel(conflicts_panel.PANEL, conflicts_panel.draw, dock="bottom", open=False)
    app.add_overlay(differences_panel.overlay)
    app.add_overlay(conflicts_panel.overlay)
    app.on("opened", merging.tell_of_opening)
