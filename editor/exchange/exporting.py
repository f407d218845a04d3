"""File > Export."""

import os
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.exchange import forms
from tilewright.editor.exchange.blame import blaming_format
from tilewright.editor.folders import folder_beside
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import buttons
from tilewright.editor.shell.waiting import run_behind
from tilewright.editor.world_map.travel import looked_at
from tilewright.engine import TilewrightError
from tilewright.engine.exchange.format import Format
from tilewright.engine.exchange.jobs import Watcher
from tilewright.engine.exchange.running import Outcome, run_export
from tilewright.engine.world.box import Box
from tilewright.engine.world.selection import Selection

SELECTION = -1
RADII = {0: "The region in the middle of the view", 1: "3 x 3 regions around that", 2: "5 x 5 regions around that"}
MOST_WARNINGS = 2


class LastExport(Struct):
    """What the dialog opens with, for each document."""

    format: str = ""
    radius: int = 0
    path: str = ""
    options: dict[str, dict[str, Any]] = field(default_factory=dict)  # by format


class ExportDialog:
    title = "Export"
    width = 560.0

    def __init__(self, app: App) -> None:
        document = app.document
        self._formats = [each for each in app.formats.values() if each.write and each.suits(document.world.kind)]
        self._last, self._problem = document.state(LastExport), ""
        self._scope = SELECTION if document.selection.area or len(document.selected_rows()) else self._last.radius
        self._folder = folder_beside(document.world.path)
        chosen = next((each for each in self._formats if each.name == self._last.format), None)
        self._format = chosen or self._formats[0]
        if chosen is None:
            stem = document.world.path.name.partition(".")[0]
            self._last.path = widgets.printable(str(self._folder / f"{stem}-export{_suffix(self._format)}"))

    def draw(self, app: App) -> bool:
        document, last = app.document, self._last
        self._choose_format()
        scopes = {0: "The whole map"} if document.world.scenery.volume else dict(RADII)
        widgets.label("What", forms.LABEL_WIDTH)
        self._scope = widgets.choice(
            "##What", self._scope, {SELECTION: "The selection"} | scopes if document.selection else scopes
        )
        forms.option_fields(self._format.write_options, last.options.setdefault(self._format.name, {}))
        last.path, browse = forms.path_field("Folder" if self._format.folder else "File", last.path)
        path = widgets.typed_path(last.path, self._folder)
        if browse:
            forms.browse_for(app, path, self._set_path, lambda path: bool(self._format.suffix_of(path)))
        if not self._format.folder and not self._format.suffix_of(path):
            path = Path(f"{path}{_suffix(self._format)}")
        if self._problem:
            widgets.note(self._problem, theme.ERROR)
        elif last.path.strip() and os.path.lexists(path):
            fate = "Files of the same names in it are replaced." if self._format.folder else "It is replaced."
            widgets.note(f"{path.name} exists. {fate}", theme.WARNING)
        pressed = buttons(["Export", "Cancel"])
        if pressed == "Export":
            try:
                if not last.path.strip():
                    raise TilewrightError("Give it a name.")
                start_export(app, self._format, path, self._part(document), last.options[self._format.name])
            except TilewrightError as error:
                self._problem = str(error)
                return False
        return pressed is not None

    def _choose_format(self) -> None:
        titles = [f"{each.title}  ({', '.join(each.suffixes)})".removesuffix("  ()") for each in self._formats]
        widgets.label("Format", forms.LABEL_WIDTH)
        before, last = self._format, self._last
        self._format = self._formats[widgets.choice("##Format", self._formats.index(before), dict(enumerate(titles)))]
        if self._format is not before:
            stem = last.path[: len(last.path) - len(before.suffix_of(Path(last.path)))]
            last.path = stem + _suffix(self._format)
        last.format = self._format.name

    def _set_path(self, path: Path) -> None:
        self._last.path = widgets.printable(str(path))

    def _part(self, document: Document) -> Box | Selection:
        if self._scope == SELECTION:
            return document.selection
        self._last.radius, world = self._scope, document.world
        return world.bounds if world.scenery.volume else world.block(looked_at(document), self._scope)


def start_export(app: App, format: Format, path: Path, part: Box | Selection, options: dict[str, Any]) -> None:
    world = app.document.world

    def work(watcher: Watcher) -> Outcome:
        with blaming_format(format):
            return run_export(world, format, path, part, options, watcher)

    run_behind(app, f"Exporting {path.name}", work, lambda done: tell(app, f"Exported {path}.", done), "Not exported")


def tell(app: App, text: str, outcome: Outcome) -> None:
    if text:
        app.notify(text)
    for warning in outcome.warnings[:MOST_WARNINGS]:
        app.notify(warning, "warning")
    if len(outcome.warnings) > MOST_WARNINGS:
        app.notify(f"There are {len(outcome.warnings) - MOST_WARNINGS} more warnings like these.", "warning")


def _suffix(format: Format) -> str:
    return "" if format.folder or not format.suffixes else format.suffixes[0]
