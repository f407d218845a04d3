"""File > Import, and files that are dropped on the window."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from tilewright.editor.app import App
from tilewright.editor.exchange import forms, region_ghost
from tilewright.editor.exchange.blame import blaming_format
from tilewright.editor.exchange.exporting import tell
from tilewright.editor.exchange.own_dialogs import OwnDialogs
from tilewright.editor.folders import folder_beside
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import ask, buttons
from tilewright.editor.shell.file_browser import FileBrowser
from tilewright.editor.shell.waiting import run_behind
from tilewright.editor.tools.transform import stamp
from tilewright.editor.tools.transform.transformer import prefab_world
from tilewright.editor.world_map.travel import looked_at
from tilewright.engine import TilewrightError
from tilewright.engine.blocks.files import PREFAB_SUFFIX
from tilewright.engine.exchange.choosing import reader_for
from tilewright.engine.exchange.format import Format
from tilewright.engine.exchange.jobs import Watcher
from tilewright.engine.exchange.running import Outcome, run_import
from tilewright.engine.opening import is_world
from tilewright.engine.osrs.exchange import LOOSE, loose
from tilewright.engine.osrs.exchange.region_piece import RegionPiece
from tilewright.engine.osrs.prefabs.file import read_prefab


@dataclass
class LastImport:
    folder: Path | None = None
    options: dict[str, dict[str, Any]] = field(default_factory=dict)  # by format


@dataclass(eq=False)
class OptionsDialog:
    format: Format
    path: Path
    remark: str = ""
    title: str = "Import"
    width: float = 520

    def draw(self, app: App) -> bool:
        values = app.state(LastImport).options.setdefault(self.format.name, {})
        widgets.note(f"{self.path.name}{self.remark}", theme.TEXT)
        forms.option_fields(self.format.read_options, values)
        if (pressed := buttons(["Import", "Cancel"])) == "Import":
            start_import(app, self.format, self.path, values)
        return pressed is not None


def browse(app: App) -> None:
    last, kind = app.state(LastImport), app.document.world.kind
    readers = [each for each in app.formats.values() if each.read and each.suits(kind)]

    def wants(path: Path) -> bool:
        return any(each.suffix_of(path) for each in readers) and os.path.isfile(path)  # noqa: PTH113 (never raises)

    def choose(path: Path) -> None:
        if not os.path.isfile(path):  # noqa: PTH113
            raise TilewrightError(f"{path} is not a file. Choose one from the list.")
        import_file(app, path)
        last.folder = path.parent

    ask(app, FileBrowser("Import", "Import", last.folder or folder_beside(app.document.world.path), choose, wants))


def take_drop(app: App, paths: list[Path]) -> list[Path]:
    """Worlds are left to be opened, and art to become tiles. Files dropped along with a model are passed over."""
    from tilewright.editor.blocks.tile_set.importing import is_art

    taken: dict[Path, Format] = {}
    has_tiles = bool(app.document.world.scenery.volume)
    for path in paths:
        with suppress(TilewrightError):
            if os.path.isfile(path) and not _opens(path) and not (has_tiles and is_art(path)):  # noqa: PTH113
                taken[path] = reader_for(app.formats.values(), path, app.document.world.kind)
    done = set[Path]()
    for path, format in taken.items():
        if format is LOOSE and path not in done and (partner := loose.partner_of(path)) in taken:
            done |= {path, partner}
            start_import(app, format, path, {"partner": True})
        elif path not in done:
            import_file(app, path)
    return [path for path in paths if path not in taken and (not taken or _opens(path))]


def import_file(app: App, path: Path) -> None:
    format = reader_for(app.formats.values(), path, app.document.world.kind)
    if own := app.state(OwnDialogs).get(format.name):
        own(app, path)
    elif format is LOOSE and (partner := loose.partner_of(path)):
        app.state(LastImport).options.setdefault(format.name, {"partner": True})
        ask(app, OptionsDialog(format, path, f", whose partner is {partner.name}"))
    elif format.read_options and format is not LOOSE:
        ask(app, OptionsDialog(format, path))
    else:
        start_import(app, format, path, {})


def start_import(app: App, format: Format, path: Path, options: dict[str, Any]) -> None:
    document = app.document
    world = document.world
    at = document.selection.tile if world.scenery.volume else looked_at(document)

    def work(watcher: Watcher) -> Outcome:
        with blaming_format(format):
            return run_import(world, format, path, at, options, watcher)

    run_behind(app, f"Importing {path.name}", work, partial(_arrived, app, path), "Not imported")


def _arrived(app: App, path: Path, outcome: Outcome) -> None:
    piece = outcome.piece
    tell(app, "" if piece else f"Imported {path.name}.", outcome)
    if isinstance(piece, RegionPiece):
        region_ghost.take_up(app, path.name, piece)
    elif piece:
        layers = prefab_world(app.document).paste_layers
        app.document.state(stamp.Stamping).left_out = set(layers) - set(
            layers if piece.layers is None else piece.layers
        )
        stamp.take_up(app, widgets.printable(path.name), piece.stamp)


def _opens(path: Path) -> bool:
    """An OSRS prefab looks like a world, but can only be pasted."""
    with suppress(TilewrightError):
        if path.name.lower().endswith(PREFAB_SUFFIX) and read_prefab(path):
            return False
    return is_world(path) or path.name.startswith("main_file_cache.")
