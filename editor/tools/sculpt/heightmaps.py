"""The dialogs that bring heights in from an image, and write them out to one."""

import os
from functools import partial
from pathlib import Path

import numpy as np
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.folders import folder_beside
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import Question, ask, buttons
from tilewright.editor.shell.file_browser import FileBrowser
from tilewright.editor.tools.brushing import MOST_PREVIEWED
from tilewright.editor.tools.progress import edit_in_steps
from tilewright.editor.tools.sculpt.ground import relief_in, tell
from tilewright.engine import TilewrightError
from tilewright.engine.images import MOST_PIXELS_A_SIDE
from tilewright.engine.paths import is_image
from tilewright.engine.world.box import Box
from tilewright.engine.world.tools.heightmap import Heightmap, exporting, laying, read_heightmap
from tilewright.engine.world.tools.relief import Mask, Relief, sheet_of
from tilewright.engine.world.tools.shaping import Shaped, Shaping
from tilewright.systems.planning import focus_of

THUMBNAIL, THUMBNAIL_CELLS = 144, 48
FARTHEST = 1 << 15


def choose_image(app: App) -> None:
    def choose(path: Path) -> None:
        ask(app, ImportDialog(app.document, read_heightmap(path)))

    folder = folder_beside(app.document.world.path)
    ask(app, FileBrowser("Choose a heightmap", "Open", folder, choose, lambda path: is_image(path.name)))


def offer_export(app: App) -> None:
    ask(app, ExportDialog(app.document))


class _Placing:
    """A rectangle of the plan and a range of heights, which start as the selection or the region in view."""

    def __init__(self, document: Document) -> None:
        self.relief: Relief = relief_in(document)
        if area := document.selection.area:
            box = area.box
        elif document.world.scenery.ground:
            x, y = focus_of(document.camera)
            box = Box.of_cell((0, int(x), int(y))).snapped(document.world.store.shape)
        else:
            box = document.block
        sheet = self.relief.sheet_under(box)
        self.at, self.size, self.heights = list(sheet.low[1:]), list(sheet.shape[1:]), [0, self.relief.top]

    @property
    def sheet(self) -> Box:
        (x, y), (width, length) = self.at, self.size
        return sheet_of(x, y, x + width, y + length)

    @property
    def range(self) -> tuple[float, float]:
        return self.heights[0], self.heights[1]

    def fields(self) -> None:
        self.at = _pair("Corner", self.at, -FARTHEST, FARTHEST)
        self.size = _pair("Tiles", self.size, 1, MOST_PIXELS_A_SIDE)
        self.heights = _pair("Black, white", self.heights, -FARTHEST, FARTHEST)


class ImportDialog(_Placing):
    title, width = "Import heightmap", 380.0

    def __init__(self, document: Document, image: Heightmap) -> None:
        super().__init__(document)
        self._image, self._note = image, ""
        self._inputs: object = None
        if image.origin.heights:
            self.heights = [round(height) for height in image.origin.heights]
        if image.origin.at and not document.selection.area:
            self.at, self.size = list(image.origin.at), list(image.size)
        width, height = (max(round(THUMBNAIL_CELLS * side / max(image.size)), 1) for side in image.size)
        self._thumbnail = image.sample(np.linspace(0, 1, width)[:, None], np.linspace(0, 1, height)[None])

    def draw(self, app: App) -> bool:
        world, image = app.document.world, self._image
        self._draw_thumbnail()
        imgui.same_line()
        widgets.note(f"{image.size[0]:,} x {image.size[1]:,} pixels\n{image.greys.itemsize * 8} bits\nNorth is up")
        self.fields()
        if widgets.button("A pixel a tile"):
            self.size = list(image.size)
        if (inputs := (self.sheet, self.range)) != self._inputs and not imgui.is_any_item_active():
            self._inputs = inputs
            self._preview(app)
        if self._note:
            widgets.note(self._note, theme.WARNING)
        if pressed := buttons(["Import", "Cancel"], enter=not imgui.get_io().want_text_input):
            world.drop_preview()
        if pressed == "Import":
            work = self._laying()
            edit_in_steps(app, self.title, work.steps(), lambda: tell(app, work.result))
        return pressed is not None

    def _laying(self) -> Shaping:
        return laying(self.relief, self._image, self.sheet, self.range, Mask())

    def _preview(self, app: App) -> None:
        work, whole = self._laying(), self.sheet.volume <= MOST_PREVIEWED
        if not whole:
            nearby = self.relief.sheet_under(app.document.nearby).overlap(work.sheet)
            side, (_, x, y) = int(MOST_PREVIEWED**0.5) // 2, np.add(*nearby).astype(int) // 2
            work.sheet = nearby.overlap(sheet_of(int(x) - side, int(y) - side, int(x) + side, int(y) + side))
        try:
            app.document.world.preview(work.run)
            self._note = work.result.shortfall if whole else "The map shows only a part of it until you import."
        except TilewrightError as error:
            self._note = str(error)

    def _draw_thumbnail(self) -> None:
        (left, top), painter, side = (
            imgui.get_cursor_screen_pos(),
            imgui.get_window_draw_list(),
            THUMBNAIL / THUMBNAIL_CELLS,
        )
        greys, opaque = self._thumbnail
        for (x, y), grey in zip(np.argwhere(opaque).tolist(), (greys[opaque] * 255).astype(int).tolist(), strict=True):
            corner = left + x * side, top + y * side
            painter.add_rect_filled(corner, (corner[0] + side, corner[1] + side), 0xFF000000 | grey * 0x010101)
        imgui.dummy((THUMBNAIL, greys.shape[1] * side))


class ExportDialog(_Placing):
    title, width = "Export heightmap", 380.0
    bits = 16

    def draw(self, app: App) -> bool:
        self.fields()
        widgets.label("Depth")
        self.bits = (16, 8)[widgets.segmented("bits", ["16 bits", "8 bits"], self.bits == 8)]
        widgets.note("A grey PNG with a pixel for each tile, north up. It remembers its place and range.")
        pressed = buttons(["Export...", "Cancel"], enter=not imgui.get_io().want_text_input)
        if pressed == "Export...":
            folder, wanted = folder_beside(app.document.world.path), lambda path: path.suffix.lower() == ".png"
            ask(
                app,
                FileBrowser("Save the heightmap", "Save", folder, partial(self._choose, app), wanted, "heights.png"),
            )
        return pressed is not None

    def _choose(self, app: App, path: Path) -> None:
        path = path if path.suffix else path.with_name(f"{path.name}.png")
        if os.path.lexists(path):
            ask(app, Question("Replace it?", f"{path} exists.", {"Replace": partial(self._write, app, path)}))
        else:
            self._write(app, path)

    def _write(self, app: App, path: Path) -> None:
        result = Shaped()

        def done() -> None:
            clipped = f" {len(result.clamped):,} heights lie outside the range." * bool(len(result.clamped))
            black = f" {result.missing:,} pixels have no ground, and are black." * bool(result.missing)
            app.notify(f"Wrote {path}.{clipped}{black}", "warning" if clipped or black else "info")

        edit_in_steps(app, self.title, exporting(self.relief, self.sheet, path, self.range, self.bits, result), done)


def _pair(name: str, values: list[int], lowest: int, highest: int) -> list[int]:
    widgets.label(name, 96)
    width, typed = (imgui.calc_item_width() - imgui.get_style().item_spacing.x) / 2, []
    for number, value in enumerate(values, 1):
        imgui.set_next_item_width(width)
        typed.append(min(max(imgui.input_int(f"##{name} {number}", value, 0)[1], lowest), highest))
        imgui.same_line()
    imgui.new_line()
    return typed
