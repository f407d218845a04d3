"""Registers the start screen. It floats over the viewport, and the editor goes on working around it."""

import esper
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.shell.dialogs import Dialogs
from tilewright.editor.shell.guard import guarded
from tilewright.editor.shell.navigation import LEFT
from tilewright.editor.shell.viewport import Viewport
from tilewright.editor.start_screen.client_warning import ClientWatch
from tilewright.editor.start_screen.screen import StartScreen
from tilewright.editor.start_screen.transfers import Transfers
from tilewright.editor.toolbox import Toolbox


class DismissalSystem(esper.Processor):
    def __init__(self, app: App) -> None:
        self.app = app

    def process(self, dt: float) -> None:
        app = self.app
        screen, viewport, toolbox = app.state(StartScreen), app.state(Viewport), app.state(Toolbox)
        if not screen.showing or app.state(Dialogs).waiting or imgui.is_popup_open("", imgui.PopupFlags_.any_popup):
            return
        if viewport.pressed or imgui.is_key_pressed(imgui.Key.escape, False) or screen.is_overtaken(app):
            screen.close()
        if LEFT in viewport.pressed and toolbox.tool(app) is not toolbox.tools(app)[0]:
            viewport.pressed.remove(LEFT)  # a click that closes the screen may select, but must not edit


class StartScreenSystem(esper.Processor):
    def __init__(self, app: App) -> None:
        self.app = app

    def process(self, dt: float) -> None:
        app = self.app
        screen, transfers = app.state(StartScreen), app.state(Transfers)
        with guarded(app):
            app.state(ClientWatch).look(app)
            transfers.follow(app, watched=screen.showing)
            if screen.showing:
                screen.draw(app)
                if app.deferred and app.document.view.stream.shown and not app.document.view.busy:
                    app.later(app.complete)  # while the user reads, so that no world is slower to open
            else:
                transfers.draw_in_corner(app)


def register(app: App) -> None:
    app.add_action("Start screen", lambda app: app.state(StartScreen).show(app), menu="File")
    app.add_system(DismissalSystem(app), "input")
    app.add_system(StartScreenSystem(app), "ui")
