"""Import, Export and Ship in the File menu. Their dialogs are imported when they are first used."""

from functools import partial
from pathlib import Path

from tilewright.editor.app import App
from tilewright.editor.shell.dialogs import ask


def register(app: App) -> None:
    add = partial(app.add_action, menu="File")
    add("Import...", _import, keys="Ctrl+Shift+O", group=2)
    add("Export...", _export, keys="Ctrl+E", group=2, enabled=_can_export)
    add("Ship to a server...", _ship, group=3, kinds=["osrs"])
    add("Ship again", _ship_again, keys="Ctrl+Shift+E", group=3, kinds=["osrs"])
    app.drop_takers.insert(0, _take_drop)


def _can_export(app: App) -> bool:
    return any(each.write and each.suits(app.document.world.kind) for each in app.formats.values())


def _import(app: App) -> None:
    from tilewright.editor.exchange.importing import browse

    browse(app)


def _take_drop(app: App, paths: list[Path]) -> list[Path]:
    from tilewright.editor.exchange.importing import take_drop

    return take_drop(app, paths)


def _export(app: App) -> None:
    from tilewright.editor.exchange.exporting import ExportDialog

    ask(app, ExportDialog(app))


def _ship(app: App) -> None:
    from tilewright.editor.exchange.shipping import ShipDialog

    ask(app, ShipDialog(app))


def _ship_again(app: App) -> None:
    from tilewright.editor.exchange.shipping import ship_again

    ship_again(app)
