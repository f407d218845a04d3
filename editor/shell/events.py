"""Feeds pyglet's events to ImGui."""

from collections.abc import Callable, Iterable

from imgui_bundle import imgui
from pyglet.window import BaseWindow, key, mouse

from tilewright.editor.shell.keyboards import KEYS, MODIFIERS, SIGNS, key_of

Key = imgui.Key
BUTTONS = {mouse.LEFT: 0, mouse.RIGHT: 1, mouse.MIDDLE: 2}
CURSORS = {
    imgui.MouseCursor_.text_input: BaseWindow.CURSOR_TEXT,
    imgui.MouseCursor_.resize_ns: BaseWindow.CURSOR_SIZE_UP_DOWN,
    imgui.MouseCursor_.resize_ew: BaseWindow.CURSOR_SIZE_LEFT_RIGHT,
    imgui.MouseCursor_.resize_nwse: BaseWindow.CURSOR_SIZE_DOWN_RIGHT,
    imgui.MouseCursor_.resize_nesw: BaseWindow.CURSOR_SIZE_DOWN_LEFT,
    imgui.MouseCursor_.hand: BaseWindow.CURSOR_HAND,
}

SHIFTING = key.MOD_SHIFT | key.MOD_ALT | key.MOD_CTRL  # Windows reports AltGr as Ctrl+Alt
FOCUS_FRAMES = 5  # from a key that opens a text field until the field takes text


def has_backlog() -> bool:
    """Whether events are waiting for a frame."""
    return imgui.get_current_context().input_events_queue.size() > 0


class Events:
    """Its `on_` methods are pyglet's handlers. `wake` is called for every event."""

    def __init__(self, window: BaseWindow, wake: Callable[[], None]) -> None:
        self.lost_focus = False
        self.escaped = False  # since the frame began
        self._window = window
        self._wake = wake
        self._io = imgui.get_io()
        self._cursor: str | None = None
        self._buttons_down: set[int] = set()
        self._modifiers = 0
        self._last_press = -FOCUS_FRAMES
        platform = imgui.get_platform_io()
        platform.platform_get_clipboard_text_fn = lambda _: window.get_clipboard_text()
        platform.platform_set_clipboard_text_fn = lambda _, text: window.set_clipboard_text(text)

    def show_cursor(self) -> None:
        cursor = CURSORS.get(imgui.get_mouse_cursor())  # type: ignore[call-overload]
        if cursor != self._cursor:
            self._cursor = cursor
            self._window.set_mouse_cursor(self._window.get_system_mouse_cursor(cursor) if cursor else None)

    def on_mouse_motion(self, x: float, y: float, *_: object) -> None:
        scale = self._io.display_framebuffer_scale.x
        self._io.add_mouse_pos_event(x / scale, (self._window.get_framebuffer_size()[1] - 1 - y) / scale)
        self._wake()

    on_mouse_drag = on_mouse_enter = on_mouse_motion

    def on_mouse_leave(self, *_: object) -> None:
        if not self._buttons_down:
            self._io.add_mouse_pos_event(-imgui.FLT_MAX, -imgui.FLT_MAX)
            self._wake()

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._set_modifiers(modifiers)
        self._buttons_down.add(button)
        self._button(x, y, button, down=True)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._buttons_down.discard(button)
        self._button(x, y, button, down=False)

    def on_mouse_scroll(self, x: float, y: float, across: float, along: float) -> None:
        self.on_mouse_motion(x, y)
        # pyglet reverses the vertical on macOS, and the horizontal elsewhere.
        self._io.add_mouse_wheel_event(*((across, -along) if self._io.config_mac_osx_behaviors else (-across, along)))

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        self.escaped |= symbol == key.ESCAPE
        # Where frames are slow, typing would overtake the field that the key before it opens.
        if not self._io.want_text_input and imgui.get_frame_count() < self._last_press + FOCUS_FRAMES:
            self._wait_frames(FOCUS_FRAMES)
        if all(symbol not in symbols for _, *symbols in MODIFIERS.values()):
            self._last_press = imgui.get_frame_count()
        self._key(symbol, modifiers, down=True)
        return True  # or pyglet would close the window on Esc

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._key(symbol, modifiers, down=False)
        if symbol in (key.LCOMMAND, key.RCOMMAND):  # macOS sends no release while Cmd is held
            self._release(KEYS.values())
        elif key_of(symbol) is None:  # a sign may go down as one symbol and come up as another
            self._release(SIGNS.values())

    def on_text(self, text: str) -> None:
        if text.isprintable():
            self._io.add_input_characters_utf8(text)
            if text in SIGNS and self._modifiers & SHIFTING and not self._io.want_text_input:
                self._tap_alone(SIGNS[text])
            self._wake()

    def on_activate(self) -> None:
        self._io.add_focus_event(True)
        self._wake()

    def on_deactivate(self) -> None:
        self.lost_focus = True
        self._buttons_down.clear()
        self._io.add_focus_event(False)
        self._wake()

    def on_resize(self, *_: object) -> None:
        self._wake()

    on_expose = on_scale = on_resize

    def _button(self, x: float, y: float, button: int, *, down: bool) -> None:
        self.on_mouse_motion(x, y)
        if button in BUTTONS:
            self._io.add_mouse_button_event(BUTTONS[button], down)

    def _key(self, symbol: int, modifiers: int, *, down: bool) -> None:
        # X11 reports the modifiers as they were before this key changed.
        for mask, *symbols in MODIFIERS.values():
            if symbol in symbols:
                modifiers = modifiers | mask if down else modifiers & ~mask
        self._set_modifiers(modifiers)
        if (known := key_of(symbol)) is not None:
            self._io.add_key_event(known, down)
            if modifiers & key.MOD_COMMAND:  # so that it can be pressed again
                self._release([known])
        self._wake()

    def _tap_alone(self, sign: Key) -> None:
        """Where "[" is AltGr+8, or "1" is Shift+&, the modifier is no part of the shortcut."""
        held = self._modifiers
        self._release([sign])
        self._set_modifiers(0)
        self._io.add_key_event(sign, True)
        self._release([sign])
        self._set_modifiers(held)

    def _release(self, keys: Iterable[Key]) -> None:
        for each in keys:
            self._io.add_key_event(each, False)

    def _wait_frames(self, frames: int) -> None:
        """ImGui starts a new frame whenever a key changes again, so a spare key holds back what follows."""
        for _ in range(frames // 2 + 1):
            self._io.add_key_event(Key.f24, True)
            self._io.add_key_event(Key.f24, False)

    def _set_modifiers(self, modifiers: int) -> None:
        if modifiers != self._modifiers:
            # In one frame, "S down, Ctrl up" would read as a plain S.
            self._modifiers = modifiers
            self._wait_frames(1)
        for modifier, (mask, *_) in MODIFIERS.items():
            self._io.add_key_event(modifier, bool(modifiers & mask))
