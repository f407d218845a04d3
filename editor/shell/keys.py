"""Shortcuts, written as text such as "Ctrl+Shift+S"."""

import sys
from functools import cache, partial

from imgui_bundle import imgui

from tilewright.editor.app import Action, App
from tilewright.editor.shell.events import KEYS
from tilewright.editor.shell.guard import guarded
from tilewright.editor.toolbox import Toolbox

# ImGui itself swaps Ctrl and Cmd on macOS.
MODIFIERS = {"ctrl": imgui.Key.mod_ctrl, "shift": imgui.Key.mod_shift, "alt": imgui.Key.mod_alt}
NAMES = {key.name.replace("_arrow", "").replace("_", ""): key for key in KEYS.values()}
NAMES |= {"[": imgui.Key.left_bracket, "]": imgui.Key.right_bracket, "esc": imgui.Key.escape}
WHILE_TYPING = ("Ctrl+S", "Ctrl+Shift+S", "Ctrl+O", "Ctrl+N", "Ctrl+W", "Ctrl+Q", "Ctrl+G", "Ctrl+F", "F1")


@cache
def chord(text: str) -> int | None:
    """None if it names no key."""
    *modifiers, name = text.lower().replace(" ", "").split("+")
    if name not in NAMES or not set(modifiers) <= MODIFIERS.keys():
        return None
    return int(NAMES[name]) | sum(int(MODIFIERS[modifier]) for modifier in set(modifiers))


def shown(text: str) -> str:
    text = text.replace("PageUp", "Page Up").replace("PageDown", "Page Down").replace("Escape", "Esc")
    return text.replace("Ctrl", "Cmd").replace("Alt", "Option") if sys.platform == "darwin" else text


def perform(app: App, action: Action) -> None:
    with guarded(app):
        if not action.during_gesture:
            app.state(Toolbox).finish(app)
            app.document.world.drop_preview()  # an action must never see what is not really there
        action.run(app)


def run_shortcuts(app: App) -> None:
    """Later registrations win, so a plugin can take a key over."""
    toolbox, typing = app.state(Toolbox), imgui.get_io().want_text_input
    for action in reversed(app.actions_for_world()):
        if any(_pressed(keys) for keys in action.keys if not typing or keys in WHILE_TYPING) and action.enabled(app):
            if typing:  # the field gets this frame to hand in what was typed
                imgui.internal.clear_active_id()
                app.later(partial(action.run, app))
            else:
                perform(app, action)
            return
    for tool in reversed(toolbox.tools(app)):
        if tool.key and not typing and _pressed(tool.key):
            toolbox.choose(app, tool)
            return


def _pressed(text: str) -> bool:
    keys = chord(text)
    if keys is None:
        return False
    # Esc must cancel a drag whichever modifiers that drag is using.
    return (
        imgui.is_key_pressed(imgui.Key.escape, False) if keys == imgui.Key.escape else imgui.is_key_chord_pressed(keys)
    )
