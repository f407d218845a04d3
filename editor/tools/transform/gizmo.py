"""Three arms on the selection, whose knobs drag it along one axis."""

import math

import numpy as np
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.pointing import screen_gaps, size_in_points
from tilewright.editor.shell import theme
from tilewright.editor.tool import Canvas, Pointer
from tilewright.editor.tools.transform.transformer import transformer_of
from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box

WAYS = np.array([(1, 0, 0), (0, 1, 0), (0, 0, -1)])  # east, up and north in view space
COLOURS = ((0.96, 0.38, 0.36, 1.0), (0.45, 0.85, 0.42, 1.0), (0.4, 0.62, 1.0, 1.0))
ARMS, KNOB = np.array([64, 40, 72]), 6  # in points on the screen. Up and north often show in one line
END_ON = 0.3  # an axis that shows shorter than this share is left out


class _Bounds(Struct):
    inputs: object = None
    box: Box | None = None


def arms(app: App) -> dict[int, Array]:
    """For each axis of view space along which the selection can move: the start and the end of its arm."""
    document, transformer, known = app.document, transformer_of(app), app.document.state(_Bounds)
    if (inputs := (document.selection.version, document.world.store.writes)) != known.inputs:
        known.inputs, known.box = inputs, transformer.bounds(document)
    if known.box is None:
        return {}
    anchor, camera = transformer.anchor(document, known.box), document.camera
    size = size_in_points(document)
    places, depths = camera.project(np.array([anchor, anchor + camera.axes()[0]]), size)
    if depths[0] <= 0:
        return {}
    scale = max(math.dist(*places), 1e-3)
    shares = np.linalg.norm(camera.project(anchor + WAYS / scale, size)[0] - places[0], axis=1)
    ends, seen = anchor + WAYS * (ARMS / scale / shares.clip(min=END_ON))[:, None], shares > END_ON
    seen[1] &= transformer.rises(document)
    return {axis: np.array([anchor, ends[axis]]) for axis in np.flatnonzero(seen).tolist()}


def knob_under(app: App, pointer: Pointer) -> int | None:
    if not (shown := arms(app)):
        return None
    gaps = screen_gaps(app.document, pointer, np.array([arm[1] for arm in shown.values()]))
    return list(shown)[int(gaps.argmin())] if gaps.min() <= KNOB + 3 else None


def draw(app: App, canvas: Canvas) -> None:
    for axis, arm in arms(app).items():
        canvas.line(arm, COLOURS[axis], 2.5)
        canvas.dots(arm[1:], theme.PLATE, KNOB + 1.5)
        canvas.dots(arm[1:], COLOURS[axis], KNOB)
