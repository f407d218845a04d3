"""The application in a pyglet window: what a frame of it is made of."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from imgui_bundle import imgui
from pyglet import gl
from pyglet.window import BaseWindow

from tilewright.editor import builtin, file_actions
from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.panels import plugins as plugin_panel
from tilewright.editor.plugins.manager import Plugins
from tilewright.editor.scripting.session import Session
from tilewright.editor.settings import Settings, save_settings
from tilewright.editor.shell import blank, code, theme
from tilewright.editor.shell.dialogs import Dialogs
from tilewright.editor.shell.events import Events, has_backlog
from tilewright.editor.shell.guard import guarded, report
from tilewright.editor.shell.layout import remember_panels, restore_panels
from tilewright.editor.shell.pacing import LONGEST_MOTION, Pacer
from tilewright.editor.shell.resting import Rest
from tilewright.editor.shell.running import run_systems
from tilewright.editor.shell.sizing import scale_of
from tilewright.editor.shell.viewport import Viewport
from tilewright.editor.toolbox import Toolbox
from tilewright.engine.world.world import World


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
        self.pacer = Pacer(window, self.app, self.frame)
        self._events = Events(window, self.pacer.wake)
        self.app.state(Session).stop_wanted = self._escaped
        self._shown: Document | None = None
        self._caption = ""
        self._measure_window()
        window.push_handlers(self._events)
        window.push_handlers(on_close=self._on_close, on_file_drop=self._on_file_drop)

    def start(self, world: World, at: Sequence[int] | None, radius: int | None, plugins: Sequence[str]) -> None:
        app = self.app
        builtin.register(app)
        imgui.backends.opengl3_new_frame()
        with blank.blank_frame():
            app.state(Plugins).start(app, plugins)
            restore_panels(app, app.panels.values())
            app.adopt(world, at, radius)

    def run(self) -> None:
        self.pacer.run()
        self.remember()

    def remember(self) -> None:
        """Saves the window's size and layout for the next run."""
        settings, size = self.app.state(Settings), imgui.get_io().display_size
        settings.window = round(size.x), round(size.y)
        remember_panels(self.app)
        save_settings(settings)

    def frame(self, seconds: float) -> bool:
        """One whole frame, short of putting it on the screen. False if there is nothing to put there."""
        app, io = self.app, imgui.get_io()
        app.wants_frames = app.animating = False
        self._measure_window()
        io.delta_time = max(seconds, 1e-5)
        app.state(Viewport).seconds = min(seconds, 1 / 60 if self.pacer.asleep else LONGEST_MOTION)
        imgui.backends.opengl3_new_frame()
        imgui.new_frame()
        with blank.tidied(), guarded(app):  # inside ImGui's frame, since a console entry or a handler may call it
            self._between_frames()
        app.state(Rest).decide(app)
        # ImGui takes events a few at a time. While it has a backlog nothing is drawn, so slow frames never queue up.
        app.document.view.visible = not has_backlog() or not app.document.view.frames_drawn
        with guarded(app):
            app.document.frame(seconds, partial(run_systems, app))
        imgui.render()
        self._events.show_cursor()
        if self.pacer.stillness.holds(app.document.view) or has_backlog():
            return False
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        gl.glClearColor(*theme.BACKDROP)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        imgui.backends.opengl3_render_draw_data(imgui.get_draw_data())
        return True

    def close(self) -> None:
        self.pacer.stop()
        self.window.remove_handlers(self._events)
        self.window.remove_handlers(on_close=self._on_close, on_file_drop=self._on_file_drop)
        self.app.close_all()
        imgui.backends.opengl3_shutdown()
        imgui.destroy_context(self._context)

    def _between_frames(self) -> None:
        app, toolbox = self.app, self.app.state(Toolbox)
        self._events.escaped = False
        if self._events.lost_focus:
            self._events.lost_focus = False
            app.later(lambda: toolbox.cancel(app))
        for work in app.take_postponed():
            app.state(Rest).wake()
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
        with self.pacer.held():
            self.window.dispatch_events()
        return self._events.escaped

    def _measure_window(self) -> None:
        io, (width, height) = imgui.get_io(), self.window.get_framebuffer_size()
        scale = scale_of(self.window)
        io.display_size = imgui.ImVec2(max(width, 1) / scale, max(height, 1) / scale)
        io.display_framebuffer_scale = imgui.ImVec2(scale, scale)

    def _on_close(self) -> bool:
        self.app.later(self.app.state(Dialogs).waiting.clear)
        self.app.later(lambda: self.app.state(Toolbox).finish(self.app))
        self.app.later(lambda: file_actions.leave(self.app))
        self.pacer.wake()
        return True

    def _on_file_drop(self, x: int, y: int, paths: list[str]) -> None:
        self.app.later(lambda: file_actions.take_drop(self.app, [Path(path) for path in paths]))
        self.pacer.wake()
