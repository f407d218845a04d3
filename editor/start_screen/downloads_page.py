"""The versions that can be downloaded. No server is asked before this page is first shown."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor import file_actions
from tilewright.editor.app import App
from tilewright.editor.folders import caches_folder
from tilewright.editor.shell import theme, widgets
from tilewright.editor.start_screen.catalogue import Catalogue
from tilewright.editor.start_screen.parts import beside_button, card, large_text
from tilewright.editor.start_screen.transfers import Transfers
from tilewright.engine.osrs.downloads.obtaining import download
from tilewright.engine.osrs.downloads.versions import COLUMNS, Version

BUTTON_WIDTH = 112.0
WEIGHTS = (1.4, 1.0, 1.5, 0.8, 1.2)  # of the columns; the ID is for the command line, and is left out
TABLE = imgui.TableFlags_.scroll_y | imgui.TableFlags_.pad_outer_x | imgui.TableFlags_.no_saved_settings
ROW = imgui.SelectableFlags_.span_all_columns | imgui.SelectableFlags_.allow_double_click


class DownloadsPage:
    def __init__(self, close: Callable[[], object]) -> None:
        self._close = close
        self._catalogue = Catalogue()
        self._search = ""
        self._picked: Version | None = None

    def enter(self) -> None:
        self._catalogue.ask()

    def draw(self, app: App) -> None:
        catalogue = self._catalogue
        catalogue.follow()
        widgets.note("The game keeps its world in a folder called a cache. Public archives hold every version of it.")
        imgui.spacing()
        if not app.state(Transfers).draw_card(app) and (version := self._picked or catalogue.recommended):
            self._offer(app, version)
        if catalogue.problems:
            with card("problems"):
                with beside_button(BUTTON_WIDTH):
                    for problem in catalogue.problems.values():
                        widgets.note(f"{icons.ICON_FA_TRIANGLE_EXCLAMATION}  {problem}", theme.WARNING)
                    if not catalogue.versions:
                        widgets.note("The demos and your own worlds work without a connection.")
                if widgets.button("Try again", (BUTTON_WIDTH, 0)):
                    catalogue.ask()
        if catalogue.waiting:
            widgets.note(
                "Asking for more versions..." if catalogue.versions else "Asking the archives what they have..."
            )
        if catalogue.versions:
            imgui.spacing()
            imgui.set_next_item_width(-1)
            hint = "Search by revision, date or source, such as 227 or 2019"
            self._search = imgui.input_text_with_hint("##Search versions", hint, self._search)[1]
            self._list(app, catalogue.matching(self._search))
        elif not catalogue.waiting and not catalogue.problems:
            widgets.note("The archives list no versions of Old School RuneScape.")

    def _offer(self, app: App, version: Version) -> None:
        is_best, folder = version == self._catalogue.recommended, _folder(version)
        with card("offer"):
            with beside_button(BUTTON_WIDTH):
                large_text(version.title)
                if is_best:
                    imgui.same_line(spacing=10)
                    imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 2)
                    imgui.text_colored(theme.ACCENT_BRIGHT, f"{icons.ICON_FA_STAR}  Recommended")
                widgets.note(version.advice, theme.DIM if version.is_sound else theme.WARNING)
            label = "Open" if os.path.isdir(folder) else "Download"  # noqa: PTH112 (never raises)
            if widgets.button(label, (BUTTON_WIDTH, 0), lit=True):
                self._get(app, version)
            imgui.set_item_tooltip(widgets.printable(str(folder)))

    def _list(self, app: App, versions: list[Version]) -> None:
        if not versions:
            widgets.note("No version matches.")
            return
        imgui.push_style_color(imgui.Col_.table_header_bg, theme.PANEL)
        imgui.push_style_var(imgui.StyleVar_.cell_padding, (6, 4))
        if imgui.begin_table("versions", len(WEIGHTS), TABLE, (0, max(imgui.get_content_region_avail().y, 100))):
            for name, weight in zip(COLUMNS, WEIGHTS, strict=False):
                imgui.table_setup_column(name, imgui.TableColumnFlags_.width_stretch, weight)
            imgui.table_setup_scroll_freeze(0, 1)
            imgui.table_next_row(imgui.TableRowFlags_.headers)
            for name in COLUMNS[: len(WEIGHTS)]:
                imgui.table_next_column()
                imgui.text_colored(theme.FAINT, name)
            clipper = imgui.ListClipper()
            clipper.begin(len(versions))
            while clipper.step():
                for version in versions[clipper.display_start : clipper.display_end]:
                    self._row(app, version)
            imgui.end_table()
        imgui.pop_style_var()
        imgui.pop_style_color()

    def _row(self, app: App, version: Version) -> None:
        best = self._catalogue.recommended
        imgui.table_next_row()
        imgui.table_next_column()
        star = f"  {icons.ICON_FA_STAR}" * (version == best)
        if imgui.selectable(f"{version.title}{star}##{hash(version.url)}", version == (self._picked or best), ROW)[0]:
            app.state(Transfers).forget_finished()
            if imgui.is_mouse_double_clicked(0) and version == self._picked:
                self._get(app, version)
            self._picked = version
        for text in version.cells[1 : len(WEIGHTS)]:
            imgui.table_next_column()
            doubtful = text == version.state and not version.is_sound
            imgui.text_colored(theme.WARNING if doubtful else theme.DIM, text)

    def _get(self, app: App, version: Version) -> None:
        folder = _folder(version)
        if os.path.isdir(folder):  # noqa: PTH112
            file_actions.open_path(app, folder)
            self._close()
        else:
            app.state(Transfers).start(app, version.title, folder, partial(download, version, folder))


def _folder(version: Version) -> Path:
    source = re.sub(r"[^\w.]+", "-", version.source)
    return caches_folder() / f"{version.title} ({source} {version.id})"
