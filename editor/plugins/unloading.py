"""Takes a plugin's part out of the editor, and puts a reloaded one back as the user had it."""

from contextlib import suppress
from functools import partial

from tilewright.editor.app import App
from tilewright.editor.plugins.plugin import Plugin
from tilewright.editor.toolbox import Toolbox
from tilewright.engine.ecs import saving


def unload(app: App, plugin: Plugin) -> None:
    if app.active and (tools := app.ledger.held_by(plugin, app.tools)) and app.state(Toolbox).tool(app) in tools:
        with suppress(Exception):  # the tool that failed may fail again on release
            app.state(Toolbox).cancel(app)
        app.document.world.drop_preview()
    for component in saving.Declared.classes.values():
        if plugin.holds(component.__module__) or component in app.ledger.held_by(plugin, app.components):
            saving.forget(component)
    for document in app.documents:
        document.world.entities.drop_made_by(plugin.holds)
    app.ledger.withdraw(plugin)
    app.schedule_systems()


class Arrangement:
    """By name, since a reload makes everything anew."""

    def __init__(self) -> None:
        self._open: dict[str, bool] = {}
        self._paused: dict[Plugin, set[str]] = {}
        self._in_hand: dict[Plugin, tuple[str, int]] = {}

    def note(self, app: App, plugin: Plugin) -> None:
        held, toolbox = app.ledger.held_by, app.state(Toolbox)
        self._open |= {panel.title: panel.open for panel in held(plugin, app.panels)}
        self._paused[plugin] = {
            type(system).__name__ for system, _ in held(plugin, app.systems) if app.is_paused(system)
        }
        if app.active and (tools := held(plugin, app.tools)) and toolbox.tool(app) in tools:
            self._in_hand[plugin] = toolbox.tool(app).name, toolbox.choices

    def restore(self, app: App, plugin: Plugin) -> None:
        held, toolbox = app.ledger.held_by, app.state(Toolbox)
        for panel in held(plugin, app.panels):
            panel.open = self._open.get(panel.title, panel.open)
            panel.wants_focus |= panel.open and app.active is not None and panel.title not in self._open
        for system, _ in held(plugin, app.systems):
            app.pause(system, type(system).__name__ in self._paused.get(plugin, ()))
        in_hand = self._in_hand.pop(plugin, None)
        for tool in held(plugin, app.tools):
            if in_hand == (tool.name, toolbox.choices):  # and no other has been chosen since
                app.later(partial(toolbox.choose, app, tool))
