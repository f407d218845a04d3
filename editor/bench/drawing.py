"""Loading, and finished frames."""

import statistics
import time
from ctypes import byref
from typing import Any

from pyglet import gl

from tilewright.editor.bench.setup import Setup, median_ms
from tilewright.editor.headless import headless_app
from tilewright.engine.gpu.names import generate

FRAMES = 9


def measure(setup: Setup) -> dict[str, Any]:
    with headless_app(setup.plugins) as app:
        started = time.perf_counter()
        document = setup.open(app)
        document.catch_up()
        gl.glFinish()
        load = time.perf_counter() - started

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
            "load_s": round(load, 3),
            "draw_calls": view.renderer.draw_calls,
            "gpu_mb": round(view.gpu_bytes / (1 << 20), 1),
            "triangles_drawn": int(view.renderer.drawn.counts.sum()) // 3,
            "vertices_drawn": int(view.renderer.drawn.counts.sum()),
            "frame_ms": median_ms(frame, FRAMES, warm_up=1),
            "gpu_ms": round(statistics.median(gpu_times[1:]), 3),
            "picture": picture,
        }
