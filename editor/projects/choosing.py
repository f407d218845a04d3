"""What the commands here share: asking for a world, showing a panel, and going to a place."""

import os
from collections.abc import Callable
from pathlib import Path

from tilewright.editor import camera_moves
from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.shell.dialogs import ask
from tilewright.editor.shell.file_browser import FileBrowser
from tilewright.engine import TilewrightError
from tilewright.engine.opening import is_world, world_path
from tilewright.engine.world.box import Box


def choose_world(app: App, title: str, verb: str, then: Callable[[Path], object], near: Path | None = None) -> None:
    def choose(path: Path) -> None:
        if not is_world(world_path(path)) and not os.path.isfile(path):  # noqa: PTH113 (never raises)
            raise TilewrightError(f"{path} is not a world. Choose a cache, a project or a map.")
        then(world_path(path))

    ask(app, FileBrowser(title, verb, (near or app.document.world.path).parent, choose, is_world))


def show_panel(app: App, title: str) -> None:
    app.panels[title].show()


def go_to(document: Document, box: Box) -> None:
    if document.world.scenery.ground:
        camera_moves.go_to(document, [(low + high) // 2 for low, high in zip(*box, strict=True)][1:])
    camera_moves.look_at_box(document, box.grown((0, 3, 3) if document.world.scenery.ground else (2, 2, 2)))
