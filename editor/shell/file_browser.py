"""Chooses a world to open, or a name to save under. ImGui's own file dialogs need programs that may be absent."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import buttons
from tilewright.engine import TilewrightError

TYPING = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all


class Entry(Struct):
    path: Path
    is_folder: bool
    wanted: bool


class FileBrowser:
    width = 640.0

    def __init__(
        self,
        title: str,
        verb: str,
        folder: Path,
        choose: Callable[[Path], object],
        wants: Callable[[Path], bool],
        new_name: str | None = None,
        about: str = "",
    ) -> None:
        """Lists folders and whatever `wants` accepts. If `choose` raises, the browser shows why and stays open."""
        self.title, self._about = title, about
        self._verb, self._choose, self._wants, self._name = verb, choose, wants, new_name
        self._folder, self._typed, self._problem = folder, "", ""
        self._entries: list[Entry] = []
        self._selected: Entry | None = None
        self._enter(folder)

    def draw(self, app: App) -> bool:
        if self._about:
            widgets.note(self._about)
        chosen = self._location()
        chosen = self._listing() or chosen
        if self._name is not None:
            widgets.label("Name", 64)
            if imgui.is_window_appearing():
                imgui.set_keyboard_focus_here()
            entered, self._name = imgui.input_text("##name", self._name, TYPING)
            chosen = self._target() if entered else None
        if self._problem:
            widgets.note(self._problem, theme.ERROR)
        pressed = buttons([self._verb, "Cancel"], enter=not imgui.get_io().want_text_input)
        if pressed == self._verb and self._name is None and self._selected and not self._selected.wanted:
            self._enter(self._selected.path)
        elif pressed == self._verb:
            chosen = self._target()
        if chosen is not None:
            try:
                self._choose(chosen)
                return True
            except TilewrightError as error:
                self._problem = str(error)
        return pressed == "Cancel"

    def _target(self) -> Path:
        if self._name is not None:
            return widgets.typed_path(self._name, self._typed_path(self._typed))
        return self._selected.path if self._selected else self._typed_path(self._typed)

    def _typed_path(self, text: str) -> Path:
        return widgets.typed_path(text, self._folder)

    def _location(self) -> Path | None:
        if widgets.icon_button(icons.ICON_FA_ARROW_UP, "Parent folder"):
            self._enter(self._folder.parent)
        imgui.same_line()
        if widgets.icon_button(icons.ICON_FA_HOUSE, "Home folder"):
            self._enter(Path.home())
        imgui.same_line()
        imgui.set_next_item_width(-1)
        if imgui.is_window_appearing() and self._name is None:
            imgui.set_keyboard_focus_here()
        entered, typed = imgui.input_text("##folder", self._typed, TYPING)
        if typed != self._typed:
            self._typed, self._selected = typed, None
        if entered:
            path = self._typed_path(typed)
            if self._name is None and (self._wants(path) or os.path.isfile(path)):  # noqa: PTH113 (never raises)
                return path
            self._enter(path)
        return None

    def _listing(self) -> Path | None:
        chosen, entries = None, self._entries
        imgui.push_style_color(imgui.Col_.child_bg, theme.BAR)
        height = min(320, max(imgui.get_main_viewport().work_size.y - 230 - 40 * bool(self._about), 80))
        imgui.push_style_var(imgui.StyleVar_.window_padding, (6, 4))
        # Named by the folder, so that each has its own scroll position.
        imgui.begin_child(f"entries {hash(self._folder)}", (0, height), imgui.ChildFlags_.always_use_window_padding)
        imgui.pop_style_var()
        imgui.pop_style_color()
        if not entries:
            itself = self._name is None and self._wants(self._folder)
            widgets.note(f"Press {self._verb} to choose this folder." if itself else "Nothing to list here.")
        for place in widgets.visible_rows(len(entries)):
            entry = entries[place]
            icon = icons.ICON_FA_CUBES if entry.wanted else icons.ICON_FA_FOLDER
            colour = theme.ACCENT_BRIGHT if entry.wanted else theme.TEXT
            if widgets.row(
                place,
                f"{icon}   {widgets.printable(entry.path.name or str(entry.path))}",
                "",
                entry is self._selected,
                colour,
            ):
                self._selected = entry
                if imgui.is_mouse_double_clicked(0):
                    if entry.wanted and self._name is None:
                        chosen = entry.path
                    elif entry.is_folder:
                        self._enter(entry.path)
        imgui.end_child()
        return chosen

    def _enter(self, folder: Path) -> None:
        try:
            with os.scandir(folder) as listing:
                found = [(Path(item), item.is_dir()) for item in listing if not item.name.startswith(".")]
        except OSError as error:
            self._problem = f"Cannot list {folder}: {error.strerror}."
            return
        entries = [Entry(path, is_folder, self._wants(path)) for path, is_folder in found]
        entries = [entry for entry in entries if entry.is_folder or entry.wanted]
        self._entries = sorted(entries, key=lambda entry: (not entry.is_folder, entry.path.name.casefold()))
        self._entries[:0] = [Entry(drive, True, False) for drive in _other_drives(folder.resolve())]
        self._folder, self._selected, self._problem = folder.resolve(), None, ""
        self._typed = widgets.printable(str(self._folder))


def _other_drives(folder: Path) -> list[Path]:
    """Windows has no folder above its drives, so the top of each lists the rest."""
    if sys.platform != "win32" or folder != folder.parent:
        return []
    import psutil

    return [drive for each in psutil.disk_partitions(all=True) if (drive := Path(each.mountpoint)) != folder]
