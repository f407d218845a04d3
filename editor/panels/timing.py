"""Where a frame's time goes, system by system. Nothing is timed while the panel is out of sight."""

import re
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import esper
import numpy as np
import psutil
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.shell import theme, widgets

TITLE = "Frame times"
FRAMES = 120
MEGABYTE = 1 << 20
MEMORY_INTERVAL = 1.0  # seconds; asking the system is slow
NUMBER_WIDTH = 48.0


@dataclass
class Timings:
    frames: deque[dict[str, float]] = field(default_factory=lambda: deque(maxlen=FRAMES))  # milliseconds by system
    watched: bool = False  # whether the panel was drawn in this frame
    memory: int = 0
    memory_since: float = -MEMORY_INTERVAL


def _name(system: esper.Processor) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(system).__name__.removesuffix("System")).capitalize()


def _run_timed(app: App, document: Document, seconds: float) -> None:
    """Takes the place of `esper.process`, whose own timing is in whole milliseconds."""
    timings, spent = document.state(Timings), dict[str, float]()
    timings.watched = False
    esper.clear_dead_entities()
    for system, _ in document.systems:
        name, started = _name(system), time.perf_counter()
        system.process(seconds)
        spent[name] = spent.get(name, 0) + 1000 * (time.perf_counter() - started)
    timings.frames.append(spent)
    if not timings.watched:
        document.run_systems = esper.process
        timings.frames.clear()


def _memory(timings: Timings) -> int:
    """With the worker processes."""
    if time.monotonic() - timings.memory_since > MEMORY_INTERVAL:
        timings.memory_since, process = time.monotonic(), psutil.Process()
        with suppress(psutil.Error):
            timings.memory = sum(each.memory_info().rss for each in (process, *process.children()))
    return timings.memory


def _line(name: str, mean: str, worst: str, share: float, colour: tuple[float, float, float, float]) -> None:
    (left, top), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    painter, bottom = imgui.get_window_draw_list(), top + imgui.get_text_line_height()
    if share * width >= 1:
        painter.add_rect_filled(
            (left - 3, top - 2), (left + width * share, bottom + 2), theme.packed(theme.ACCENT_MUTED), 3
        )
    imgui.text_colored(colour, name)
    for text, right, shade in ((mean, left + width - NUMBER_WIDTH, colour), (worst, left + width, theme.DIM)):
        painter.add_text((right - 3 - imgui.calc_text_size(text).x, top), theme.packed(shade), text)


def draw(app: App) -> None:
    document = app.document
    timings, view = document.state(Timings), document.view
    timings.watched, document.run_systems = True, partial(_run_timed, app, document)
    names = list(timings.frames[-1]) if timings.frames else []
    table = np.array([[frame.get(name, 0) for name in names] for frame in timings.frames] or [[]], np.float32)
    totals = table.sum(1)
    widgets.heading(f"{totals.mean():.1f} ms a frame", "")
    history = np.pad(totals, (FRAMES - len(totals), 0))
    imgui.plot_histogram("##frames", history, scale_min=0, scale_max=max(float(totals.max()), 1), graph_size=(-1, 44))
    widgets.fact("Draw calls", str(view.renderer.draw_calls))
    widgets.fact("Triangles", f"{int(view.renderer.drawn.counts.sum()) // 3:,}")
    widgets.fact("Memory", f"{_memory(timings) // MEGABYTE:,} MB")
    widgets.fact("On the GPU", f"{view.gpu_bytes // MEGABYTE:,} MB")
    imgui.separator()
    _line("System, in ms", "Mean", "Worst", 0, theme.DIM)
    lines = zip(names, table.mean(0).tolist(), table.max(0).tolist(), strict=True)
    for name, mean, worst in sorted(lines, key=lambda line: -round(line[1], 1)):  # rounded, so that few change places
        _line(name, f"{mean:.2f}", f"{worst:.1f}", mean / float(totals.mean()), theme.TEXT)


def register(app: App) -> None:
    app.add_panel(TITLE, draw, open=False)
