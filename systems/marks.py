"""Draws the lines and labels of entities over a picture."""

from typing import Protocol

import esper
import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.ecs.entity import key_of
from tilewright.engine.ecs.looks import Label, Line
from tilewright.engine.gpu.shot import Colour, colour_of
from tilewright.systems.view import View

MOST_LABELS = 200  # the nearest in sight; more could not be read
LONGEST_LABEL = 200


class Pen(Protocol):
    """Points are in view space."""

    def line(self, points: Array, colour: Colour, width: float = 1.5) -> None: ...

    def text(self, point: Array, text: str, colour: Colour) -> None: ...


def draw_marks(view: View, pen: Pen) -> None:
    display = view.world.display
    with view.world.entities.current():
        lines, labels = esper.get_component(Line), esper.get_component(Label)
        if not lines and not labels:
            return
        keys = np.array([key_of(number) for number, _ in (*lines, *labels)], np.int64)
    keys, each = np.unique(keys, return_inverse=True)
    places, planes, shown = (column[each] for column in display.places(keys))
    if view.world.scenery.ground:
        shown &= planes <= view.shot.plane_limit
    for (_, line), place, plane, visible in zip(lines, places, planes, shown, strict=False):
        if visible and len(points := _in_view(view, place + line.points, plane)) > 1:
            pen.line(points, colour_of(line.colour), line.width)
    if labels:
        own = slice(len(lines), None)
        points = _in_view(view, places[own], planes[own])
        points[:, 1] += [label.height for _, label in labels]
        pixels, depths = view.camera.project(points, view.size)
        (seen,) = (shown[own] & (depths > 0) & ((pixels >= 0) & (pixels < view.size)).all(1)).nonzero()
        for number in seen[depths[seen].argsort()[:MOST_LABELS]][::-1].tolist():
            label = labels[number][1]
            text = "".join(letter if letter.isprintable() else " " for letter in str(label.text)[:LONGEST_LABEL])
            pen.text(points[number], text, colour_of(label.colour))


def _in_view(view: View, places: Array, planes: Array) -> Array:
    points = places @ view.world.scenery.figures.axes
    if view.world.scenery.ground:
        points[:, 1] += view.scene.height_field.map.at(planes, places[:, 0], places[:, 1])
    return points
