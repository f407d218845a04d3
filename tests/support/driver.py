"""Drives the real shell in a hidden window with pyglet's own events.

    from support.driver import drive  # a fixture; import it in the folder's conftest.py

    def test_something(drive, world):
        editor = drive(world)                       # a world or a path; also at=, radius=, size=, plugins=
        editor.keys("2")
        editor.drag(editor.tile(3230, 3230), editor.tile(3236, 3230))
        editor.menu("Edit", "Undo")
        editor.fill("Height", "480")
        assert editor.shows("Tile 3230")

Points are in ImGui's units, from the top left. Wherever a point is taken, so is the name of a widget. Every action
runs frames until the editor has reacted. An error that the editor survives fails the test, unless `expect_errors`.
"""

import sys
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from imgui_bundle import imgui
from PIL import Image
from pyglet import gl
from pyglet.event import EventDispatcher
from pyglet.window import key, mouse

from support.strict_gl import strict_gl
from support.window_items import Items
from tilewright.editor.settings import load_settings
from tilewright.editor.shell import guard
from tilewright.editor.shell.dialogs import Dialogs
from tilewright.editor.shell.events import has_backlog
from tilewright.editor.shell.resting import Rest
from tilewright.editor.shell.shell import Shell
from tilewright.editor.shell.viewport import Viewport
from tilewright.editor.toolbox import Toolbox
from tilewright.engine import open_world
from tilewright.engine.gpu.context import open_window

FRAME = 1 / 60
MOST_FRAMES = 2000
BUTTONS = {"left": mouse.LEFT, "right": mouse.RIGHT, "middle": mouse.MIDDLE}
MODIFIERS = {key.LCTRL: key.MOD_CTRL, key.LSHIFT: key.MOD_SHIFT, key.LALT: key.MOD_ALT}
SYMBOLS = {"CTRL": "LCTRL", "SHIFT": "LSHIFT", "ALT": "LALT", "ESC": "ESCAPE", "[": "BRACKETLEFT", "]": "BRACKETRIGHT"}


class Driver:
    def __init__(self, world, at=None, radius=0, size=(1000, 600), plugins=(), expect_errors=False):
        self.expect_errors, self.errors = expect_errors, []
        self.pixel, self._buttons, self._modifiers = (0, 0), 0, 0
        self._patch = pytest.MonkeyPatch()
        # With no display the default is 16 bits a pixel, which would tint every screenshot.
        self._patch.setattr(sys.modules["pyglet.gl"], "Config", partial(gl.Config, red_size=8))
        self.window = open_window(*size)
        self._strictness = ExitStack()
        self._strictness.enter_context(strict_gl())
        self.shell = Shell(self.window, load_settings()[0])
        self.app = self.shell.app
        self.app.workers, self.shell.pacer.asleep = 0, False
        self.app.state(Rest).allowed = False  # widgets are found as they are drawn
        self.seen = Items(self._patch)
        self._patch.setattr(guard, "traceback", mock.Mock(print_exception=self.errors.append))
        # Painting the panels is most of a frame on a software renderer, so it is left to screenshots.
        self._paint = imgui.backends.opengl3_render_draw_data
        self._patch.setattr(imgui.backends, "opengl3_render_draw_data", lambda _: None)
        imgui.get_io().config_mac_osx_behaviors = False
        try:
            self.shell.start(open_world(world) if isinstance(world, Path) else world, at, radius, plugins)
            self.step()
            self.document.view.playing = False
            self.settle()
        except BaseException:
            self.close()
            raise

    def close(self):
        if self.window.context:
            self._patch.undo()
            self.window.switch_to()
            # The fixture that opened a world may have closed it already.
            self.app.documents = [document for document in self.app.documents if not document.world.closed]
            try:
                with self._strictness:
                    self.shell.close()
            finally:
                self.window.close()

    @property
    def document(self):
        return self.app.document

    @property
    def world(self):
        return self.app.world

    @property
    def tool(self):
        return self.app.state(Toolbox).tool(self.app)

    @property
    def dialog(self):
        """The title of the dialog that is showing, or None."""
        return next((dialog.title for dialog in self.app.state(Dialogs).waiting), None)

    @property
    def history(self):
        """The names of the edits that are in effect."""
        return [edit.name for edit in self.world.history.edits[: self.world.history.position]]

    def step(self, frames=1, seconds=FRAME):
        for _ in range(frames):
            self.seen.clear()
            self.shell.frame(seconds)
            if self.errors and not self.expect_errors:
                raise self.errors.pop()

    def settle(self):
        """Runs frames until the events are taken and the picture has caught up with the world."""
        quiet = 0
        for _ in range(MOST_FRAMES):
            self.step()
            building = self.document.view.busy and not self.world.store.editing
            quiet = 0 if building or has_backlog() or self.app.has_postponed else quiet + 1
            if quiet == 3:
                return
        raise AssertionError("The editor did not come to rest.")

    def send(self, event, *args):
        """Any pyglet event, such as "on_close" or "on_deactivate"."""
        EventDispatcher.dispatch_event(self.window, event, *args)
        self.settle()

    def drop(self, *paths):
        self.send("on_file_drop", *self.pixel, [str(path) for path in paths])

    def project(self, point):
        """Where a point of view space is on the screen."""
        viewport = self.app.state(Viewport)
        places, depths = self.document.camera.project(np.array([point], float), viewport.size)
        assert depths[0] > 0 and (places[0] >= 0).all() and (places[0] < viewport.size).all(), "It is out of view."
        return tuple((places[0] + viewport.corner).tolist())

    def tile(self, x, y, above=0.0):
        """The middle of an OSRS tile on the plane being edited, or a point some tiles above it."""
        ground = self.document.view.scene.height_field.map
        point = ground.drape(self.document.plane, np.array([x + 0.5]), np.array([y + 0.5]))[0]
        return self.project(np.add(point, (0, above, 0)))

    def find(self, name, within=""):
        """A widget, in a window whose name has `within` in it. Of several, one in a popup, or else the last."""
        found = [item for item in self.seen.items if item.name == name and within in item.window]
        assert found, f"No {name!r} among {[item.name for item in self.seen.items]}"
        return max(reversed(found), key=lambda item: item.in_popup)

    def shows(self, text):
        """Whether any text or widget on the screen has these words in it."""
        return any(text in each for each in [*self.seen.texts, *(item.name for item in self.seen.items)])

    def screenshot(self, path=None):
        self.step()
        self._paint(imgui.get_draw_data())
        width, height = self.window.get_framebuffer_size()
        pixels = np.empty((height, width, 4), np.uint8)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)
        gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        if path:
            Image.fromarray(pixels[::-1, :, :3]).save(path)
        return pixels[::-1, :, :3]

    def move(self, to):
        x, y = self.find(to).point() if isinstance(to, str) else to
        scale, (old_x, old_y) = imgui.get_io().display_framebuffer_scale.x, self.pixel
        self.pixel = x, y = int(x * scale), self.window.get_framebuffer_size()[1] - 1 - int(y * scale)
        held = (self._buttons, self._modifiers) if self._buttons else ()
        self.send("on_mouse_drag" if held else "on_mouse_motion", x, y, x - old_x, y - old_y, *held)

    def press(self, at=None, button="left"):
        if at is not None:
            self.move(at)
        self._buttons |= BUTTONS[button]
        self.send("on_mouse_press", *self.pixel, BUTTONS[button], self._modifiers)

    def release(self, button="left"):
        self._buttons &= ~BUTTONS[button]
        self.send("on_mouse_release", *self.pixel, BUTTONS[button], self._modifiers)

    def click(self, at=None, button="left", times=1):
        self.step(seconds=0.5)  # so that it does not pair up with the click before
        for _ in range(times):
            self.press(at, button)
            self.release(button)
            at = None

    def drag(self, start, *through, button="left"):
        self.step(seconds=0.5)
        self.press(start, button)
        for point in through:
            self.move(point)
        self.release(button)

    def scroll(self, notches, at=None):
        if at is not None:
            self.move(at)
        self.send("on_mouse_scroll", *self.pixel, 0, notches)

    @contextmanager
    def holding(self, chord):
        """Holds keys down, as in `with editor.holding("Ctrl"):`."""
        names = [SYMBOLS.get(name, name) for name in chord.upper().split("+")]
        symbols = [getattr(key, f"_{name}" if name.isdigit() else name) for name in names]
        for symbol in symbols:
            EventDispatcher.dispatch_event(self.window, "on_key_press", symbol, self._modifiers)
            self._modifiers |= MODIFIERS.get(symbol, 0)
        self.settle()
        yield
        for symbol in reversed(symbols):
            EventDispatcher.dispatch_event(self.window, "on_key_release", symbol, self._modifiers)
            self._modifiers &= ~MODIFIERS.get(symbol, 0)
        self.settle()

    def keys(self, *chords):
        """Taps each of "Ctrl+Z", "Enter", "2" and the like. For text in a field, use `type`."""
        for chord in chords:
            with self.holding(chord):
                pass

    def type(self, text):
        self.send("on_text", text)

    def fill(self, name, text, enter=True):
        """Replaces the text of a field."""
        self.click(self.find(name).point(0.1))
        self.keys("Ctrl+A")
        self.type(str(text))
        if enter:
            self.keys("Enter")

    def menu(self, *names):
        """Clicks each in turn: a menu and its item, or a drop-down and its choice."""
        for name in names:
            self.click(name)


@pytest.fixture
def drive(tmp_path, monkeypatch):
    """Starts an editor, after closing the one before. The user's folder is `tmp_path / "home"`."""
    monkeypatch.setenv("TILEWRIGHT_HOME", str(tmp_path / "home"))
    drivers = []

    def start(world, **options):
        if drivers:
            drivers.pop().close()
        drivers.append(Driver(world, **options))
        return drivers[-1]

    yield start
    if drivers:
        drivers.pop().close()
