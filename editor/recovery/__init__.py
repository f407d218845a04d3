"""Keeps each open world's unsaved edits in a journal, offers those that a kill left, and brings back earlier saves."""

from tilewright.editor.app import App
from tilewright.editor.recovery import earlier_saves, offers
from tilewright.editor.recovery.journals import Journals
from tilewright.editor.recovery.log_dialog import LogDialog
from tilewright.editor.shell.dialogs import ask


def register(app: App) -> None:
    journals = app.state(Journals)
    app.on("opened", journals.start)
    app.on("opened", app.state(offers.Offers).on_opened)
    app.on("edited", journals.warn)
    app.on("closed", journals.stop)
    app.add_action("Recover unsaved edits...", offers.offer_all, menu="File", group=1)
    for name, run in {
        "Earlier saves...": earlier_saves.show,
        "Compact the cache...": earlier_saves.ask_to_compact,
    }.items():
        app.add_action(name, run, menu="File", group=1, kinds=["osrs"], enabled=earlier_saves.keeps_saves)
    app.add_action("Error log...", lambda app: ask(app, LogDialog()), menu="Help", group=1)
