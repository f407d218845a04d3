"""Chooses which regions are shown."""

import re
from dataclasses import dataclass

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.cli.options import LARGEST_RADIUS
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import theme, widgets
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.grid import REGION_TILES, region_box, region_id
from tilewright.engine.world.box import Box, Index

SMALLEST_CELL = 7


@dataclass
class Chooser:
    text: str = ""
    radius: int | None = None  # while the slider is held
    wants_focus: bool = False


def draw(app: App) -> None:
    document, chooser = app.document, app.document.state(Chooser)
    middle = _middle(document.block)
    if chooser.wants_focus:
        chooser.wants_focus = False
        imgui.set_keyboard_focus_here()
    imgui.set_next_item_width(-44)
    flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
    entered, chooser.text = imgui.input_text_with_hint(
        "##place", f"Region ({region_id(middle)}) or X,Y", chooser.text, flags
    )
    imgui.same_line()
    if (imgui.button("Go", (-1, 0)) or entered) and chooser.text.strip():
        _go(app, _parse(chooser.text))
        chooser.text = ""

    radius = document.radius if chooser.radius is None else chooser.radius
    widgets.label("Radius", 56)
    text = f"%.0f   ({2 * radius + 1} x {2 * radius + 1} regions)"
    if (chosen := round(widgets.slider("##radius", radius, 0, LARGEST_RADIUS, text))) != radius:
        chooser.radius = radius = chosen
    if chooser.radius is not None and not imgui.is_item_active():
        chooser.radius = None
        document.show([region_id(middle)], radius)
    _map(app, middle, radius)


def _middle(block: Box) -> Index:
    return 0, (block.low[1] + block.high[1]) // 2 // REGION_TILES, (block.low[2] + block.high[2]) // 2 // REGION_TILES


def _parse(text: str) -> list[int]:
    words = re.split(r"[\s,;]+", text.strip(" ()[]"))
    if len(words) > 2 or not all(word.isdecimal() and len(word) < 9 for word in words):
        raise TilewrightError(
            f"{text.strip()!r} is not a place. Type a region id such as 12850, or X,Y such as 3222,3218."
        )
    return [int(word) for word in words]


def _go(app: App, at: list[int]) -> None:
    app.document.show(at, app.document.radius)
    app.document.look_near(region_box(at[0]) if len(at) == 1 else Box.of_cell((0, at[0], at[1])))


def _map(app: App, middle: Index, radius: int) -> None:
    """The regions around the block as squares, north up. A click moves the block."""
    document, world = app.document, osrs_world(app.document)
    corner, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
    if min(room.x, room.y) < 5 * SMALLEST_CELL:
        return
    cell = max(min(room.x, room.y) // (2 * radius + 5), SMALLEST_CELL)
    across, down = (int((side / cell - 1) // 2) for side in (room.x, room.y))
    centre_x, centre_y = corner.x + room.x // 2, corner.y + room.y // 2
    clicked = imgui.invisible_button("map", room)
    painter, stream = imgui.get_window_draw_list(), document.view.stream

    def square(key: Index) -> tuple[tuple[float, float], tuple[float, float]]:
        x, y = centre_x + (key[1] - middle[1] - 0.5) * cell, centre_y - (key[2] - middle[2] + 0.5) * cell
        return (x + 1, y + 1), (x + cell - 1, y + cell - 1)

    for key in Box.of_cell(middle).grown((0, across, down)).chunk_keys((1, 1, 1)):
        if world.files.exists(key):
            region = world.read_regions.get(region_id(key))
            colour = theme.ACCENT_MUTED if key in stream.shown else theme.CONTROL_HOVER
            colour = theme.WARNING_MUTED if region and region.problem else colour
            painter.add_rect_filled(*square(key), theme.packed(colour), 2)

    eye_x, _, eye_z = document.camera.eye
    eye = (eye_x / REGION_TILES - middle[1] - 0.5), (-eye_z / REGION_TILES - middle[2] - 0.5)
    if abs(eye[0]) < across + 0.5 and abs(eye[1]) < down + 0.5:
        painter.add_circle_filled((centre_x + eye[0] * cell, centre_y - eye[1] * cell), 3, theme.packed(theme.WHITE))
    if imgui.is_item_hovered():
        mouse = imgui.get_mouse_pos()
        key = 0, middle[1] + round((mouse.x - centre_x) / cell), middle[2] - round((mouse.y - centre_y) / cell)
        if world.files.exists(key):
            painter.add_rect(*square(key), theme.packed(theme.WHITE), 2)
            imgui.set_tooltip(f"Region {region_id(key)}  ({key[1] * REGION_TILES}, {key[2] * REGION_TILES})")
            if clicked:
                _go(app, [region_id(key)])


def _ask_where(app: App) -> None:
    app.document.state(Chooser).wants_focus = app.panels["Regions"].open = app.panels["Regions"].wants_focus = True


def register(app: App) -> None:
    app.add_panel("Regions", draw, dock="right_bottom", kinds=["osrs"])
    app.add_action("Go to...", _ask_where, keys="Ctrl+G", menu="View", kinds=["osrs"])
