"""Import, Export and Ship in the File menu."""

from functools import partial

from tilewright.editor.app import App
from tilewright.editor.exchange import importing
from tilewright.editor.exchange.exporting import ExportDialog
from tilewright.editor.exchange.shipping import ShipDialog, ship_again
from tilewright.editor.shell.dialogs import ask


def register(app: App) -> None:
    app.add_action("Import...", importing.browse, keys="Ctrl+Shift+O", menu="File", group=2)
    add = partial(app.add_action, menu="File")
    add("Export...", lambda app: ask(app, ExportDialog(app)), keys="Ctrl+E", group=2, enabled=_can_export)
    add("Ship to a server...", lambda app: ask(app, ShipDialog(app)), group=3, kinds=["osrs"])
    add("Ship again", ship_again, keys="Ctrl+Shift+E", group=3, kinds=["osrs"])
    app.drop_takers.insert(0, importing.take_drop)


def _can_export(app: App) -> bool:
    return any(each.write and each.suits(app.document.world.kind) for each in app.formats.values())
