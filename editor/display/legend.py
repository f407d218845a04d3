"""Tells, over the viewport, what the overlays' colours mean and what is hidden, and numbers heights by the cursor."""

from itertools import pairwise, product

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.display.choices import MARKERS, OVERLAYS, Hidden
from tilewright.editor.document import Document
from tilewright.editor.shell import theme
from tilewright.editor.shell.viewport import Viewport
from tilewright.editor.tool import Canvas
from tilewright.engine.world import sight
from tilewright.engine.world.height_map import UNITS
from tilewright.engine.world.sight import PLAIN, Overlay

WIDTH, PADDING, LINE, MARGIN = 184.0, 10.0, 18.0, 10.0
NUMBER_ROOM = 36.0, 18.0  # points
NUMBERS_EACH_WAY = 2

Section = tuple[str, dict[str, int] | None]  # a title and its colours, or None for the ramp of heights


def draw(app: App, canvas: Canvas) -> None:
    document = app.document
    if (seen := document.view.shot.sight) is PLAIN:
        return
    if Overlay.HEIGHTS in seen.overlays:
        _number_heights(document, canvas)
    borders = zip((Overlay.CHUNKS, Overlay.REGIONS), sight.BORDER_COLOURS.items(), strict=True)
    tables = {Overlay.HEIGHTS: None, Overlay.FLAGS: sight.FLAG_COLOURS, Overlay.COLLISION: sight.COLLISION_COLOURS}
    sections: list[Section] = [("Borders", dict(entry for overlay, entry in borders if overlay in seen.overlays))]
    sections += [
        (f"{OVERLAYS[key]}, plane {seen.plane}", table) for key, table in tables.items() if key in seen.overlays
    ]
    sections.append((MARKERS, sight.MARKER_COLOURS if seen.markers else {}))
    sections.append(("Hidden", dict.fromkeys(document.state(Hidden).names, -1)))
    _lay_out(app.state(Viewport), [(title, table) for title, table in sections if table != {}])


def _height(section: Section) -> float:
    return LINE * (1 + (2 if section[1] is None else len(section[1]))) + 6


def _lay_out(viewport: Viewport, sections: list[Section]) -> None:
    """Columns that stand in the bottom left corner."""
    painter, columns = imgui.get_window_draw_list(), list[list[Section]]()
    for section in sections:
        if not columns or sum(map(_height, (*columns[-1], section))) > viewport.size[1] - 3 * MARGIN:
            columns.append([])
        columns[-1].append(section)
    for number, column in enumerate(columns):
        left, bottom = (
            viewport.corner[0] + MARGIN + number * (WIDTH + 6),
            viewport.corner[1] + viewport.size[1] - MARGIN,
        )
        top = bottom - sum(map(_height, column)) - PADDING
        painter.add_rect_filled((left, top), (left + WIDTH, bottom), theme.packed(theme.PLATE), 5)
        for section in column:
            _section(painter, left + PADDING, top + PADDING - 2, section)
            top += _height(section)


def _packed(rgb: int) -> int:
    return int.from_bytes(rgb.to_bytes(3) + b"\xff", "little")


def _section(painter: imgui.ImDrawList, x: float, y: float, section: Section) -> None:
    title, table = section
    painter.add_text((x, y), theme.packed(theme.DIM), title)
    if table is None:
        _ramp(painter, x, y + LINE)
    for line, (name, colour) in enumerate((table or {}).items(), 1):
        top = y + line * LINE
        if colour < 0:
            painter.add_text((x - 2, top), theme.packed(theme.WARNING), icons.ICON_FA_EYE_SLASH)
        else:
            painter.add_rect_filled((x, top + 2), (x + 11, top + 13), _packed(colour), 2)
        painter.add_text((x + 19, top), theme.packed(theme.TEXT), name)


def _ramp(painter: imgui.ImDrawList, x: float, y: float) -> None:
    width = WIDTH - 2 * PADDING
    stops = np.linspace(x, x + width, len(sight.HEIGHT_COLOURS)).tolist()
    for (left, low), (right, high) in pairwise(zip(stops, map(_packed, sight.HEIGHT_COLOURS.values()), strict=True)):
        painter.add_rect_filled_multi_color((left, y + 3), (right, y + 14), low, high, high, low)
    for stop, height in list(zip(stops, sight.HEIGHT_COLOURS, strict=True))[::2]:
        left = stop - imgui.calc_text_size(str(height)).x * (stop - x) / width
        painter.add_text((left, y + LINE), theme.packed(theme.TEXT), str(height))


def _number_heights(document: Document, canvas: Canvas) -> None:
    """The corners nearest the cursor, as far as their numbers have room."""
    view, camera = document.view, document.camera
    if view.cursor is None:
        return
    hit = document.ground_under(camera.ray_origin(view.cursor, view.size), camera.ray(view.cursor, view.size))
    if hit is None:
        return
    steps = np.array(list(product(range(-NUMBERS_EACH_WAY, NUMBERS_EACH_WAY + 1), repeat=2)))
    corners = np.rint(hit) + steps[np.argsort(np.hypot(*steps.T), kind="stable")]
    points = view.scene.height_field.map.drape(document.plane, *corners.T)
    places = camera.project(points, view.size)[0] / view.pixel_ratio
    clashes = np.all(np.abs(places[:, None] - places) < NUMBER_ROOM, 2)
    shown: list[int] = []
    for number, point in enumerate(points):
        if not clashes[number, shown].any():
            canvas.text(point, str(round(point[1] * UNITS)), theme.TEXT if shown else theme.ACCENT_BRIGHT)
            shown.append(number)
