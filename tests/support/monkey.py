"""Seeded random input for the window. It stays in the one world, and out of dialogs that could name other files."""

import random
import re

from imgui_bundle import imgui
from pyglet.event import EventDispatcher
from pyglet.window import key

from support.driver import BUTTONS, MODIFIERS
from tilewright.editor import camera_moves
from tilewright.editor.shell.dialogs import Dialogs

AVOIDED = re.compile("Quit|Close|Open|New block|Start screen|Download|[Dd]emo|Restore|Earlier|Compact|Write back")
HARMLESS = {"GoToDialog", "BookmarkDialog", "NewRegionDialog", "LackingDialog", "NameDialog"}
PLAIN_KEYS = [getattr(key, name) for name in [*"WASDQERMFHTPIGLUKVCB", *(f"_{digit}" for digit in range(10))]]
PLAIN_KEYS += [key.ESCAPE, key.ENTER, key.ENTER, key.DELETE, key.PAGEUP, key.PAGEDOWN, key.BRACKETLEFT, key.TAB]
CTRL_KEYS = [getattr(key, name) for name in [*"ZZZYCCXVVDRAILGTS", "UP", "LEFT", "DOWN", "RIGHT", "PAGEUP"]]
WORDS = ("oak", "wall", "1", "3", "-5", "99999999999", "0.5", "%s##%n", "é漢", " ")


class Monkey:
    def __init__(self, editor, seed):
        self.editor, self.random, self.events = editor, random.Random(seed), 0
        self._buttons = self._modifiers = 0
        self._pixel, clipboard = (0, 0), [""]  # a window with no display has none
        editor.window.set_clipboard_text, editor.window.get_clipboard_text = clipboard.append, lambda: clipboard[-1]

    def play(self, events):
        gestures = [self._widget, self._stroke, self._key, self._chord, self._scroll, self._type, self._look_back]
        while self.events < events:
            self.random.choices(gestures, (30, 30, 20, 10, 3, 4, 3))[0]()
            for other in self.editor.app.documents[1:]:  # such as a prefab
                self.editor.app.close(other)
            self.editor.step()

    def _send(self, event, *args):
        self.events += 1
        EventDispatcher.dispatch_event(self.editor.window, event, *args)
        self.editor.step(seconds=self.random.choice((1 / 60, 1 / 60, 0.1)))
        waiting = self.editor.app.state(Dialogs).waiting
        if any(type(dialog).__name__ not in HARMLESS for dialog in waiting):
            self.editor.keys("Esc", "Esc")
            waiting.clear()

    def _move(self, x, y):
        (old_x, old_y), self._pixel = self._pixel, (int(x), self.editor.window.height - 1 - int(y))
        held = (self._buttons, self._modifiers) if self._buttons else ()
        change = self._pixel[0] - old_x, self._pixel[1] - old_y
        self._send("on_mouse_drag" if held else "on_mouse_motion", *self._pixel, *change, *held)

    def _button(self, button, down):
        self._buttons = button if down else 0
        self._send("on_mouse_press" if down else "on_mouse_release", *self._pixel, button, self._modifiers)

    def _hold(self, symbol, down):
        self._send("on_key_press" if down else "on_key_release", symbol, self._modifiers)
        flag = MODIFIERS.get(symbol, 0)
        self._modifiers = self._modifiers | flag if down else self._modifiers & ~flag

    def _tap(self, symbol):
        self._hold(symbol, True)
        self._hold(symbol, False)

    def _widget(self):
        items = [item for item in self.editor.seen.items if item.in_view and item.whole]
        items = [item for item in items if item.in_popup] or items
        avoided = {item.low for item in items if AVOIDED.search(item.name)}
        if items := [item for item in items if item.low not in avoided and item.name != self.editor.world.path.name]:
            self._move(*self.random.choice(items).point(self.random.uniform(0.1, 0.6)))
            button = BUTTONS["right" if self.random.random() < 0.05 else "left"]
            self._button(button, True)
            self._button(button, False)

    def _in_viewport(self):
        picture = self.editor.find("world")
        return [
            low + (high - low) * self.random.betavariate(3, 3)
            for low, high in zip(picture.low, picture.high, strict=True)
        ]

    def _stroke(self):
        if imgui.is_popup_open("", imgui.PopupFlags_.any_popup):
            self._tap(key.ESCAPE)
            return
        modifier = self.random.choice([*MODIFIERS, *[None] * 9])
        button = BUTTONS[self.random.choices(list(BUTTONS), (12, 1, 1))[0]]
        self._move(*self._in_viewport())
        if modifier:
            self._hold(modifier, True)
        self._button(button, True)
        for _ in range(self.random.randrange(4)):
            self._move(*self._in_viewport())
            if not modifier and self.random.random() < 0.1:
                self.random.choice((self._key, self._chord))()
        self._button(button, False)
        if modifier:
            self._hold(modifier, False)

    def _key(self):
        self._tap(self.random.choice(PLAIN_KEYS))

    def _chord(self):
        self._hold(key.LCTRL, True)
        self._tap(self.random.choice(CTRL_KEYS))
        self._hold(key.LCTRL, False)

    def _scroll(self):
        self._send("on_mouse_scroll", *self._pixel, 0, self.random.choice((-3, -1, 1, 3)))

    def _type(self):
        self._send("on_text", self.random.choice(WORDS))
        self._tap(key.ENTER)

    def _look_back(self):
        """Or it would spend most of its time looking at the sky."""
        document = self.editor.document
        if document.camera.extent is None and not document.world.store.editing:
            camera_moves.look_first(document)
