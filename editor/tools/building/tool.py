"""The building tool. What it shows while dragging is the real house, which is taken back if it is not wanted."""

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from msgspec.structs import replace

from tilewright.editor.app import App
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import theme
from tilewright.editor.tool import Canvas, Pointer, Tool
from tilewright.editor.tools.building import jobs
from tilewright.editor.tools.building.choices import HINTS, BuildState, Choices, Mode, draw_options
from tilewright.editor.tools.draping import FrozenGround, draped_line
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.shapes import DIAGONAL_WALL
from tilewright.engine.osrs.tools.style_picking import pick_style

NOTHING = jobs.Job(None)


class Build(Tool):
    name = "Build"
    key = "6"
    icon = icons.ICON_FA_HOUSE
    kinds = ("osrs",)

    def __init__(self) -> None:
        self.choices = Choices()
        self._job, self._refusal = NOTHING, ""
        self._start: jobs.Point | None = None
        self._ground_before: FrozenGround | None = None
        self._ray = b""
        self._picking = False
        self._built_at: int | None = None  # the place in the history that a finished gesture's edit will take

    @property
    def hint(self) -> str:  # type: ignore[override]
        return HINTS[Mode.PICK if self._picking else self.choices.mode]

    @property
    def highlights(self) -> bool:  # type: ignore[override]
        return self._picking

    def edit_name(self, app: App, pointer: Pointer) -> str:
        names = {Mode.ROOM: "Build house", Mode.DOOR: "Add door", Mode.WINDOW: "Add window"}
        return names.get(self.choices.mode, "Build wall")

    def hover(self, app: App, pointer: Pointer | None) -> None:
        mode = self.choices.mode
        self._picking = pointer is not None and (pointer.ctrl or mode is Mode.PICK)
        if pointer is None or self._picking:
            self._ray = b""
            self._show(app, NOTHING)
        elif mode in (Mode.DOOR, Mode.WINDOW):
            self._show(app, self._opening(app, pointer))
        else:
            self._show(app, self._dragged(app, pointer.ground, pointer.ground))

    def press(self, app: App, pointer: Pointer) -> None:
        self.hover(app, pointer)
        if self._picking:
            self._pick(app, pointer)
        elif self.choices.mode in (Mode.ROOM, Mode.WALL):
            self._start, self._ground_before = pointer.ground, FrozenGround(app.document)
            if not pointer.ground:
                app.notify("Begin on the ground.")

    def drag(self, app: App, pointer: Pointer) -> None:
        if self._start and self._ground_before and (end := self._ground_before.under(pointer)):
            self._show(app, self._dragged(app, self._start, end))

    def finish(self, app: App) -> None:
        app.document.world.drop_preview()
        if self._refusal:
            app.notify(self._refusal, "error")
        elif self._job.work:
            self._job.work()
            self._built_at = app.document.world.history.position
        elif self._start:
            app.notify("Drag to draw a wall." if self.choices.mode is Mode.WALL else "Drag out 2 x 2 tiles or more.")

    def release(self, app: App) -> None:
        document, history = app.document, app.document.world.history
        if self._job.rooms and self._built_at == history.position - 1 and history.last:
            document.state(BuildState).houses[history.last] = document.plane, self._job.rooms
        self._start, self._ground_before, self._ray, self._built_at = None, None, b"", None
        self._show(app, NOTHING)

    def options(self, app: App) -> None:
        self.choices = draw_options(app.document, self.choices)

    def overlay(self, app: App, canvas: Canvas) -> None:
        colour = theme.ERROR if self._refusal else theme.ACCENT_BRIGHT
        if self._job.outline:
            points = draped_line(app.document, self._job.outline)
            canvas.line(points, colour, 2.0)
            canvas.dots(points[[0, -1]], colour, 4.0 * (self.choices.mode is Mode.WALL))
        if text := self._refusal or self._job.caption:
            canvas.label(text, theme.ERROR if self._refusal else theme.TEXT)

    def _dragged(self, app: App, start: jobs.Point | None, end: jobs.Point | None) -> jobs.Job:
        if start is None or end is None:
            return NOTHING
        if self.choices.mode is Mode.WALL:
            return jobs.wall_job(app.document, start, end)
        return jobs.house_job(app.document, self.choices, start, end)

    def _opening(self, app: App, pointer: Pointer) -> jobs.Job:
        """It holds its wall while the cursor rests, or a window would let the cursor through and vanish again."""
        ray, self._ray = self._ray, pointer.origin.tobytes() + pointer.direction.tobytes()
        if ray == self._ray and self._job.work:
            return self._job
        rows = app.document.world.rows_of(np.array([pointer.handle or 0]))
        rows = rows[rows["shape"] <= DIAGONAL_WALL]
        return jobs.opening_job(app.document, self.choices.mode, rows) if len(rows) else NOTHING

    def _show(self, app: App, job: jobs.Job) -> None:
        world = app.document.world
        if job.inputs == self._job.inputs and (world.previewing or self._refusal or not job.work):
            return
        if self._job.work:
            world.drop_preview()
        self._job, self._refusal = job, ""
        try:
            if job.work:
                world.preview(job.work)
        except TilewrightError as error:
            self._refusal = str(error)

    def _pick(self, app: App, pointer: Pointer) -> None:
        world, state = osrs_world(app.document), app.document.state(BuildState)
        rows = world.rows_of(np.array([pointer.handle or 0]))
        spot = rows[["x", "y"]].item() if len(rows) else pointer.tile[1:] if pointer.tile else None
        if spot is None:
            return
        x, y = spot
        state.style = pick_style(world, x, y, int(rows["id"][0]) if len(rows) else None)
        state.source = f"picked at {x}, {y}"
        app.notify(f"Building in the style of {x}, {y}.")
        if self.choices.mode is Mode.PICK:
            self.choices = replace(self.choices, mode=Mode.ROOM)
