"""What is drawn over the viewport: the tool's marks, the name under the cursor, warnings and notices."""

import time
from itertools import pairwise, product
from typing import Any

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.naming import describe_pick
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Colour
from tilewright.engine.arrays import Array
from tilewright.engine.camera import Camera
from tilewright.engine.world.batch import picked_handle

SHADOW = (0.0, 0.0, 0.0, 0.45)
NEAREST = 0.1
KNOB = 5  # dots of this radius or more are there to be grabbed, so labels keep off them
SHARPEST = np.radians(160)
LEVELS = {
    "info": (icons.ICON_FA_CIRCLE_INFO, theme.TEXT, 6),
    "warning": (icons.ICON_FA_TRIANGLE_EXCLAMATION, theme.WARNING, 12),
    "error": (icons.ICON_FA_TRIANGLE_EXCLAMATION, theme.ERROR, 10),
}  # icon, colour, seconds shown


class Overlay(Struct):
    painter: imgui.ImDrawList
    camera: Camera
    corner: tuple[float, float]
    size: tuple[float, float]
    _knobs: list[tuple[float, float, float]] = field(default_factory=list)  # x, y and radius of those drawn so far

    def line(self, points: Array, colour: Colour, width: float = 1.5) -> None:
        places, depths = self.camera.project(points, self.size)
        for run in np.split(np.arange(len(points)), np.flatnonzero(depths < NEAREST)):
            if len(path := places[run[depths[run] >= NEAREST]] + self.corner) > 1:
                stroke(self.painter, path.tolist(), np.flatnonzero(hairpins(path)).tolist(), colour, width)

    def dots(self, points: Array, colour: Colour, radius: float = 2.0) -> None:
        places, depths = self.camera.project(points, self.size)
        for place in (places[depths >= NEAREST] + self.corner).tolist():
            self.painter.add_circle_filled(place, radius, theme.packed(colour), 6 if radius < 3 else 0)
            if radius >= KNOB:
                self._knobs.append((place[0], place[1], radius))

    def text(self, point: Array, text: str, colour: Colour) -> None:
        (place,), (depth,) = self.camera.project(point[None], self.size)
        if depth >= NEAREST:
            half = np.array(imgui.calc_text_size(text)) / 2 + (4, 0)
            low, high = ((place + self.corner + half * way).round().tolist() for way in (-1, 1))
            self.painter.add_rect_filled(low, high, theme.packed(theme.PLATE), 4)
            self.painter.add_text((low[0] + 4, low[1]), theme.packed(colour), text)

    def label(self, text: str, colour: Colour) -> None:
        mouse, wrap = imgui.get_mouse_pos(), min(360, self.size[0] - 30)
        width, height = plate_size(text, wrap)
        (left, top), right, bottom = self.corner, self.corner[0] + self.size[0], self.corner[1] + self.size[1]
        xs = [max(min(x, right - width - 4), left) for x in (mouse.x + 16, mouse.x - width - 12)]
        ys = [y for y in (mouse.y + 18, mouse.y - height - 8) if top <= y < bottom - height - 4] or [top]
        place = min(product(xs, ys), key=lambda place: self._knobs_under(place[0], place[1], width, height))
        plate(self.painter, place, text, colour, wrap)

    def _knobs_under(self, left: float, top: float, width: float, height: float) -> int:
        return sum(-r < x - left < width + r and -r < y - top < height + r for x, y, r in self._knobs)

    def messages(self, app: App) -> None:
        document, view = app.document, app.document.view
        if view.highlight_hovered and picked_handle(view.hovered) and (named := describe_pick(document, view.hovered)):
            self.label(named[0], theme.TEXT)

        wrap = min(620, self.size[0] - 50)
        if warnings := [*view.stream.errors.values(), *document.world.warnings_in(document.nearby)]:
            more = f"  ({len(warnings) - 1} more like this.)" if len(warnings) > 1 else ""
            text = f"{icons.ICON_FA_TRIANGLE_EXCLAMATION}  {widgets.printable(warnings[0])}{more}"
            self._centred(text, theme.WARNING, wrap, self.corner[1] + 10)
        self.notices(app)

    def notices(self, app: App) -> None:
        wrap = min(620, self.size[0] - 50)
        now, bottom = time.monotonic(), self.corner[1] + self.size[1] - 8
        app.notices = [notice for notice in app.notices if now - notice.since < LEVELS[notice.level][2]]
        for notice in reversed(app.notices):
            icon, colour, _ = LEVELS[notice.level]
            bottom -= plate_size(text := f"{icon}  {widgets.printable(notice.text)}", wrap)[1] + 6
            self._centred(text, colour, wrap, bottom)

    def _centred(self, text: str, colour: Colour, wrap: float, top: float) -> None:
        left = self.corner[0] + (self.size[0] - plate_size(text, wrap)[0]) // 2
        plate(self.painter, (left, top), text, colour, wrap)


def hairpins(path: Array) -> Array:
    """Whether a path on the screen doubles back at each of its points."""
    steps = np.diff(path[:, 0] + 1j * path[:, 1])
    found = np.zeros(len(path), bool)
    found[1:-1] = np.abs(np.angle(steps[1:] * steps[:-1].conj())) > SHARPEST
    return found


def stroke(painter: imgui.ImDrawList, path: list[Any], breaks: list[int], colour: Colour, width: float) -> None:
    """A line with a shadow. It is broken at hairpins, where ImGui's mitres would pinch and fray it."""
    runs = [path[start : end + 1] for start, end in pairwise([0, *breaks, len(path)])]
    for ink, thickness in ((theme.packed(SHADOW), width + 2), (theme.packed(colour), width)):
        for run in runs:
            painter.add_polyline(run, ink, thickness, 0)


def plate(painter: imgui.ImDrawList, at: tuple[float, float], text: str, colour: Colour, wrap: float) -> None:
    """Text on a dark plate whose top left corner is `at`, readable over any picture."""
    width, height = plate_size(text, wrap)
    painter.add_rect_filled(at, (at[0] + width, at[1] + height), theme.packed(theme.PLATE), 5)
    place = at[0] + 10, at[1] + 6
    painter.add_text(imgui.get_font(), imgui.get_font_size(), place, theme.packed(colour), text, wrap_width=wrap)


def plate_size(text: str, wrap: float) -> tuple[float, float]:
    size = imgui.calc_text_size(text, wrap_width=wrap)
    return size.x + 20, size.y + 12
