"""Import, Export and Ship in the File menu."""

from tilewright.editor.app import App
from tilewright.editor.exchange import importing
from tilewright.editor.exchange.exporting import ExportDialog
from tilewright.editor.shell.dialogs import ask


def register(app: App) -> None:
    app.add_action("Import...", importing.browse, keys="Ctrl+Shift+O", menu="File", group=1)
    app.add_action(
        "Export...", lambda app: ask(app, ExportDialog(app)), keys="Ctrl+E", menu="File", group=1, enabled=_can_export
    )
    app.drop_takers.insert(0, importing.take_drop)


def _can_export(app: App) -> bool:
    return any(each.write and each.suits(app.document.world.kind) for each in app.formats.values())
