"""New objects for an OSRS world: the dialog that imports a model, and the panel that edits a definition."""

from pathlib import Path

from tilewright.editor.app import App
from tilewright.editor.exchange.own_dialogs import OwnDialogs
from tilewright.editor.modelling import definition_panel
from tilewright.editor.shell.dialogs import ask
from tilewright.engine.osrs.modelling.formats import MODEL, RAW_MODEL


def _import(app: App, path: Path) -> None:
    from tilewright.editor.modelling.import_dialog import ImportModelDialog

    ask(app, ImportModelDialog(app.document, path))


def register(app: App) -> None:
    app.state(OwnDialogs).update(dict.fromkeys((MODEL.name, RAW_MODEL.name), _import))
    definition_panel.register(app)
