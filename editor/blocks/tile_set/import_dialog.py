"""Reads dropped files, shows what they will become, and adds them as one undo step."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.blocks.tile_set import commands
from tilewright.editor.blocks.tile_set.importing import Job, new_tiles, with_sources
from tilewright.editor.blocks.tile_set.shelf import Shelf
from tilewright.editor.document import Document
from tilewright.editor.naming import counted
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import buttons
from tilewright.engine import TilewrightError
from tilewright.engine.blocks.tileset import Definition, TileSet
from tilewright.engine.blocks.tileset.kits.adding import Progress
from tilewright.engine.names import first_few

LAMP_ROWS = 4
SMALLEST, LARGEST = 1e-6, 1e6


class ImportDialog:
    """It reads the files where they are, and copies nothing until the user has agreed."""

    title = "Add tiles"
    width = 480.0

    def __init__(self, document: Document, paths: Sequence[Path]) -> None:
        self._document, self._world, self._paths = document, block_world(document), paths
        self._job: Job | None = None
        self._draft: TileSet | None = None
        self._tiles: list[Definition] = []
        self._sizes: dict[str, float] = {}  # by kit
        self._examples: dict[str, Definition] = {}
        self._lamps: dict[str, bool] = {}  # by the name of the tile's file
        self._copies, self._problem = True, ""

    def draw(self, app: App) -> bool:
        if not (self._job or self._draft or self._problem):
            self._job = Job(partial(with_sources, self._world.tileset, self._paths, None))
        if self._job and self._job.outcome.done():
            job, self._job = self._job, None
            try:
                tileset = job.outcome.result()
            except TilewrightError as error:
                self._problem = str(error)
            else:
                if self._draft:
                    self._finish(app, tileset)
                    return True
                self._propose(tileset)
        widgets.note(first_few([path.name for path in self._paths], 3))
        if self._job:
            return self._progress(self._job)
        if self._tiles:
            self._options()
        elif not self._problem:
            widgets.note("The tile set has these already.", theme.TEXT)
        if self._problem:
            widgets.note(self._problem, theme.ERROR)
        pressed = buttons(["Add", "Cancel"] if self._tiles else ["OK"])
        if pressed == "Add":
            self._job, self._problem = Job(partial(self._result, self._world.tileset)), ""
        return pressed not in (None, "Add")

    def _progress(self, job: Job) -> bool:
        text = f"{'Adding' if self._draft else 'Reading'} {job.done:,} of {job.total:,}" if job.total else "Looking..."
        imgui.progress_bar(job.done / max(job.total, 1), (-1, 0), text)
        job.cancelled = buttons(["Cancel"], enter=False) is not None
        return job.cancelled

    def _propose(self, draft: TileSet) -> None:
        self._draft, self._tiles = draft, new_tiles(self._world.tileset, draft)
        self._sizes = {name: kit.cell_size for name, kit in draft.kits.items() if name not in self._world.tileset.kits}
        self._lamps = {_file_of(tile): True for tile in self._tiles if tile.light_suggested}
        for tile in sorted(self._tiles, key=lambda tile: (not tile.name.lower().startswith("wall"), len(tile.name))):
            self._examples.setdefault(tile.kit or "", tile)

    def _options(self) -> None:
        kinds = Counter(f"{Path(tile.model).suffix.lower()} model" if tile.model else "cube" for tile in self._tiles)
        widgets.fact("Found", ", ".join(counted(count, kind) for kind, count in kinds.items()))
        for kit, size in self._sizes.items():
            imgui.push_id(kit)
            widgets.label("Cell size")
            imgui.set_next_item_width(90)
            size = imgui.input_float("##size", size, format="%.4g")[1]
            imgui.set_item_tooltip(
                "The width of one cell in the models' own units. The Tile panel can change it later."
            )
            self._sizes[kit] = min(max(float(f"{size:.6g}"), SMALLEST), LARGEST)
            imgui.same_line()
            widgets.note(self._example(kit))
            imgui.pop_id()
        if self._lamps:
            widgets.label("Lamps")
            height = min(len(self._lamps), LAMP_ROWS + 0.5) * imgui.get_frame_height_with_spacing()
            imgui.begin_child("lamps", (0, height - imgui.get_style().item_spacing.y))
            for place, tile in enumerate(tile for tile in self._tiles if tile.light_suggested):
                file, text = _file_of(tile), f"{widgets.literal(tile.name)}##{place}"
                self._lamps[file] = imgui.checkbox(text, self._lamps[file])[1]
                imgui.same_line()
                imgui.text_colored(theme.FAINT, f"light {tile.light}")
            imgui.end_child()
        widgets.label("Files")
        self._copies = imgui.checkbox("Copy them beside the map", self._copies)[1]
        imgui.set_item_tooltip("The map's folder can then be moved or shared as it is.")

    def _example(self, kit: str) -> str:
        assert self._draft
        if not (tile := self._examples.get(kit)) or (piece := self._draft.piece(tile.name)).problem:
            return kit
        size = np.ptp(piece.mesh.positions, axis=0) * self._draft.kits[kit].cell_size / self._sizes[kit]
        return f"{tile.name} will be {' x '.join(f'{length:.3g}' for length in size.round(2))} cells"

    def _result(self, before: TileSet, progress: Progress) -> TileSet:
        tileset = with_sources(before, self._paths, self._world.path.parent if self._copies else None, progress)
        tiles = new_tiles(before, tileset)
        # Copies of files that were added before are left out now, so names may differ from the draft's.
        sizes = {_file_of(tile): self._sizes[tile.kit] for tile in self._tiles if tile.kit and tile.kit in self._sizes}
        for kit, size in {tile.kit: sizes.get(_file_of(tile)) for tile in tiles}.items():
            if kit and size and kit not in before.kits:
                tileset = tileset.with_kit_size(kit, size)
        dark = [tile.name for tile in tiles if not self._lamps.get(_file_of(tile), True)]
        tileset = tileset.with_properties(dark, light=0)
        for done, tile in enumerate(tiles):
            progress(done, len(tiles))
            tileset.piece(tile.name)
        return tileset

    def _finish(self, app: App, tileset: TileSet) -> None:
        if not (names := commands.add(self._document, "Add", tileset)):
            app.notify("The tile set has these already.")
            return
        shelf = self._document.state(Shelf)
        shelf.selected = [shelf.held]  # or the first property to be changed would change the whole kit
        app.panels["Tiles"].show()
        app.notify(f"Added {commands.title_of(names)}.")
        if problems := [problem for name in names if (problem := tileset.piece(name).problem)]:
            app.notify(f"{counted(len(problems), 'tile')} could not be loaded. {problems[0]}", "warning")


def _file_of(tile: Definition) -> str:
    return Path(tile.model or str(tile.texture)).name
