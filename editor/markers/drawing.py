"""Markers over the viewport: outlines and names for the nearest, and dots for those behind them."""

from itertools import compress
from typing import Any

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.markers.marking import Marking
from tilewright.editor.markers.sighting import NEAREST, Sighting
from tilewright.editor.markers.spaces import Space, space_of
from tilewright.editor.naming import shortened
from tilewright.editor.shell import theme
from tilewright.editor.shell.overlay import hairpins, stroke
from tilewright.editor.shell.viewport import Viewport
from tilewright.editor.tool import Canvas, Colour
from tilewright.editor.toolbox import Toolbox
from tilewright.engine.arrays import Array
from tilewright.engine.world.markers.marker import SPAWN, TRIGGER, ZONE, Marker

COLOURS: dict[str, Colour] = {SPAWN: (0.45, 0.9, 0.5, 1), ZONE: (0.4, 0.8, 1, 1), TRIGGER: (1, 0.62, 0.3, 1)}
ICONS = {SPAWN: icons.ICON_FA_PERSON, ZONE: icons.ICON_FA_DRAW_POLYGON, TRIGGER: icons.ICON_FA_BOLT}
MOST_OUTLINES, MOST_LABELS, MOST_DOTS = 40, 24, 250
AREAS_FIRST = 12  # the nearest zones and triggers are not crowded out by spawns
LONGEST_LABEL = 28


def draw(app: App, canvas: Canvas) -> None:
    document = app.document
    marking = document.state(Marking)
    if not marking.visible or not (document.world.markers or marking.draft):
        return
    if app.state(Toolbox).tool(app).steers:  # in a walk they would show through the walls
        return
    space, chosen = space_of(document), marking.chosen(document)
    sighting = Sighting.of(space)
    is_area = sighting.table[:, 6] == 0
    order = np.argsort(~is_area | (is_area.cumsum() > AREAS_FIRST), kind="stable")
    near, far = order[:MOST_OUTLINES], order[MOST_OUTLINES:]
    markers = [sighting.markers[number] for number in sighting.numbers[near].tolist()]
    painter, corner = imgui.get_window_draw_list(), app.state(Viewport).corner
    far = far[sighting.on_screen[far]][:MOST_DOTS]
    packed = {kind: theme.packed(colour) for kind, colour in COLOURS.items()}
    for number, place in zip(sighting.numbers[far].tolist(), _vectors(sighting.labels[far] + corner), strict=True):
        painter.add_circle_filled(place, 2.5, packed[sighting.markers[number].kind], 6)
    if markers:
        _outlines(app, canvas, space, markers)
    for marker, width in ((marking.hovered, 2.5), (marking.draft, 1.5), (chosen, 3.0)):
        if marker and space.shown(np.array([marker.at]), np.array([marker.size]))[0]:
            colour = theme.WHITE if marker is chosen else COLOURS[marker.kind]
            canvas.line(space.to_view(space.outline(marker)), colour, width)
            if marker.kind == SPAWN:
                canvas.line(space.to_view(space.arrow(marker)), colour, width)
    places = (sighting.labels[near] + corner).round().tolist()
    named = list(compress(zip(markers, places, strict=True), sighting.on_screen[near]))
    _labels(sorted(named, key=lambda pair: pair[0] is not chosen)[:MOST_LABELS], chosen)


def _vectors(places: Array) -> list[Any]:
    """ImGui takes these several times faster than pairs of numbers."""
    return list(map(imgui.ImVec2, *places.T.tolist()))


def _outlines(app: App, canvas: Canvas, space: Space, markers: list[Marker]) -> None:
    """All are projected at once, which is several times faster than a call of the canvas for each."""
    viewport, painter, paths = app.state(Viewport), imgui.get_window_draw_list(), list(map(space.outline, markers))
    points = space.to_view(np.concatenate(paths))
    places, depths = app.document.camera.project(points, viewport.size)
    ends, sharp = np.cumsum([0, *map(len, paths)]), hairpins(places).tolist()
    whole, line = np.minimum.reduceat(depths, ends[:-1]) >= NEAREST, _vectors(places + viewport.corner)
    for marker, start, end, ahead in zip(markers, ends.tolist(), ends[1:].tolist(), whole.tolist(), strict=False):
        if ahead:
            breaks = list(compress(range(1, end - start - 1), sharp[start + 1 : end]))
            stroke(painter, line[start:end], breaks, COLOURS[marker.kind], 1.5)
        else:
            canvas.line(points[start:end], COLOURS[marker.kind])


def _labels(named: list[tuple[Marker, list[float]]], chosen: Marker | None) -> None:
    """One that would cover an earlier one is left out."""
    painter, height = imgui.get_window_draw_list(), imgui.get_text_line_height() + 2
    taken: list[tuple[float, float, float]] = []
    for marker, (x, y) in named:
        text = f"{ICONS[marker.kind]} {shortened(marker.name, LONGEST_LABEL)}"
        half, top = imgui.calc_text_size(text).x // 2 + 4, y - height // 2
        if not any(abs(y - b) < height and abs(x - a) < half + c for a, b, c in taken):
            taken.append((x, y, half))
            painter.add_rect_filled((x - half, top), (x + half, top + height), theme.packed(theme.PLATE), 4)
            colour = theme.WHITE if marker is chosen else COLOURS[marker.kind]
            painter.add_text((x - half + 4, top + 1), theme.packed(colour), text)
