"""File > Earlier saves: going back to one, and freeing the room that they take."""

from collections.abc import Callable
from functools import partial

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.demo import demo_path
from tilewright.editor.document import Document
from tilewright.editor.replacing import take_over
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import Question, ask, buttons
from tilewright.engine import TilewrightError, open_world
from tilewright.engine.earlier_saves import keeper_of
from tilewright.engine.osrs.cache import saves
from tilewright.engine.osrs.layouts import Layout, layout_of
from tilewright.engine.world.saving.saves import Save

HEIGHT = 260
TABLE = imgui.TableFlags_.scroll_y | imgui.TableFlags_.row_bg | imgui.TableFlags_.pad_outer_x


def is_compactable(app: App) -> bool:
    return layout_of(app.document.world.path) not in (None, Layout.FLATCACHE)


def show(app: App) -> None:
    ask(app, EarlierSaves(app.document))


class EarlierSaves:
    title = "Earlier saves"
    width = 640.0

    def __init__(self, document: Document) -> None:
        self._document, self._path = document, document.world.path
        self._keeper = keeper_of(self._path)
        self._saves = self._keeper.saves_of(self._path)
        self._chosen: Save | None = None

    def draw(self, app: App) -> bool:
        if self._saves:
            self._table()
        else:
            widgets.note("No save is recorded yet. Each one that you make is listed here.")
        if modified := self._document.world.modified:
            widgets.note("Save or undo your edits before restoring.", theme.WARNING)
        elif self._saves:
            widgets.note("Choose one to go back to. The later ones stay in this list.")
        chosen = None if modified or (self._chosen and self._chosen.current) else self._chosen
        pressed = buttons(["Restore", "Close"] if chosen else ["Close"])
        if chosen and pressed == "Restore":
            app.later(partial(_reopened, app, self._document, partial(self._restore, chosen)))
        return pressed is not None

    def _table(self) -> None:
        if not imgui.begin_table("##saves", 4, TABLE, (0, HEIGHT)):
            return
        for name, width in (("Save", 44), ("When", 130), ("What", 0), ("", 60)):
            sizing = imgui.TableColumnFlags_.width_fixed if width else imgui.TableColumnFlags_.width_stretch
            imgui.table_setup_column(name, sizing, width)
        imgui.table_setup_scroll_freeze(0, 1)
        imgui.push_style_color(imgui.Col_.table_header_bg, theme.PANEL)
        imgui.push_style_color(imgui.Col_.text, theme.DIM)
        imgui.table_headers_row()
        imgui.pop_style_color(2)
        clipper = imgui.ListClipper()
        clipper.begin(len(self._saves))
        while clipper.step():
            for save in self._saves[clipper.display_start : clipper.display_end]:
                imgui.table_next_column()
                if imgui.selectable(str(save.number), save is self._chosen, imgui.SelectableFlags_.span_all_columns)[0]:
                    self._chosen = save
                imgui.set_item_tooltip(save.note)
                for text in (save.when, save.note, "Current" * save.current):
                    imgui.table_next_column()
                    imgui.text_unformatted(text)
        imgui.end_table()

    def _restore(self, save: Save) -> str:
        self._keeper.restore(self._path, save.number)
        return f"Restored save {save.number}. {self._document.world.after_saving}".strip()


def ask_to_compact(app: App) -> None:
    document = app.document
    if document.world.modified:
        raise TilewrightError("Save or undo your edits before compacting.")

    def compact() -> str:
        return f"Compacted. That freed {saves.compact(document.world.path) / 1e3:,.0f} kB."

    text = "This frees the room that earlier saves take. They can no longer be restored. Stop the game server first."
    start = partial(app.later, partial(_reopened, app, document, compact))
    ask(app, Question("Compact the cache", text, {"Compact": start}))


def _reopened(app: App, document: Document, work: Callable[[], str]) -> None:
    """Closes a world, changes its files, and opens it again in the same tab and at the same place."""
    world, tab = document.world, app.documents.index(document)
    app.close(document)
    try:
        app.notify(work())
    except TilewrightError as error:
        ask(app, Question("Not changed", str(error), {}))
    finally:
        try:
            take_over(app, open_world(world.path, world.key_path), document, tab)
        finally:
            if not app.documents:
                app.open(demo_path())
