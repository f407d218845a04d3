"""A searchable list of one of a cache's catalogues, which a worker reads when it is first wanted."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.document import Document
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import theme, widgets
from tilewright.engine.arrays import Array
from tilewright.engine.osrs.catalogue import Catalogue, CatalogueJob


class Picker:
    def __init__(self, noun: str, listing: Callable[..., Catalogue]) -> None:
        self._noun, self._listing = noun, listing
        self._future: Future[Any] | None = None
        self._listed: object = ()  # the edited objects that it holds
        self._text = self._answered = ""
        self._question: object = None
        self._found = np.empty(0, int)
        self._followed: int | None = None  # the entry that the list last scrolled to

    def catalogue(self, document: Document) -> Any:
        """None until it has been read."""
        additions = osrs_world(document).assets.additions
        if self._future is None or (self._future.done() and additions.objects != self._listed):
            folder = osrs_world(document).files.cache.folder
            self._future = document.view.workers.submit(CatalogueJob(folder, self._listing, additions))
            self._listed, self._question = additions.objects, None
        return self._future.result() if self._future.done() and not self._future.exception() else None

    def draw(
        self, catalogue: Catalogue | None, chosen: int | None, *, focus: bool, first: Array | None = None
    ) -> int | None:
        """The id that the user has just picked. Entries marked in `first` lead, and the others are dimmed."""
        if focus:
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
        hint = f"{icons.ICON_FA_MAGNIFYING_GLASS}  Name or id"
        entered, self._text = imgui.input_text_with_hint(f"##Find {self._noun}", hint, self._text, flags)
        keys = imgui.is_key_pressed(imgui.Key.down_arrow) - imgui.is_key_pressed(imgui.Key.up_arrow)
        step = keys * imgui.is_item_active()
        if catalogue is None:
            failure = self._future.exception() if self._future and self._future.done() else None
            widgets.note(str(failure or f"Reading the {self._noun}s..."), theme.ERROR if failure else theme.DIM)
            return None
        typed, self._answered = self._text != self._answered and self._text.strip(), self._text
        self._search(catalogue, first)
        ids, picked = catalogue.ids[self._found], None
        if len(ids) and (step or (entered and chosen not in ids) or typed):
            place = np.flatnonzero(ids == chosen).max(initial=-1) + step if step else 0
            picked = chosen = int(ids[np.clip(place, 0, len(ids) - 1)])
        clicked = self._list(catalogue, ids, chosen, first)
        if entered or clicked is not None:
            imgui.close_current_popup()
        return picked if clicked is None else clicked

    def _search(self, catalogue: Catalogue, first: Array | None) -> None:
        question = self._text, None if first is None else first.tobytes()
        if self._question != question:
            self._question, self._found, self._followed = question, catalogue.search(self._text), None
            if first is not None and not self._text.strip().lstrip("#").isdecimal():
                self._found = self._found[np.argsort(~first[self._found], kind="stable")]

    def _list(self, catalogue: Catalogue, ids: Array, chosen: int | None, first: Array | None) -> int | None:
        imgui.begin_child(self._noun)
        clicked = None
        if not len(ids):
            widgets.note("Nothing matches." if len(catalogue.ids) else f"This cache has no {self._noun}s.")
        if self._followed != chosen:
            self._followed = chosen
            widgets.scroll_to_row(int(np.flatnonzero(ids == chosen).max(initial=0)))
        for place in widgets.visible_rows(len(ids)):
            entry, id_ = self._found[place], int(ids[place])
            name = catalogue.names[catalogue.name_numbers[entry]]
            bright = name if first is None else first[entry]
            title = name or f"{self._noun[0].upper()}{self._noun[1:]} {id_}"
            if widgets.row(id_, title, str(id_), id_ == chosen, theme.TEXT if bright else theme.FAINT):
                clicked = self._followed = id_
        imgui.end_child()
        return clicked
