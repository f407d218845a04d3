"""Takes in the tile set, models, images and prefabs when other programs change them."""

import esper
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.naming import counted
from tilewright.editor.shell.dialogs import Dialogs
from tilewright.engine.blocks.pieces import Pieces
from tilewright.engine.blocks.world import BlockWorld

INTERVAL = 1.0  # seconds


class Watch(Struct):
    waited: float = 0.0
    pieces: Pieces | None = None


class ReloadSystem(esper.Processor):
    def __init__(self, app: App) -> None:
        self._app = app

    def process(self, dt: float) -> None:
        app, document = self._app, self._app.document
        if not isinstance(world := document.world, BlockWorld):
            return
        watch = document.state(Watch)
        watch.waited += dt
        # A dialog may be adding to the tile set as it was when the dialog opened.
        if watch.waited >= INTERVAL and not world.store.editing and not app.state(Dialogs).waiting:
            watch.waited = 0
            _reload(app, world)
        if watch.pieces is not world.pieces:
            watch.pieces = world.pieces
            document.view.thumbnails.wanted.clear()  # they would show the new pieces under the keys of the old


def _reload(app: App, world: BlockWorld) -> None:
    before, known = world.tileset, {*world.tileset.warnings, *world.watcher.warnings()}
    if not world.reload_changed():
        return
    files = before.changed_files() if world.tileset is not before else []
    what = counted(len(files), "file") if len(files) > 1 else files[0].name if files else "the linked prefabs"
    app.notify(f"Reloaded {what}.")
    for warning in [each for each in world.warnings if each not in known][:2]:
        app.notify(warning, "warning")
