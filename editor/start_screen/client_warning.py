"""Warns when a game client's own cache has been opened, by whatever route, and offers a copy."""

from functools import partial
from pathlib import Path
from weakref import WeakSet

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.folders import caches_folder
from tilewright.editor.settings import Settings
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import ask, buttons
from tilewright.editor.start_screen.transfers import Transfers
from tilewright.engine.files import unused_name
from tilewright.engine.osrs.downloads.clients import WARNING, is_client_cache


class ClientWatch:
    def __init__(self) -> None:
        self._seen: WeakSet[Document] = WeakSet()

    def look(self, app: App) -> None:
        document = app.document
        if document not in self._seen:
            self._seen.add(document)
            if document.world.kind == "osrs" and is_client_cache(document.world.path):
                ask(app, ClientDialog(document))


class ClientDialog:
    title = "This is the game's own cache"
    width = 500.0

    def __init__(self, document: Document) -> None:
        self._document = document
        self._folder = unused_name(caches_folder() / "Game cache")

    def draw(self, app: App) -> bool:
        widgets.note(WARNING, theme.TEXT)
        widgets.note("To keep your edits, work in a copy. It would go in:", theme.TEXT)
        widgets.note(str(self._folder))
        pressed = buttons(["Make a copy", "Just look"])
        if pressed == "Make a copy":
            from tilewright.engine.osrs.downloads.obtaining import copy_cache

            source = self._document.world.path
            keys = next((each.keys for each in app.state(Settings).recent if each.path == str(source)), None)
            work = partial(copy_cache, source, Path(keys) if keys else None, self._folder)
            app.state(Transfers).start(app, "The copy", self._folder, work, self._document)
        return pressed is not None
