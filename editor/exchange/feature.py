"""Import, Export and Ship in the File menu."""

from functools import partial

from tilewright.editor.app import App
from tilewright.editor.exchange import importing
from tilewright.editor.exchange.exporting import ExportDialog
from tilewright.editor.exchange.shipping import ShipDialog, ship_again
from tilewright.editor.shell.dialogs import ask


def register(app: App) -> None:
    app.add_action("Import...", importing.browse, keys="Ctrl+Shift+O", menu="File", group=1)
    exporting = partial(app.add_action, menu="File/Export", group=1)
    exporting("Export...", lambda app: ask(app, ExportDialog(app)), keys="Ctrl+E", enabled=_can_export)
    exporting("Ship to a server...", lambda app: ask(app, ShipDialog(app)), kinds=["osrs"])
    exporting("Ship again", ship_again, keys="Ctrl+Shift+E", kinds=["osrs"])
    app.drop_takers.insert(0, importing.take_drop)


def _can_export(app: App) -> bool:
    return any(each.write and each.suits(app.document.world.kind) for each in app.formats.values())
