"""Finds any action, tool or panel by a few of its letters."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor.app import Action, App
from tilewright.editor.commands import all_commands, key_text
from tilewright.editor.shell import keys, theme, widgets
from tilewright.editor.toolbox import Toolbox

NAME = "Command palette..."
ROWS = 12
HOVERED = imgui.HoveredFlags_.child_windows | imgui.HoveredFlags_.allow_when_blocked_by_active_item


class Entry(Struct):
    name: str
    group: str
    key: str
    run: Callable[[], object] | None  # None while it cannot be done


def closeness(text: str, name: str, group: str) -> int | None:
    """Lower is closer. None if the text does not find it."""
    text, name = " ".join(text.casefold().split()).rstrip("."), name.casefold().rstrip(".")
    words, whole, letters = text.split(), f"{name} {group.casefold()}", text.replace(" ", "")
    tests = (
        name == text,
        name.startswith(text),
        all(re.search(rf"\b{re.escape(word)}", name) for word in words),
        "".join(word[0] for word in name.split()).startswith(letters),
        all(word in whole for word in words),
        _in_order(letters, name),
    )
    return tests.index(True) if any(tests) else None


def _in_order(letters: str, name: str) -> bool:
    rest = iter(name)
    return all(letter in rest for letter in letters)


class Lately:
    def __init__(self) -> None:
        self.used: dict[tuple[str, str], int] = {}  # higher is later


class CommandPalette:
    title = "Commands"
    width = 520.0

    def __init__(self, app: App) -> None:
        self._text, self._place = "", 0
        used = app.state(Lately).used
        self._entries = self._found = sorted(_entries(app), key=lambda each: -used.get((each.name, each.group), 0))

    def draw(self, app: App) -> bool:
        if not imgui.is_any_item_active() and not imgui.is_any_mouse_down() and not imgui.is_mouse_released(0):
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        hint = f"{icons.ICON_FA_MAGNIFYING_GLASS}  An action, a tool or a panel"
        typed, self._text = imgui.input_text_with_hint("##Find command", hint, self._text)
        if typed:
            self._found, self._place = _search(self._entries, self._text), 0
        step = imgui.is_key_pressed(imgui.Key.down_arrow) - imgui.is_key_pressed(imgui.Key.up_arrow)
        self._place = (self._place + step) % max(len(self._found), 1)
        picked = self._list(follow=bool(step or typed))
        if self._found and any(imgui.is_key_pressed(key, False) for key in (imgui.Key.enter, imgui.Key.keypad_enter)):
            picked = self._found[self._place]
        if picked and picked.run:
            used = app.state(Lately).used
            used[picked.name, picked.group] = max(used.values(), default=0) + 1
            picked.run()
            return True
        beside = not imgui.is_window_hovered(HOVERED) and imgui.is_mouse_clicked(0)
        return beside or imgui.is_key_pressed(imgui.Key.escape, False)

    def _list(self, *, follow: bool) -> Entry | None:
        clicked = None
        imgui.begin_child("commands", (0, ROWS * widgets.row_height()))
        if not self._found:
            widgets.note("Nothing matches.")
        if follow:
            widgets.scroll_to_row(self._place)
        for place in widgets.visible_rows(len(self._found)):
            entry = self._found[place]
            detail = f"{entry.key}   ·   {entry.group}" if entry.key else entry.group
            if widgets.row(place, entry.name, detail, place == self._place, theme.TEXT if entry.run else theme.FAINT):
                clicked = entry
        imgui.end_child()
        return clicked


def _search(entries: Sequence[Entry], text: str) -> list[Entry]:
    ranks = ((closeness(text, entry.name, entry.group), entry.run is None, entry) for entry in entries)
    return [entry for *_, entry in sorted((each for each in ranks if each[0] is not None), key=lambda each: each[:2])]


def _entries(app: App) -> list[Entry]:
    entries = []
    for command in all_commands(app, app.document.world.kind):
        source, key = command.source, key_text(app, command)
        if isinstance(source, Action) and source.name != NAME:
            run = partial(keys.perform, app, source) if keys.is_available(app, source) else None
            entries.append(Entry(command.name, command.group.replace("/", " > "), key, run))
        elif source and not isinstance(source, Action):
            entries.append(Entry(command.name, "Tool", key, partial(app.state(Toolbox).choose, app, source)))
    return entries + [Entry(panel.title, "Panel", "", panel.show) for panel in app.panels_for_world()]
