"""Registers the panel, and the commands of the Test menu that go with it."""

from tilewright.editor.app import App
from tilewright.editor.problems import panel
from tilewright.editor.problems.listing import CheckSystem, go_to_next, listed
from tilewright.editor.problems.start import SET_START, set_start
from tilewright.editor.problems.status import TITLE, show_problems


def register(app: App) -> None:
    app.add_system(CheckSystem(app), "input")
    app.add_panel(TITLE, panel.draw, dock="bottom", open=False)
    app.add_overlay(panel.mark)
    app.add_action("Show problems", show_problems, keys="Ctrl+Shift+M", menu="Test")
    app.add_action("Next problem", _next, keys="F8", menu="Test")
    app.add_action(SET_START, set_start, menu="Test")


def _next(app: App) -> None:
    show_problems(app)
    if listed(app.document):
        go_to_next(app.document)
