"""Loading, and finished frames."""

import time
from typing import Any

from pyglet import gl

from tilewright.editor.bench.setup import Setup, median_ms
from tilewright.editor.headless import headless_app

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

        def frame(_: int) -> None:
            document.frame(1 / 60)
            gl.glFinish()

        return {
            "renderer": gl.gl_info.get_renderer(),
            "regions": len(view.stream.shown),
            "load_s": round(load, 3),
            "draw_calls": view.renderer.draw_calls,
            "gpu_mb": round(view.gpu_bytes / (1 << 20), 1),
            "triangles_drawn": int(view.renderer.drawn.counts.sum()) // 3,
            "frame_ms": median_ms(frame, FRAMES, warm_up=1),
            "picture": picture,
        }
