"""Which of ImGui's keys each of pyglet's is, whatever the keyboard's layout."""

import sys
from string import ascii_uppercase

from imgui_bundle import imgui
from pyglet.window import key

Key = imgui.Key
MODIFIERS = {
    Key.mod_ctrl: (key.MOD_CTRL, key.LCTRL, key.RCTRL),
    Key.mod_shift: (key.MOD_SHIFT, key.LSHIFT, key.RSHIFT),
    Key.mod_alt: (key.MOD_ALT | key.MOD_OPTION, key.LALT, key.RALT, key.LOPTION, key.ROPTION),
    Key.mod_super: (key.MOD_COMMAND, key.LCOMMAND, key.RCOMMAND),
}
KEYS = {
    **{getattr(key, letter): getattr(Key, letter.lower()) for letter in ascii_uppercase},
    **{getattr(key, f"_{digit}"): getattr(Key, f"_{digit}") for digit in range(10)},
    **{getattr(key, f"F{number}"): getattr(Key, f"f{number}") for number in range(1, 13)},
    **{getattr(key, way.upper()): getattr(Key, f"{way}_arrow") for way in ("left", "right", "up", "down")},
    **{
        getattr(key, name.upper()): getattr(Key, name)
        for name in ("tab", "home", "end", "insert", "delete", "backspace", "space", "enter", "escape")
    },
    **{getattr(key, name.upper()): getattr(Key, name) for name in ("comma", "minus", "period", "slash", "equal")},
    key.PAGEUP: Key.page_up,
    key.PAGEDOWN: Key.page_down,
    key.NUM_ENTER: Key.keypad_enter,
    key.BRACKETLEFT: Key.left_bracket,
    key.BRACKETRIGHT: Key.right_bracket,
}
# Many layouts need Shift or AltGr for these, which then change the symbol that the key reports.
SIGNS = {chr(symbol): each for symbol, each in KEYS.items() if symbol < 128 and chr(symbol) in "0123456789,-./=[]"}
# pyglet has no name for a key such as a Cyrillic letter. It counts as the key in its place on a US keyboard.
PLACES = {
    "linux": {23: key.TAB}  # with Shift
    | {
        code: ord(sign)
        for first, row in ((24, "qwertyuiop[]"), (38, "asdfghjkl"), (52, "zxcvbnm"))
        for code, sign in enumerate(row, first)
    },
    "win32": {0xDB: key.BRACKETLEFT, 0xDD: key.BRACKETRIGHT},
}


def key_of(symbol: int | None) -> Key | None:
    """macOS gives None for a key that has no name."""
    return KEYS.get(PLACES.get(sys.platform, {}).get(symbol >> 32, symbol)) if symbol else None
