"""The systems in the order in which they run, with where a frame's time goes. Each can be paused."""

import re
import time
from contextlib import suppress

import esper
import numpy as np
from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.running import FRAMES, Timings
from tilewright.editor.shell.systems import InputSystem, InterfaceSystem

TITLE = "Systems"
MEGABYTE = 1 << 20
MEMORY_INTERVAL = 1.0  # seconds; asking the system is slow
NUMBER_WIDTH = 48.0


class Memory(Struct):
    used: int = 0
    since: float = -MEMORY_INTERVAL

    def now(self) -> int:
        """With the worker processes."""
        import psutil

        if time.monotonic() - self.since > MEMORY_INTERVAL:
            self.since, process = time.monotonic(), psutil.Process()
            with suppress(psutil.Error):
                self.used = sum(each.memory_info().rss for each in (process, *process.children()))
        return self.used


def _name(system: esper.Processor) -> str:
    name = type(system).__name__
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.removesuffix("System") or name).capitalize()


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


def _switch(app: App, system: esper.Processor) -> None:
    needed = isinstance(system, InputSystem | InterfaceSystem)  # without them nothing could be resumed
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (0, 0))
    imgui.begin_disabled(needed)
    changed, runs = imgui.checkbox(f"##Run {_name(system)}", not app.is_paused(system))
    imgui.end_disabled()
    imgui.pop_style_var()
    imgui.set_item_tooltip("The window needs this one" if needed else "Pause" if runs else "Resume")
    if changed:
        app.pause(system, not runs)
    imgui.same_line(spacing=8)


def draw(app: App) -> None:
    view, systems, frames = app.document.view, app.systems_in_order(), app.document.state(Timings).frames
    keys = [id(system) for system, _ in systems]
    table = 1000 * np.array([[frame.get(key, 0) for key in keys] for frame in frames or [{}]], np.float32)
    totals = table.sum(1)
    widgets.heading(f"{totals.mean():.1f} ms a frame", "")
    history = np.pad(totals, (FRAMES - len(totals), 0))
    imgui.plot_histogram("##frames", history, scale_min=0, scale_max=max(float(totals.max()), 1), graph_size=(-1, 32))
    last_stage = ""
    for place, (system, stage) in enumerate(systems):
        if stage != last_stage:
            _line(stage, "" if last_stage else "Mean", "" if last_stage else "Worst", 0, theme.FAINT)
            last_stage = stage
        imgui.push_id(place)
        _switch(app, system)
        imgui.pop_id()
        mean, worst = float(table[:, place].mean()), float(table[:, place].max())
        if app.is_paused(system):
            _line(_name(system), "", "paused", 0, theme.WARNING)
        else:
            _line(_name(system), f"{mean:.2f}", f"{worst:.1f}", mean / (float(totals.mean()) or 1), theme.TEXT)
    imgui.separator()
    widgets.fact("Draw calls", str(view.renderer.draw_calls))
    widgets.fact("Triangles", f"{int(view.renderer.drawn.counts.sum()) // 3:,}")
    widgets.fact("Memory", f"{app.state(Memory).now() // MEGABYTE:,} MB")
    widgets.fact("On the GPU", f"{view.gpu_bytes // MEGABYTE:,} MB")


def register(app: App) -> None:
    app.add_panel(TITLE, draw, open=False)
