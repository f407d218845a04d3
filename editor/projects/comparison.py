"""How the open world differs from another, kept up to date as it is edited."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack
from math import dist

import numpy as np

from tilewright.editor.document import Document
from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.merging.carrying import carry
from tilewright.engine.world.merging.difference import ChunkDifference, compare
from tilewright.engine.world.merging.ledger import Ledger, Outcome, Row
from tilewright.engine.world.merging.objects import held
from tilewright.engine.world.merging.report import (
    ADDED,
    BATCH,
    CHANGED,
    REMOVED,
    WAYS,
    Sorted,
    Summary,
    compared_tables,
    sort_out,
    way_of,
)
from tilewright.systems.planning import focus_of

MOST_DETAILED = 128  # chunks whose every difference is kept. Others are compared again when they are shown
MOST_TURNED_BACK = 25  # regions; the nearest
OPPOSITE = {ADDED: REMOVED, REMOVED: ADDED, CHANGED: CHANGED}


class Comparison:
    """The other world is "before". Differences are taken towards it, so that they are in the open world's numbers."""

    def __init__(self, document: Document, title: str, source: Callable[[], AbstractContextManager[Ledger]]) -> None:
        self.title = title
        self.places: dict[Index, Summary] = {}
        self.entries: list[tuple[str, str, str]] = []  # way, table and key
        self.unread: list[str] = []
        self.shows_before = False
        self.version = 0
        self._document, self._ledger, self._source, self._held = document, document.world.ledger, source, ExitStack()
        self._other = self._held.enter_context(source())
        self._tables = compared_tables(self._ledger)
        self._writes: dict[Index, int] = {}
        self._values: dict[str, object] = {}
        self._steps: tuple[object, ...] = ()
        self._preview: object = None
        self._marks: dict[Index, Array] = {}
        self._details: dict[Index, Sorted] = {}

    def close(self) -> None:
        self.show(before=False)
        self._held.close()

    def compare_all(self, progress: Callable[[float, str], object] = lambda *_: None) -> None:
        shape = self._ledger.store.shape
        keys = sorted({*self._ledger.chunk_keys(shape), *self._other.chunk_keys(shape)})
        self.places, self.unread, self._values = {}, self._ledger.beyond(self._other), {}
        for start in range(0, len(keys), BATCH):
            progress(start / len(keys), "Comparing")
            self._compare(keys[start : start + BATCH])
        self._caught_up()

    def after_saving(self) -> None:
        """What it is compared with may be the very files that were written."""
        self._held.close()
        self._other = self._held.enter_context(self._source())
        self.compare_all()

    def follow(self) -> None:
        """Each frame. An edit or a tool's preview ends the look back; whatever else took it away does not."""
        world = self._document.world
        if world.store.editing:
            self.shows_before &= self._is_previewing()
        elif self._steps != self._history():
            self.shows_before = False
            self._compare([key for key, writes in world.store.touched.items() if writes != self._writes.get(key)])
            self._caught_up()
        elif self.shows_before:
            self.show(before=True)

    def show(self, *, before: bool) -> None:
        world, self.shows_before = self._document.world, False
        if self._is_previewing():
            world.drop_preview()
        if before and (world.previewing or not world.store.editing):
            world.drop_preview()
            backwards = compare(self._ledger, self._other, self._nearest(), self._tables)
            self._details |= {key: _reversed(sort_out(self._ledger, backwards, key)) for key in backwards.chunks}
            world.preview(lambda: carry(backwards, self._ledger, Outcome(edits_win=True)))
            self._preview, self.shows_before, world.preview_lasts = world.store.require_transaction(), True, True
        self._marks = {}
        self.version += 1

    def marks(self, keys: Iterable[Index]) -> Array:
        """(n, 2): the pick id of each thing that differs in these chunks, and the place of its way in WAYS."""
        found = [np.empty((0, 2), np.uint32)]
        for key in keys:
            if key not in self._marks:
                self._marks[key] = self._marks_of(self._detail(key))
            found.append(self._marks[key])
        return np.concatenate(found)

    def unseen(self, keys: Iterable[Index]) -> Array:
        """The cells of what only the other side of the switch has."""
        way, ledger, found = ADDED if self.shows_before else REMOVED, self._ledger, [np.empty((0, 3), int)]
        for place in (self._detail(key) for key in keys if self.places[key].way == CHANGED):
            found += [place.cells[way], np.array(list(map(ledger.cell_of, place.rows[way])), int).reshape(-1, 3)]
        return np.concatenate(found)

    def _detail(self, key: Index) -> Sorted:
        if key not in self._details:
            backwards = compare(self._ledger, self._other, [key], ())
            backwards.chunks.setdefault(key, ChunkDifference())
            self._details[key] = _reversed(sort_out(self._ledger, backwards, key))
        return self._details[key]

    def _marks_of(self, place: Sorted) -> Array:
        world, found = self._document.world, []
        for way in (REMOVED if self.shows_before else ADDED, CHANGED):
            rows = place.replaced if way == CHANGED and self.shows_before else place.rows[way]
            picks = np.concatenate([world.scenery.picks_of(place.cells[way]), self._handles(rows)]).astype(np.uint32)
            found.append(np.stack([picks, np.full_like(picks, WAYS.index(way))], 1))
        return np.concatenate(found)

    def _handles(self, rows: list[Row]) -> Array:
        """A tile that only the other world has may get another number here, so the id need not match."""
        there = held(self._ledger, rows)
        alike = {row[1:]: handles for row, handles in there.items()}
        return np.array([handle for row in rows for handle in there.get(row) or alike.get(row[1:], [])], np.int64)

    def _compare(self, keys: list[Index]) -> None:
        backwards = compare(self._ledger, self._other, keys, ())
        self.unread = list(dict.fromkeys([*self.unread, *backwards.unread]))
        for key in keys:
            for known in (self.places, self._marks, self._details):
                known.pop(key, None)
            if key in backwards.chunks:
                details = _reversed(sort_out(self._ledger, backwards, key))
                self.places[key] = details.summary(self._ledger, key)
                if len(self._details) < MOST_DETAILED:
                    self._details[key] = details

    def _caught_up(self) -> None:
        store = self._ledger.store
        if any(value is not self._values.get(name) for name, value in store.values.items()):
            tables = compare(self._ledger, self._other, (), self._tables).entries.items()
            self.entries = [
                (OPPOSITE[way_of(entry)], name, key) for name, all_ in tables for key, entry in all_.items()
            ]
            self._marks = {}  # a map's size is part of its pick ids
        self._writes, self._values, self._steps = dict(store.touched), dict(store.values), self._history()
        self.version += 1

    def _history(self) -> tuple[object, ...]:
        history = self._document.world.history
        return history.last, history.amendment

    def _is_previewing(self) -> bool:
        world = self._document.world
        return world.previewing and world.store.require_transaction() is self._preview

    def _nearest(self) -> list[Index]:
        if not self._document.world.scenery.ground:
            return list(self.places)
        focus, shape = focus_of(self._document.camera), self._ledger.store.shape
        nearest = sorted(self.places, key=lambda key: dist(np.mean(Box.of_chunk(key, shape), 0)[1:], focus))
        return nearest[:MOST_TURNED_BACK]


def _reversed(place: Sorted) -> Sorted:
    cells = {way: place.cells[OPPOSITE[way]] for way in WAYS}
    rows = {ADDED: place.rows[REMOVED], REMOVED: place.rows[ADDED], CHANGED: place.replaced}
    return Sorted(OPPOSITE[place.way], cells, rows, place.rows[CHANGED])
