"""Places the object in hand, showing a ghost of it first."""

import math

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.commands import spelled
from tilewright.editor.document import Document
from tilewright.editor.palette import Palette, offered_shapes, osrs_world
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Canvas, Pointer, Tool
from tilewright.editor.tools.draping import draped_line, draw_footprint, rectangle
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.osrs.shapes import (
    DECORATION,
    DECORATION_SLOT,
    DIAGONAL_DECORATION,
    DIAGONAL_SCENERY,
    DIAGONAL_WALL,
    DOUBLE_DECORATION,
    FAR_DECORATION,
    GROUND_SLOT,
    SHAPE_NAMES,
    SLOTS,
    WALL_SLOT,
    WALLS,
    turned,
)
from tilewright.engine.osrs.tools import snapping
from tilewright.engine.world.box import Box
from tilewright.systems.view import GHOST

ONE_A_TILE = {WALL_SLOT: "wall", DECORATION_SLOT: "wall decoration", GROUND_SLOT: "ground decoration"}


class Place(Tool):
    name = "Place"
    key = "4"
    icon = icons.ICON_FA_TREE
    hint = "Click places. Walls and their decorations snap until {Turn} turns them. {Find an object} finds another."
    kinds = ("osrs",)

    def __init__(self) -> None:
        self._row: Array | None = None  # what a click would place
        self._inputs: object = None
        self._refusal = self._remark = ""

    def edit_name(self, app: App, pointer: Pointer) -> str:
        self.hover(app, pointer)
        return "Place" if self._row is None else f"Place {app.document.title_of(self._row)}"

    def activate(self, app: App) -> None:
        palette = app.document.state(Palette)
        palette.wants_search = palette.object_id is None
        app.panels["Objects"].show()

    def hover(self, app: App, pointer: Pointer | None) -> None:
        document = app.document
        row, wall = self._aimed(app, pointer) if pointer else (None, None)
        inputs = None if row is None else (row.tolist(), wall, document.world.store.writes)
        if inputs == self._inputs:
            return
        self._inputs, self._row, self._refusal, self._remark = inputs, row, "", ""
        ghost = None
        try:
            if row is not None:
                document.world.check_rows(row)
                ghost, self._remark = _ghost(document, row, wall), _crowding(document, row)
        except TilewrightError as error:
            self._refusal = str(error)
        document.view.show_loose(GHOST, ghost)

    def _aimed(self, app: App, pointer: Pointer) -> tuple[Array | None, int | None]:
        """What a click would place, and the handle of the wall that it hangs on."""
        document, palette = app.document, app.document.state(Palette)
        if palette.object_id is None:
            return None, None
        if palette.snaps and SLOTS[palette.shape] == DECORATION_SLOT and (face := _face(document, pointer)):
            row = palette.row(face.x, face.y, face.plane)
            both_sides = palette.shape == DOUBLE_DECORATION and face.shape >= DIAGONAL_DECORATION
            row["shape"], row["rotation"] = DOUBLE_DECORATION if both_sides else face.shape, face.rotation
            return row, face.wall
        if pointer.ground is None:
            return None, None
        if palette.snaps and palette.shape in WALLS:
            rotation = snapping.wall_rotation(palette.shape, pointer.ground)
            palette.rotation = palette.rotation if rotation is None else rotation
        # The cursor holds the middle of the footprint, which is stored by its south-west tile.
        x, y = (math.floor(at - (size - 1) / 2) for at, size in zip(pointer.ground, self._footprint(app), strict=True))
        return palette.row(x, y, document.plane), None

    def press(self, app: App, pointer: Pointer) -> None:
        self.hover(app, pointer)
        if self._row is not None:
            placed = osrs_world(app.document).place(*self._row[0].tolist()[1:])
            app.document.state(Palette).remember(placed.id)
        elif app.document.state(Palette).object_id is None:
            app.notify("Choose an object first: search in the Objects panel, or take one with the eyedropper.")

    def turn(self, app: App, steps: int) -> None:
        """From how the ghost stands. It would snap back at once, so snapping ends."""
        palette = app.document.state(Palette)
        if palette.snaps and self._row is not None and SLOTS[palette.shape] == DECORATION_SLOT:
            palette.shape, palette.rotation = int(self._row["shape"][0]), int(self._row["rotation"][0])
        palette.snaps &= not _can_snap(palette.shape)
        palette.shape, palette.rotation = turned(palette.shape, palette.rotation, steps)

    def options(self, app: App) -> None:
        world, palette = osrs_world(app.document), app.document.state(Palette)
        if palette.object_id is None:
            widgets.bar_text("Search or choose in the Objects panel. Esc leaves its search field.", theme.DIM)
            return
        widgets.bar_text(app.document.title_of(palette.row(0, 0, 0)))
        imgui.same_line(spacing=theme.GAP)
        imgui.set_next_item_width(250)
        shapes = {shape: f"{shape}  {SHAPE_NAMES[shape]}" for shape in offered_shapes(world, palette.object_id)}
        *_, shape, rotation = (palette.row(0, 0, 0) if self._row is None else self._row)[0].tolist()
        if (chosen := widgets.choice("##shape", shape, shapes)) != shape:
            palette.shape = chosen
        for icon, tip, steps in (
            (icons.ICON_FA_ROTATE_LEFT, "Turn back ({Turn back})", -1),
            (icons.ICON_FA_ROTATE_RIGHT, "Turn ({Turn})", 1),
        ):
            imgui.same_line()
            if widgets.icon_button(icon, spelled(app, tip)):
                self.turn(app, steps)
        imgui.same_line()
        widgets.bar_text(f"{rotation * 90 + 45 * (shape == DIAGONAL_SCENERY)}°", theme.DIM)
        if _can_snap(palette.shape):
            imgui.same_line(spacing=theme.GAP)
            palette.snaps = imgui.checkbox("Snap", palette.snaps)[1]
            imgui.set_item_tooltip("Walls take the nearest edge or corner, and decorations the wall pointed at")

    def overlay(self, app: App, canvas: Canvas) -> None:
        if self._row is None:
            return
        x, y, plane = self._row[["x", "y", "plane"]].item()
        outline = draped_line(app.document, rectangle(x, y, *self._footprint(app)), plane)
        draw_footprint(canvas, outline, self._refusal, self._remark)

    def _footprint(self, app: App) -> tuple[int, int]:
        palette = app.document.state(Palette)
        definition = osrs_world(app.document).definitions.objects[palette.object_id or 0]
        width, length = (definition.width, definition.length) if definition and not _can_snap(palette.shape) else (1, 1)
        return (length, width) if palette.rotation & 1 else (width, length)


def _can_snap(shape: int) -> bool:
    return shape <= DIAGONAL_WALL


def _face(document: Document, pointer: Pointer) -> snapping.Face | None:
    """Of the wall under the cursor, or else of one beside it."""
    world, (x, _, z), (east, _, south) = osrs_world(document), pointer.origin.tolist(), pointer.direction.tolist()
    seen = snapping.face_seen(world, pointer.handle, (x, -z), (east, -south)) if pointer.handle else None
    return seen or (snapping.face_beside(world, pointer.ground, document.plane) if pointer.ground else None)


def _ghost(document: Document, row: Array, wall: int | None) -> Array:
    """A decoration stands off by the thickness of a wall on its tile, so it is built with that wall."""
    if wall is None or row["shape"][0] in (DECORATION, FAR_DECORATION):
        return row
    rows = np.concatenate([document.world.rows_of(np.array([wall])), row])
    return rows[np.argsort(rows["id"], kind="stable")]


def _crowding(document: Document, row: Array) -> str:
    _, _, x, y, plane, shape, _ = row[0].tolist()
    there = document.world.rows_in(Box.of_cell((plane, x, y)))["shape"].tolist()
    if SLOTS[shape] in ONE_A_TILE and any(SLOTS[other] == SLOTS[shape] for other in there):
        return f"This tile has a {ONE_A_TILE[SLOTS[shape]]} already, and the game shows only one."
    return ""


def register(app: App) -> None:
    app.add_tool(Place())
