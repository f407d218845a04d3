"""Shows a model file as the game would, and adds it as an object in one undo step."""

import math
from concurrent.futures import Future
from pathlib import Path

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.modelling.import_form import LABELS, draw_choices
from tilewright.editor.naming import counted
from tilewright.editor.palette import Palette, osrs_world
from tilewright.editor.panels.model_viewer.viewing import Viewing
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import buttons
from tilewright.editor.shell.turntable import Turntable
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.tools.place import Place
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.osrs.modelling import RAW_SUFFIXES
from tilewright.engine.osrs.modelling.client import Client
from tilewright.engine.osrs.modelling.converting import Converted
from tilewright.engine.osrs.modelling.fitting import Choices
from tilewright.engine.osrs.modelling.importing import ConversionJob, add_model, named
from tilewright.engine.osrs.modelling.objects import checked_text
from tilewright.engine.osrs.modelling.preview import preview_rows
from tilewright.engine.osrs.shapes import SCENERY
from tilewright.engine.workers import Workers

FORM_WIDTH, ROWS, MESSAGE_LINES = 300, 9, 2
OTHER_ROWS = 5  # the room of the title, the messages and the buttons
FRAMES_TO_SHOW = 4  # from a result until its picture is on the screen


class ImportModelDialog:
    """A process of its own converts, so the window never waits and Cancel stops it at once."""

    title = "Import a model"
    width = 740.0

    def __init__(self, document: Document, path: Path) -> None:
        self._document, self._world, self._path = document, osrs_world(document), path.absolute()
        self._client, self._raw = Client.of(self._world), path.suffix.lower() in RAW_SUFFIXES
        self._name, self._choices = named(path, None)[0], Choices()
        self._workers: Workers | None = None
        self._job: Future[Converted] | None = None
        self._asked: Choices | None = None
        self._shown: Converted | None = None
        self._rows: Array | None = None
        self._problem = ""
        self._frames_owed = 0
        self._agreed = False  # which waits for the latest choices to be converted

    def draw(self, app: App) -> bool:
        self._workers = self._workers or Workers(0 if app.workers == 0 else 1, urgent=True)
        finished = True
        try:
            finished = self._draw(app, self._workers)
        finally:
            if finished:
                self._workers.close()
        return finished

    def _draw(self, app: App, workers: Workers) -> bool:
        typing, line = imgui.get_io().want_text_input, imgui.get_frame_height_with_spacing()
        height = min(ROWS * line, imgui.get_main_viewport().work_size.y - OTHER_ROWS * line)
        flags = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse
        imgui.begin_child("picture", (-FORM_WIDTH - theme.GAP, height), window_flags=flags)
        self._picture()
        imgui.end_child()
        imgui.same_line(spacing=theme.GAP)
        imgui.begin_child("choices", (0, height))
        widgets.label("Name", LABELS)
        self._name = imgui.input_text("##Name", self._name)[1]
        self._choices = draw_choices(self._choices, self._client, self._shown, raw=self._raw)
        imgui.end_child()
        self._keep_up(workers)
        self._frames_owed = FRAMES_TO_SHOW if self._job else max(self._frames_owed - 1, 0)
        app.wants_frames |= self._frames_owed > 0

        problem = self._messages()
        pressed = buttons(["Import", "Cancel"], enter=not typing)
        self._agreed = (self._agreed or pressed == "Import") and not problem
        if self._agreed and self._shown and not self._job and not imgui.is_any_item_active():
            self._finish(app, self._shown)
            return True
        return pressed == "Cancel" and not (typing and imgui.is_key_pressed(imgui.Key.escape, False))

    def _keep_up(self, workers: Workers) -> None:
        if self._job and self._job.done():
            job, self._job = self._job, None
            try:
                before, self._shown, self._problem = self._shown, job.result(), ""
                if not before or before.size != self._shown.size:
                    self._document.state(Turntable).zoom = _zoom(self._shown)
                self._rows = preview_rows(self._world.definitions, self._shown)
                self._world.scenery.forget_files()  # or every try would stay in memory
            except TilewrightError as error:
                self._problem = str(error).replace(str(self._path), self._path.name)
        if not self._job and self._asked != self._choices:
            self._asked = self._choices
            self._job = workers.submit(ConversionJob(self._path, self._choices, self._client))

    def _picture(self) -> None:
        low, painter = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
        high, captions = low + imgui.get_content_region_avail(), [widgets.printable(self._path.name), ""]
        if self._shown and self._rows is not None:
            self._document.state(Viewing).lent_at = imgui.get_frame_count()
            self._document.view.showcase.shot.wireframe = False
            self._document.state(Turntable).draw(self._document, self._rows, 0, steady=True)
            size = " x ".join(f"{side:.3g}" for side in (round(side, 2) for side in self._shown.size))
            captions[1] = f"{size} tiles  ·  {counted(self._shown.faces, 'face')}  ·  {self._shown.vertices:,} vertices"
        else:
            painter.add_rect_filled(low, high, theme.packed(theme.STAGE), 4)
        if self._job:
            captions[1] = "Converting..." if self._shown else "Reading..."
        for text, y in zip(captions, (low.y + 5, high.y - imgui.get_text_line_height() - 5), strict=True):
            painter.add_text((low.x + 8, y), theme.packed(theme.DIM), text)

    def _messages(self) -> str:
        """Gives what stands in the way. Their room is fixed, so that the dialog stays still."""
        problem = "" if self._job else self._problem
        try:
            checked_text("name", self._name)
        except TilewrightError as error:
            problem = str(error)
        imgui.begin_child("messages", (0, MESSAGE_LINES * imgui.get_text_line_height() + 4))
        if problem or self._problem:
            widgets.note(problem or self._problem, theme.ERROR)
        elif self._shown and self._shown.warnings:
            widgets.note(" ".join(self._shown.warnings), theme.WARNING)
        else:
            widgets.note("It stands on its footprint. The green tile shows the scale, and its arrow points north.")
        imgui.end_child()
        return problem

    def _finish(self, app: App, converted: Converted) -> None:
        title = self._name or self._path.name
        with self._world.edit(f"Import {title}"):
            imported = add_model(self._world, converted, self._name)
        self._document.state(Palette).choose(self._world, imported.object, SCENERY)
        app.state(Toolbox).choose_kind(app, Place)
        app.notify(f"{title} is object {imported.object}, with model {imported.model}. Click to place it.")


def _zoom(converted: Converted) -> float:
    """The turntable frames a square around the circle that the tiles turn in, which is far more than they fill."""
    (width, length), height = converted.footprint, converted.size[2] / 2
    radius = math.hypot(width / 2 + 1, length / 2)
    return math.hypot(0.75 * radius, height) / math.hypot(radius, radius, height)
