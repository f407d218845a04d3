"""Loading, and finished frames."""

import os
import statistics
import time
from ctypes import byref
from tempfile import TemporaryDirectory
from typing import Any

from pyglet import gl

from tilewright.editor.app import App
from tilewright.editor.bench.setup import Setup, median_ms
from tilewright.editor.headless import headless_app
from tilewright.engine.gpu.names import generate
from tilewright.systems.keeping import keep_all

FRAMES = 9


def measure(setup: Setup) -> dict[str, Any]:
    with TemporaryDirectory() as empty, headless_app(setup.plugins) as app:
        os.environ["TILEWRIGHT_HOME"] = empty  # nothing is cached there. The user's plugins have been loaded
        figures = _first_time(setup, app)
        app.close_all()
        return figures | {"load_again_s": _load(setup, app)}


def _load(setup: Setup, app: App) -> float:
    started = time.perf_counter()
    setup.open(app).catch_up()
    gl.glFinish()
    return round(time.perf_counter() - started, 3)


def _first_time(setup: Setup, app: App) -> dict[str, Any]:
    load, document = _load(setup, app), app.document
    keep_all(document.view)
    view = document.view
    document.frame(0)
    picture = view.target.read_colours()
    view.playing = True

    timer, gpu_times = generate(gl.glGenQueries), []

    def frame(_: int) -> None:
        gl.glBeginQuery(gl.GL_TIME_ELAPSED, timer)
        document.frame(1 / 60)
        gl.glEndQuery(gl.GL_TIME_ELAPSED)
        gl.glFinish()
        gl.glGetQueryObjectui64v(timer, gl.GL_QUERY_RESULT, byref(nanoseconds := gl.GLuint64()))
        gpu_times.append(nanoseconds.value / 1e6)

    return {
        "renderer": gl.gl_info.get_renderer(),
        "regions": len(view.stream.shown),
        "load_s": load,
        "draw_calls": view.renderer.draw_calls,
        "gpu_mb": round(view.gpu_bytes / (1 << 20), 1),
        "triangles_drawn": int(view.renderer.drawn.counts.sum()) // 3,
        "vertices_drawn": int(view.renderer.drawn.counts.sum()),
        "frame_ms": median_ms(frame, FRAMES, warm_up=1),
        "gpu_ms": round(statistics.median(gpu_times[1:]), 3),
        "picture": picture,
    }
