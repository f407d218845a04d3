"""The plugin manager: what is there, what each adds, and why one is off."""

from functools import partial
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.folders import plugin_folder
from tilewright.editor.naming import counted
from tilewright.editor.plugins.manager import Plugins
from tilewright.editor.plugins.plugin import Plugin
from tilewright.editor.shell import code, keys, theme, widgets
from tilewright.editor.shell.dialogs import ask
from tilewright.editor.shell.file_browser import FileBrowser

TITLE = "Plugins"
LIST_WIDTH = 230.0
ORIGINS = {"installed": "Installed", "folder": "Your folder", "named": "This session"}


class Shown(Struct):
    plugin: Plugin | None = None
    loads: int = 0


def between_frames(app: App) -> None:
    plugins, shown = app.state(Plugins), app.state(Shown)
    plugins.reload_changed(app)
    if plugins.just_failed:
        shown.plugin, plugins.just_failed = plugins.just_failed, None
        app.panels[TITLE].show()
    if shown.loads != plugins.loads:
        shown.loads = plugins.loads
        _warn_of_unknown_keys(app)


def _warn_of_unknown_keys(app: App) -> None:
    for text in [*(text for action in app.actions.values() for text in action.keys), *(t.key for t in app.tools)]:
        if text and keys.chord(text) is None:
            remedy = 'Write keys as "Ctrl+Shift+H".'
            app.notify(f'A plugin asks for the key "{text}", which does not exist. {remedy}', "warning")


def draw(app: App) -> None:
    known, shown = app.state(Plugins).known, app.state(Shown)
    shown.plugin = shown.plugin or next(iter(known), None)
    imgui.begin_child("list", (min(LIST_WIDTH, imgui.get_content_region_avail().x * 0.42), 0))
    if imgui.button("Load a file..."):
        _browse(app)
    imgui.same_line()
    if widgets.icon_button(icons.ICON_FA_MAGNIFYING_GLASS, "Look for newly installed plugins"):
        _look_again(app)
    for number, plugin in enumerate(known):
        if _line(app, number, plugin, plugin is shown.plugin):
            shown.plugin = plugin
    imgui.end_child()
    imgui.same_line(spacing=theme.GAP)
    imgui.begin_child("details")
    if shown.plugin:
        _details(app, shown.plugin)
    else:
        widgets.heading("No plugins yet", f"Install one with pip, or put its file in {plugin_folder()}.")
        widgets.note("To write your own, start with: tilewright new NAME --kind plugin")
    imgui.end_child()


def _line(app: App, number: int, plugin: Plugin, chosen: bool) -> bool:
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (1, 0))
    switched = imgui.checkbox(f"##Enable {widgets.literal(plugin.name)}" + " " * number, plugin.enabled)[0]
    imgui.pop_style_var()
    if switched:
        app.later(partial(app.state(Plugins).set_enabled, app, plugin, not plugin.enabled))
    imgui.same_line()
    colour = theme.ERROR if plugin.failure else theme.TEXT if plugin.running else theme.FAINT
    detail = "Failed" if plugin.failure else ORIGINS[plugin.origin]
    return widgets.row(number, widgets.printable(plugin.name), detail, chosen, colour) or switched


def _details(app: App, plugin: Plugin) -> None:
    imgui.begin_disabled(not plugin.enabled)
    if widgets.icon_button(icons.ICON_FA_ROTATE, "Reload"):
        app.later(partial(app.state(Plugins).reload, app, plugin))
    imgui.end_disabled()
    if plugin.failure:
        imgui.same_line()
        if widgets.icon_button(icons.ICON_FA_COPY, "Copy the traceback"):
            imgui.set_clipboard_text(widgets.printable(plugin.failure))
    imgui.same_line(spacing=10)
    state = "failed. Save its file to try again." if plugin.failure else "is on." if plugin.running else "is off."
    widgets.bar_text(widgets.printable(f"{plugin.name} {state}"))
    if plugin.failure:
        imgui.begin_child("traceback")
        with code.font():
            widgets.note(plugin.failure, theme.ERROR)
        if imgui.is_window_appearing():
            imgui.set_scroll_here_y(1)  # the cause is at the end
        imgui.end_child()
        return
    if plugin.about:
        widgets.note(plugin.about)
    widgets.fact("From", str(plugin.source or plugin.module))
    for label, names in _additions(app, plugin).items():
        if names:
            widgets.fact(label, ", ".join(names))


def _additions(app: App, plugin: Plugin) -> dict[str, list[str]]:
    held = partial(app.ledger.held_by, plugin)
    return {
        "Systems": [type(system).__name__ for system, _ in held(app.systems)],
        "Components": [component.__name__ for component in held(app.components)],
        "Tools": [tool.name for tool in held(app.tools)],
        "Panels": [panel.title for panel in held(app.panels)],
        "Actions": [action.name for action in held(app.actions)],
        "Formats": [each.name for each in held(app.formats)],
        "Checks": [check.name for check in held(app.checks)],
        "Overlays": [getattr(each, "__name__", "overlay") for each in held(app.overlays)],
        "Hears": [event for event, handlers in app.handlers.items() if held(handlers)],
    }


def _browse(app: App) -> None:
    def load(path: Path) -> None:
        app.later(partial(app.state(Plugins).add_named, app, str(path)))

    ask(app, FileBrowser("Load a plugin", "Load", Path.cwd(), load, lambda path: path.suffix == ".py"))


def _look_again(app: App) -> None:
    def look() -> None:
        found = app.state(Plugins).look_again(app)
        app.notify(f"Found {counted(found, 'new plugin')}." if found else "There are no new plugins.")

    app.later(look)


def _manage(app: App) -> None:
    app.panels[TITLE].show()


def register(app: App) -> None:
    app.add_panel(TITLE, draw, dock="bottom", open=False)
    app.add_action("Manage plugins", _manage, group=1)
    app.add_action("Load a plugin...", _browse, group=1)
    app.add_action("Look for new plugins", _look_again, group=1)
