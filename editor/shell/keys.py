"""Shortcuts, written as text such as "Ctrl+Shift+S"."""

import re
from functools import cache, partial

from imgui_bundle import imgui

from tilewright.editor.app import Action, App
from tilewright.editor.commands import CAMERA_KEYS, NEXT_TAB, keys_of
from tilewright.editor.settings import Settings
from tilewright.editor.shell.guard import guarded
from tilewright.editor.shell.keyboards import KEYS
from tilewright.editor.toolbox import Toolbox

# ImGui itself swaps Ctrl and Cmd on macOS.
MODIFIERS = {"ctrl": imgui.Key.mod_ctrl, "alt": imgui.Key.mod_alt, "shift": imgui.Key.mod_shift}
WRITTEN = {key: key.name.replace("_arrow", "").title().replace("_", "") for key in KEYS.values()}
NAMES = {name.lower(): key for key, name in WRITTEN.items()}
WRITTEN |= {imgui.Key.left_bracket: "[", imgui.Key.right_bracket: "]"}
NAMES |= {"[": imgui.Key.left_bracket, "]": imgui.Key.right_bracket, "esc": imgui.Key.escape}
# Actions that come with one of these also work while the user types, on any key that a field has no use for.
WHILE_TYPING = {"Ctrl+S", "Ctrl+Shift+S", "Ctrl+O", "Ctrl+N", "Ctrl+W", "Ctrl+Q", "Ctrl+G", "Ctrl+F", "Ctrl+P", "F1"}
NOT_FOR_FIELDS = re.compile(r"(.*\+)?F\d+|Ctrl\+(.*\+)?[^ACVXYZ]")


@cache
def chord(text: str) -> int | None:
    """None if it names no key."""
    *modifiers, name = text.lower().replace(" ", "").split("+")
    if name not in NAMES or not set(modifiers) <= MODIFIERS.keys():
        return None
    return int(NAMES[name]) | sum(int(MODIFIERS[modifier]) for modifier in set(modifiers))


def just_pressed() -> str | None:
    """The key that went down in this frame, with its modifiers."""
    held = [name.title() for name, modifier in MODIFIERS.items() if imgui.get_io().key_mods & modifier]
    return next(("+".join([*held, name]) for key, name in WRITTEN.items() if imgui.is_key_pressed(key, False)), None)


def camera_keys_down(app: App) -> set[str]:
    """The names of the camera's commands that are being held."""
    own = app.state(Settings).keys
    keys = ((name, NAMES.get(text.lower())) for name, usual in CAMERA_KEYS.items() for text in own.get(name, (usual,)))
    return {name for name, key in keys if key and imgui.is_key_down(key)}


def perform(app: App, action: Action) -> None:
    with guarded(app):
        if not action.during_gesture:
            app.state(Toolbox).finish(app)
            app.document.world.drop_preview()  # an action must never see what is not really there
        action.run(app)


def run_shortcuts(app: App) -> None:
    """Actions of the tool in hand come first. Then later registrations win, so a plugin can take a key over."""
    had_events = imgui.get_current_context().input_events_trail.size()
    if not had_events or not any(imgui.is_key_pressed(key, False) for key in WRITTEN):
        return
    toolbox, typing = app.state(Toolbox), imgui.get_io().want_text_input
    for action in reversed(sorted(app.actions_for_world(), key=lambda action: action.tool is not None)):  # noqa: C413
        keys = keys_of(app, action)
        if typing:
            keys = tuple(filter(NOT_FOR_FIELDS.fullmatch, keys)) if WHILE_TYPING.intersection(action.keys) else ()
        if any(map(_pressed, keys)) and is_available(app, action):
            if typing:  # the field gets this frame to hand in what was typed
                imgui.internal.clear_active_id()
                app.later(partial(perform, app, action))
            else:
                perform(app, action)
            return
    for tool in reversed(toolbox.tools(app)):
        if not typing and any(map(_pressed, keys_of(app, tool))):
            toolbox.choose(app, tool)
            return


def is_available(app: App, action: Action) -> bool:
    return action.tool in (None, app.state(Toolbox).tool(app)) and action.enabled(app)


def _pressed(text: str) -> bool:
    keys = chord(text)
    if keys is None:
        return False
    if text == NEXT_TAB and imgui.get_io().config_mac_osx_behaviors:
        keys = imgui.Key.tab | imgui.Key.mod_super
    # Esc must cancel a drag whichever modifiers that drag is using.
    return (
        imgui.is_key_pressed(imgui.Key.escape, False) if keys == imgui.Key.escape else imgui.is_key_chord_pressed(keys)
    )
