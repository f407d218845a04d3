"""The ways in which files become tiles: dropping them on the window, and the file browser."""

import os
from pathlib import Path

from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.blocks.tile_set.import_dialog import ImportDialog
from tilewright.editor.blocks.tile_set.importing import is_art, is_tileset
from tilewright.editor.shell.dialogs import Question, ask
from tilewright.editor.shell.file_browser import FileBrowser
from tilewright.engine import TilewrightError
from tilewright.engine.blocks.tileset.kits.files import files_in
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.opening import is_world


class LastFolder(Struct):
    path: Path | None = None


def take_drop(app: App, paths: list[Path]) -> list[Path]:
    taken = [path for path in paths if _gives_tiles(path)]
    if taken and isinstance(app.world, BlockWorld):
        ask(app, ImportDialog(app.document, taken))
    elif taken:
        text = f"{taken[0].name} can become tiles of a block map. Choose File > New block map, and drop it on that."
        ask(app, Question("This is not a block map", text, {}))
    # A model's other files are often dropped along with it.
    return [path for path in paths if path not in taken and (not taken or _holds_world(path))]


def browse(app: App) -> None:
    document, last = app.document, app.state(LastFolder)

    def wants(path: Path) -> bool:
        return is_art(path) or is_tileset(path)

    def choose(path: Path) -> None:
        if not (os.path.isdir(path) or (wants(path) and os.path.isfile(path))):  # noqa: PTH112, PTH113 (never raise)
            raise TilewrightError(f"{path} is not a model, an image, a tile set or a folder. Choose one of those.")
        last.path = path.parent
        ask(app, ImportDialog(document, [path]))

    start = last.path or document.world.path.parent
    ask(app, FileBrowser("Add a file, or all of a folder", "Add", start, choose, wants))


def _gives_tiles(path: Path) -> bool:
    if not os.path.isdir(path):  # noqa: PTH112 (never raises)
        return is_art(path) or is_tileset(path)
    return not _holds_world(path) and any(map(is_art, files_in(path)))


def _holds_world(path: Path) -> bool:
    return is_world(path) or any(map(is_world, path.glob("*")))
