"""Erases and tints whatever is dragged over."""

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.blocks.building.aim import Aim, aim_at, index, row_under, workspace
from tilewright.editor.blocks.building.forms import extents_of
from tilewright.editor.blocks.building.hand_tool import LastBuilder
from tilewright.editor.blocks.building.laying import joined_ghost
from tilewright.editor.blocks.building.plan import Plan, PlanningTool
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Pointer
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.grid import WHITE
from tilewright.engine.blocks.objects import NO_OBJECTS
from tilewright.engine.blocks.tools import drawing, joining

SWATCHES = (0xE06A5AFF, 0xF0B050FF, 0x86C46AFF, 0x6AA0E8FF, 0xB484DCFF, 0x808080FF)


class Erase(PlanningTool):
    """Tiles go as it passes, within one layer. Objects go at the end, or it would eat its way to the horizon."""

    name = "Erase"
    key = "2"
    icon = icons.ICON_FA_ERASER
    hint = "Click or drag erases. Begin on a tile to erase tiles, on an object to erase objects."

    def __init__(self) -> None:
        super().__init__()
        self._start: Aim | None = None
        self._last = 0, 0, 0
        self._doomed = NO_OBJECTS

    def hover(self, app: App, pointer: Pointer | None) -> None:
        row = row_under(block_world(app.document), pointer) if pointer else None
        self._mark(app, NO_OBJECTS if row is None else row)

    def press(self, app: App, pointer: Pointer) -> None:
        aim = aim_at(app.document, pointer, to_build=False)
        self.withdraw(app)
        if aim and aim.on_tile:
            self._start, self._last = aim, aim.struck
            joining.draw_joined(block_world(app.document), [aim.struck], 0)
        else:
            self.drag(app, pointer)

    def drag(self, app: App, pointer: Pointer) -> None:
        world, start = block_world(app.document), self._start
        if start is None:
            if pointer.handle is not None:
                self._doomed = world.rows_of(np.union1d(self._doomed["handle"], [pointer.handle]))
            self._mark(app, self._doomed)
        elif (travel := start.travel(pointer)) is not None:
            cell = index(start.steps(travel) + start.struck)
            cells, self._last = drawing.line(self._last, cell)[1:], cell
            joining.draw_joined(world, drawing.roots_in(world, cells[workspace(app.document).holds_each(cells)]), 0)

    def finish(self, app: App) -> None:
        app.document.world.remove_rows(self._doomed["handle"])

    def release(self, app: App) -> None:
        self._start, self._doomed = None, NO_OBJECTS
        self.withdraw(app)

    def options(self, app: App) -> None:
        widgets.bar_text("To clear a space, select a box and press Delete.", theme.DIM)

    def _mark(self, app: App, rows: Array) -> None:
        world = block_world(app.document)
        tiles = world.cells_of(rows[rows["handle"] == 0])
        self.propose(
            app, tuple(rows.tolist()), lambda: Plan(ghost=joined_ghost(world, tiles, 0), marks=extents_of(world, rows))
        )


class Tint(PlanningTool):
    name = "Tint"
    key = "3"
    icon = icons.ICON_FA_PAINTBRUSH
    hint = "Click or drag tints. Ctrl takes the tint off."

    def __init__(self) -> None:
        super().__init__()
        self.colour = SWATCHES[0]
        self._last: Aim | None = None

    def activate(self, app: App) -> None:
        app.state(LastBuilder).tool = self

    def hover(self, app: App, pointer: Pointer | None) -> None:
        row = row_under(block_world(app.document), pointer) if pointer else None
        if pointer is None or row is None:
            self.withdraw(app)
            return
        row["tint"] = self._colour(pointer)
        self.propose(app, row.item(), lambda: Plan(ghost=row))

    def press(self, app: App, pointer: Pointer) -> None:
        self.withdraw(app)
        self.drag(app, pointer)

    def drag(self, app: App, pointer: Pointer) -> None:
        world, colour = block_world(app.document), self._colour(pointer)
        last, aim = self._last, aim_at(app.document, pointer, to_build=False)
        self._last = aim
        if aim and aim.on_tile:
            # A quick hand jumps over tiles, which are filled in while it stays on one face.
            joined = last and last.on_tile and last.axis == aim.axis and last.struck[aim.axis] == aim.struck[aim.axis]
            drawing.tint(world, drawing.line(last.struck if last and joined else aim.struck, aim.struck), colour)
        elif aim and aim.row is not None and len(rows := world.rows_of(aim.row["handle"])) and rows["tint"] != colour:
            rows["tint"] = colour
            world.put_rows(rows)

    def release(self, app: App) -> None:
        self._last = None

    def options(self, app: App) -> None:
        imgui.set_next_item_width(130)
        self.colour = widgets.colour_edit("##Tint colour", self.colour)[1]
        for swatch in SWATCHES:
            imgui.same_line(spacing=theme.GAP if swatch == SWATCHES[0] else 3)
            red, green, blue, alpha = (part / 255 for part in swatch.to_bytes(4))
            if imgui.color_button(f"##{swatch}", (red, green, blue, alpha), imgui.ColorEditFlags_.no_tooltip):
                self.colour = swatch

    def _colour(self, pointer: Pointer) -> int:
        return WHITE if pointer.ctrl else self.colour
