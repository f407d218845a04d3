"""Keeps each open world's unsaved edits in a journal, offers those that a kill left, and brings back earlier saves."""

from functools import partial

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
    add = partial(app.add_action, menu="File/Restore", group=1)
    add("Earlier saves...", earlier_saves.show)
    add("Recover unsaved edits...", offers.offer_all)
    add("Compact the cache...", earlier_saves.ask_to_compact, kinds=["osrs"], enabled=earlier_saves.is_compactable)
    app.add_action("Error log...", lambda app: ask(app, LogDialog()), menu="Help", group=1)
