"""Decides when the next frame comes. The window draws only while something is happening."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pyglet
from imgui_bundle import imgui
from pyglet.window import BaseWindow

from tilewright.editor.app import App
from tilewright.editor.shell.event_loop import run_loop
from tilewright.editor.shell.events import has_backlog
from tilewright.editor.shell.guard import report
from tilewright.editor.shell.keyboards import KEYS
from tilewright.editor.shell.preloading import Preloader
from tilewright.editor.shell.stillness import Stillness
from tilewright.engine.world.batch import TICKS_PER_SECOND

FASTEST = 1 / 500  # seconds a frame, where the driver does not wait for the screen
SETTLING_FRAMES = 4  # ImGui needs a few to finish reacting to an event
LINGERING = 1.5  # seconds after an event in which a tooltip may appear
LULL = 0.3  # seconds with no event, after which a short hitch goes unnoticed
LONGEST_MOTION = 0.25
MOST_FAILURES = 100  # with no frame finished between them, after which the window is of no more use


class Pacer:
    def __init__(self, window: BaseWindow, app: App, frame: Callable[[float], bool]) -> None:
        """`frame` is given the seconds since the last, and says whether it drew anything."""
        self.asleep, self.looping = True, False
        self.stillness = Stillness()
        self._preloader = Preloader()
        self._window, self._app, self._frame = window, app, frame
        self._last_frame = self._last_event = time.perf_counter()
        self._settling, self._failures = SETTLING_FRAMES, 0

    def run(self) -> None:
        """Until the user quits."""
        self.looping = True
        while self._app.running:
            self.asleep = True
            self.wake()
            try:
                run_loop(self._window)
                break
            except Exception as error:  # in an event's handler, or in presenting a frame
                self._failures += 1
                if self._failures > MOST_FAILURES:
                    raise
                report(self._app, error)

    def stop(self) -> None:
        pyglet.clock.unschedule(self.tick)

    def wake(self) -> None:
        self._last_event, self._settling = time.perf_counter(), SETTLING_FRAMES
        self.stillness.expected = False
        if self.looping and self.asleep:
            self._tick_in(0)

    @contextmanager
    def held(self) -> Iterator[None]:
        """For taking events inside a frame. Dragging the window runs the clock on Windows and macOS."""
        looping, self.looping = self.looping, False
        try:
            yield
        finally:
            self.looping = looping

    def tick(self, _: float) -> None:
        started = time.perf_counter()
        seconds, self._last_frame = started - self._last_frame, started
        self._settling -= 1
        self._window.switch_to()
        drawn, self.stillness.expected = self._frame(seconds), False
        if drawn:
            self._window.flip()
        self._failures = 0
        if not self._app.running:
            pyglet.app.exit()
            return
        cost = time.perf_counter() - started
        self.asleep = not self._in_motion()
        self._tick_in(self._pause(cost) if self.asleep else max(FASTEST - cost, 0))
        if self.asleep and started - self._last_event > LULL and not self._app.document.view.busy:
            self._preloader.step()

    def _tick_in(self, seconds: float) -> None:
        self.stop()
        pyglet.clock.schedule_once(self.tick, seconds)

    def _in_motion(self) -> bool:
        if self._app.animating or self._settling > 0 or self._app.has_postponed or has_backlog():
            return True
        return imgui.is_any_mouse_down() or any(map(imgui.is_key_down, KEYS.values()))

    def _pause(self, cost: float) -> float:
        """How long to sleep when the user is doing nothing."""
        app, view = self._app, self._app.document.view
        working = (
            view.busy
            or view.picker.waiting
            or view.thumbnails.wanted
            or not all(map(app.is_paused, app.plugin_systems))
        )
        if view.visible and (view.playing or view.scene.looks.animated or working):
            # A slow renderer rests as long as it worked, which leaves the machine free for the user and for loading.
            return max(1 / TICKS_PER_SECOND - cost, cost if cost > 0.05 else 0)
        if working or app.wants_frames:  # nothing is moving, so the workers get most of the machine
            return min(max(1 / 30 - cost, 4 * cost), LONGEST_MOTION)
        self.stillness.expected = True
        lingering = time.perf_counter() - self._last_event < LINGERING
        return 0.1 if lingering or app.notices or imgui.get_io().want_text_input else 0.5
