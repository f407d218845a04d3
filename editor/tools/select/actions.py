"""The commands that change what is selected."""

from functools import partial

from tilewright.editor.app import App
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.tools.select.choices import Choices, Mode, choose, current, pick
from tilewright.editor.tools.select.footing import footing_of
from tilewright.editor.tools.select.likeness import like_objects, like_tile
from tilewright.editor.tools.select.tool import Select

MENU = "Edit/Select"


def register(app: App) -> None:
    add = partial(app.add_action, menu=MENU, group=3)
    add("Select all", _all, keys="Ctrl+A")
    add("Invert the selection", _invert, keys="Ctrl+I")
    add("Select all like this", _alike, keys="Ctrl+L", enabled=_has_example)
    for mode in Mode:
        add(f"Select by: {mode.value}", partial(_use, mode), group=4, checked=partial(_uses, mode))


def _all(app: App) -> None:
    choose(app.document, pick(app.document, footing_of(app).everything(app.document)))


def _invert(app: App) -> None:
    """With only objects selected it takes the other objects, and no tiles."""
    document, before = app.document, current(app.document)
    rest = pick(document, footing_of(app).everything(document)).minus(before)
    choose(document, rest._replace(area=None) if len(before.handles) and not before.area else rest)


def _has_example(app: App) -> bool:
    return app.document.selection.tile is not None or bool(len(app.document.selection.handles))


def _alike(app: App) -> None:
    document = app.document
    if tile := document.selection.tile:
        choose(document, like_tile(document, footing_of(app), tile, joined=False))
    else:
        choose(document, like_objects(document, document.selected_rows(), joined=False))


def _use(mode: Mode, app: App) -> None:
    app.document.state(Choices).mode = mode
    app.state(Toolbox).choose_kind(app, Select)


def _uses(mode: Mode, app: App) -> bool:
    return app.document.state(Choices).mode is mode
