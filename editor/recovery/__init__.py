"""Keeps each open world's unsaved edits in a journal, offers those that a kill left, and brings back earlier saves."""

from tilewright.editor.app import App
from tilewright.editor.recovery import offers
from tilewright.editor.recovery.journals import Journals


def register(app: App) -> None:
    journals = app.state(Journals)
    app.on("opened", journals.start)
    app.on("opened", app.state(offers.Offers).on_opened)
    app.on("edited", journals.warn)
    app.on("closed", journals.stop)
    app.add_action("Recover unsaved edits...", offers.offer_all, menu="File", group=1)
