"""Runs the application in a pyglet window. It draws only while something is happening."""

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pyglet
from imgui_bundle import imgui
from pyglet import gl
from pyglet.window import BaseWindow

from tilewright.editor import builtin, file_actions
from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.panels import plugins as plugin_panel
from tilewright.editor.plugins import load_plugins
from tilewright.editor.scripting.session import Session
from tilewright.editor.settings import Settings, save_settings
from tilewright.editor.shell import blank, code, theme
from tilewright.editor.shell.dialogs import Dialogs
from tilewright.editor.shell.event_loop import run_loop
from tilewright.editor.shell.events import Events
from tilewright.editor.shell.guard import guarded, report
from tilewright.editor.shell.keyboards import KEYS
from tilewright.editor.shell.running import run_systems
from tilewright.editor.shell.sizing import scale_of
from tilewright.editor.shell.stillness import Stillness
from tilewright.editor.shell.viewport import Viewport
from tilewright.editor.toolbox import Toolbox
from tilewright.engine.world.batch import TICKS_PER_SECOND
from tilewright.engine.world.world import World

FASTEST = 1 / 500  # seconds a frame, where the driver does not wait for the screen
SETTLING_FRAMES = 4  # ImGui needs a few to finish reacting to an event
LINGERING = 1.5  # seconds after an event in which a tooltip may appear
LONGEST_MOTION = 0.25
MOST_FAILURES = 100  # with no frame finished between them, after which the window is of no more use


class Shell:
    def __init__(self, window: BaseWindow, settings: Settings) -> None:
        self.window = window
        self.app = App()
        self.app.share(settings)
        self.app.report = partial(report, self.app)
        self._context = imgui.create_context()
        io = imgui.get_io()
        io.set_ini_filename(None)
        io.config_flags |= imgui.ConfigFlags_.docking_enable
        io.backend_flags |= imgui.BackendFlags_.has_mouse_cursors
        blank.forgive_mistakes()
        io.config_windows_move_from_title_bar_only = True
        self._context.config_nav_windowing_key_next = self._context.config_nav_windowing_key_prev = 0  # frees Ctrl+Tab
        imgui.load_ini_settings_from_memory(settings.layout)
        theme.apply()
        code.load_font()
        imgui.backends.opengl3_init("#version 330 core")
        self._events = Events(window, self._wake)
        self.app.state(Session).stop_wanted = self._escaped
        self._shown: Document | None = None
        self._stillness = Stillness()
        self._caption, self._failures = "", 0
        self._last_frame = self._last_event = time.perf_counter()
        self._settling, self.asleep, self._looping = SETTLING_FRAMES, True, False
        self._measure_window()
        window.push_handlers(self._events)
        window.push_handlers(on_close=self._on_close, on_file_drop=self._on_file_drop)

    def start(self, world: World, at: Sequence[int] | None, radius: int | None, plugins: Sequence[str]) -> None:
        app = self.app
        builtin.register(app)
        settings = app.state(Settings)
        imgui.backends.opengl3_new_frame()
        with blank.blank_frame():
            load_plugins(app, plugins)
            for title, panel in app.panels.items():
                panel.open = title in settings.opened_panels or (panel.open and title not in settings.closed_panels)
            app.adopt(world, at, radius)

    def run(self) -> None:
        self._looping = True
        while self.app.running:
            self.asleep = True
            self._wake()
            try:
                run_loop(self.window)
                break
            except Exception as error:  # in an event's handler, or in presenting a frame
                self._failures += 1
                if self._failures > MOST_FAILURES:
                    raise
                report(self.app, error)
        self.remember()

    def remember(self) -> None:
        """Saves the window's size and layout for the next run."""
        settings, size = self.app.state(Settings), imgui.get_io().display_size
        settings.window = round(size.x), round(size.y)
        settings.layout = imgui.save_ini_settings_to_memory()
        settings.closed_panels = [panel.title for panel in self.app.panels.values() if not panel.open]
        settings.opened_panels = [each.title for each in self.app.panels.values() if each.open and not each.starts_open]
        save_settings(settings)

    def frame(self, seconds: float) -> bool:
        """One whole frame, short of putting it on the screen. False if there is nothing to put there."""
        app, io = self.app, imgui.get_io()
        app.wants_frames = app.animating = False
        self._measure_window()
        io.delta_time = max(seconds, 1e-5)
        app.state(Viewport).seconds = min(seconds, 1 / 60 if self.asleep else LONGEST_MOTION)
        imgui.backends.opengl3_new_frame()
        imgui.new_frame()
        with blank.tidied(), guarded(app):  # inside ImGui's frame, since a console entry or a handler may call it
            self._between_frames()
        # ImGui takes events a few at a time. While it has a backlog nothing is drawn, so slow frames never queue up.
        app.document.view.visible = not self.has_backlog or not app.document.view.frames_drawn
        with guarded(app):
            app.document.frame(seconds, partial(run_systems, app))
        imgui.render()
        if self._stillness.holds(app.document.view) or self.has_backlog:
            return False
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        gl.glClearColor(*theme.BACKDROP)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        imgui.backends.opengl3_render_draw_data(imgui.get_draw_data())
        return True

    def close(self) -> None:
        pyglet.clock.unschedule(self._tick)
        self.window.remove_handlers(self._events)
        self.window.remove_handlers(on_close=self._on_close, on_file_drop=self._on_file_drop)
        self.app.close_all()
        imgui.backends.opengl3_shutdown()
        imgui.destroy_context(self._context)

    @property
    def has_backlog(self) -> bool:
        """Whether events are waiting for a frame."""
        return self._context.input_events_queue.size() > 0

    def _between_frames(self) -> None:
        app, toolbox = self.app, self.app.state(Toolbox)
        self._events.escaped = False
        if self._events.lost_focus:
            self._events.lost_focus = False
            app.later(lambda: toolbox.cancel(app))
        for work in app.take_postponed():
            try:
                toolbox.tool(app).hover(app, None)
                work()
            except (Exception, SystemExit) as error:
                report(app, error)
        plugin_panel.between_frames(app)
        app.announce()
        if self._shown is not app.document:
            self._shown, view = app.document, app.document.view
            view.shot.background, view.thumbnails.background = theme.SKY, theme.STAGE
            view.playing |= view.seconds is None
        caption = f"{file_actions.title(app, app.document)}{' *' if app.document.world.modified else ''} - Tilewright"
        if caption != self._caption:
            self._caption = caption
            self.window.set_caption(caption)

    def _escaped(self) -> bool:
        """For the console, whose long loops hold up the frames."""
        self._caption = "Running Python. Esc stops it - Tilewright"
        self.window.set_caption(self._caption)
        # Dragging the window runs the clock on Windows and macOS, and no frame may start inside this one.
        looping, self._looping = self._looping, False
        try:
            self.window.dispatch_events()
        finally:
            self._looping = looping
        return self._events.escaped

    def _measure_window(self) -> None:
        io, (width, height) = imgui.get_io(), self.window.get_framebuffer_size()
        scale = scale_of(self.window)
        io.display_size = imgui.ImVec2(max(width, 1) / scale, max(height, 1) / scale)
        io.display_framebuffer_scale = imgui.ImVec2(scale, scale)

    def _tick(self, _: float) -> None:
        started = time.perf_counter()
        seconds, self._last_frame = started - self._last_frame, started
        self._settling -= 1
        self.window.switch_to()
        drawn, self._stillness.expected = self.frame(seconds), False
        self._events.show_cursor()
        if drawn:
            self.window.flip()
        self._failures = 0
        if not self.app.running:
            pyglet.app.exit()
            return
        cost = time.perf_counter() - started
        self.asleep = not self._in_motion()
        pyglet.clock.unschedule(self._tick)
        pyglet.clock.schedule_once(self._tick, self._pause(cost) if self.asleep else max(FASTEST - cost, 0))

    def _in_motion(self) -> bool:
        held = imgui.is_any_mouse_down() or any(map(imgui.is_key_down, KEYS.values()))
        return held or self.app.animating or self._settling > 0 or self.has_backlog or self.app.has_postponed

    def _pause(self, cost: float) -> float:
        """How long to sleep when the user is doing nothing."""
        app, view = self.app, self.app.document.view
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
        self._stillness.expected = True
        lingering = time.perf_counter() - self._last_event < LINGERING
        return 0.1 if lingering or app.notices or imgui.get_io().want_text_input else 0.5

    def _wake(self) -> None:
        self._last_event, self._settling = time.perf_counter(), SETTLING_FRAMES
        self._stillness.expected = False
        if self._looping and self.asleep:
            pyglet.clock.unschedule(self._tick)
            pyglet.clock.schedule_once(self._tick, 0)

    def _on_close(self) -> bool:
        self.app.later(self.app.state(Dialogs).waiting.clear)
        self.app.later(lambda: self.app.state(Toolbox).finish(self.app))
        self.app.later(lambda: file_actions.leave(self.app))
        self._wake()
        return True

    def _on_file_drop(self, x: int, y: int, paths: list[str]) -> None:
        self.app.later(lambda: file_actions.take_drop(self.app, [Path(path) for path in paths]))
        self._wake()
