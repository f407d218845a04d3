"""What a frame, an edit and the panels cost the processor."""

import math
import time
from typing import Any

from tilewright.editor.bench import editing
from tilewright.editor.bench.setup import FRAME, FRAMES, SIZE, WARM_UP, Setup, median_ms
from tilewright.editor.document import Document
from tilewright.editor.headless import headless_app
from tilewright.editor.settings import Settings
from tilewright.editor.shell.resting import Rest
from tilewright.editor.shell.shell import Shell
from tilewright.engine import open_world
from tilewright.engine.gpu.context import open_window

SWAY = 0.1  # radians


def measure(setup: Setup) -> dict[str, Any]:
    with headless_app(setup.plugins) as app:
        document = setup.open(app)
        document.catch_up()
        _rest_workers(document)
        figures = {"scene_ms": _scene(document, 0), "turning_scene_ms": _scene(document, SWAY)}
        figures |= editing.measure(document)
    return figures | _interface(setup)


def _rest_workers(document: Document) -> None:
    """Or they would be starting, or writing regions to disk, during the timing."""
    document.view.stream.unkept.clear()
    document.view.stream.calm_since = math.inf


def _scene(document: Document, sway: float) -> float:
    """A camera that turns has the scene culled in every frame, and one that only moves in some."""
    view, (x, y, z) = document.view, document.camera.eye
    yaw = view.camera.yaw
    view.playing, view.cursor = True, (SIZE[0] // 2, SIZE[1] // 2)

    def frame(number: int) -> None:
        view.camera.eye = x + 4 * math.sin(number / 40), y, z + 4 * math.cos(number / 40)
        view.camera.yaw = yaw + sway * math.sin(number / 40)
        document.frame(FRAME)

    return median_ms(frame, FRAMES, WARM_UP)


def _interface(setup: Setup) -> dict[str, float]:
    """A frame of the whole window in which the scene has not changed: a usual one, and one in which no panel rests."""
    window = open_window(*SIZE)
    shell = Shell(window, Settings())
    try:
        shell.start(open_world(setup.path, setup.keys), setup.at, setup.radius, setup.plugins)
        document = shell.app.document
        document.view.seconds = 0
        while document.view.busy or document.view.workers.busy:
            shell.frame(FRAME)
            time.sleep(FRAME)
        _rest_workers(document)
        usual = median_ms(lambda _: shell.frame(FRAME), FRAMES, WARM_UP)
        shell.app.state(Rest).allowed = False
        return {"ui_ms": usual, "awake_ui_ms": median_ms(lambda _: shell.frame(FRAME), FRAMES, WARM_UP)}
    finally:
        shell.close()
        window.close()
