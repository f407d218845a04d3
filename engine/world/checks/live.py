"""Keeps a world's problems up to date, a little in each frame."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import TYPE_CHECKING, TypeAlias

from tilewright.engine.ecs.attachments import COMPONENTS
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.checks.problem import Check, Problem
from tilewright.engine.world.checks.running import (
    CheckFailedError,
    Work,
    beyond,
    box_for,
    cell_of,
    checks_for,
    inherited,
    look,
)
from tilewright.engine.world.checks.starts import start_of
from tilewright.engine.world.markers.collection import MARKERS, differing
from tilewright.engine.world.storage.changes import CHUNKS, CellsChanged, Change, RowsChanged

if TYPE_CHECKING:
    from tilewright.engine.world.world import World

Slot: TypeAlias = tuple[Check, Index | None]  # a check and a chunk, or None for one that looks at the whole world


class LiveProblems:
    def __init__(self, world: "World") -> None:
        self.world = world
        self.compares = (edited := world.checker.edited()) is not None  # whether some problems are not the user's
        self._covered = set(world.chunk_keys() if edited is None else edited)  # the chunks that are checked whole
        self._checks: list[Check] = []
        self._failed: set[Check] = set()
        self._found: dict[Slot, list[Problem]] = {}
        self._before: dict[Slot, Counter[Problem]] = {}
        self._tasks: dict[Slot, Box] = {}
        self._running: tuple[Slot, Work[None]] | None = None
        self._lists: dict[bool, list[Problem]] = {}
        self._changed: dict[tuple[str, Index], Box] = {}  # by layer, table or value, and chunk
        self._all_changed = False
        self._state = self._history_state()
        self._start = start_of(world.markers)
        world.store.listeners.append(self._note)

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def problems(self, *, edits_only: bool = True) -> list[Problem]:
        """Errors first. It is the same list for as long as nothing changes."""
        if edits_only not in self._lists:
            parts = (beyond(found, self._before[slot]) if edits_only else found for slot, found in self._found.items())
            self._lists[edits_only] = sorted((each for part in parts for each in part), key=attrgetter("order"))
        return self._lists[edits_only]

    def cover(self, keys: Iterable[Index]) -> None:
        """Has these chunks checked whole, edited or not."""
        for key in sorted(set(keys) - self._covered):
            self._covered.add(key)
            self._queue_whole(self._checks, [key])

    def follow(self, others: Iterable[Check] = (), shown: Iterable[Index] = ()) -> None:
        """Takes in what has happened since the last call. Not for use during a gesture."""
        world = self.world
        if (checks := [check for check in checks_for(world, others) if check not in self._failed]) != self._checks:
            self._change_checks(checks)
        changed, self._changed = self._changed, {}
        all_changed, self._all_changed = self._all_changed, False
        if self._state == (state := self._history_state()):
            return  # previews and cancelled gestures leave nothing behind
        self._state, self._running = state, None
        if self._start != (start := start_of(world.markers)):
            self._start = start
            self._forget(lambda slot: slot[1] is None)
            self._queue_global(checks)
        for check in checks:
            boxes = {box for (source, _), box in changed.items() if check.minds(source)}
            if check.reach is None:
                if boxes or all_changed:
                    self._queue((check, None), world.bounds)
                continue
            for around in {world.checker.around(box, check.reach) for box in boxes}:
                for key in around.chunk_keys(world.store.shape):
                    self._queue((check, key), around.overlap(box_for(world, key)))
        if all_changed:
            self._covered.update(shown, world.store.touched, (key for _, key in self._found if key))
            self._queue_whole(checks, sorted(self._covered))

    def work(self, seconds: float) -> None:
        """Goes on for about this long. What is near the edits comes before checks of the whole world."""
        deadline = time.perf_counter() + seconds
        while self._tasks and time.perf_counter() < deadline:
            if self._running is None:
                slot = next((slot for slot in self._tasks if slot[1] is not None), None) or next(iter(self._tasks))
                self._running = slot, self._run(slot, self._tasks[slot])
            slot, work = self._running
            try:
                next(work)
            except StopIteration:
                self._running = None
                del self._tasks[slot]
            except CheckFailedError as error:
                self._failed.add(error.check)
                self._change_checks([check for check in self._checks if check is not error.check])
                raise

    def _run(self, slot: Slot, box: Box) -> Work[None]:
        (check, key), world = slot, self.world
        found = (yield from look(world, check, box)) if key is None or world.chunk_keys_in(box) else []
        if found and slot not in self._before:
            self._before[slot] = yield from inherited(world, check, key)
        for each in (old := self._found.pop(slot, [])):
            if not box.holds(cell := cell_of(world, each)) and world.bounds.holds(cell):
                found.append(each)
        if found:
            self._found[slot] = found
        if found or old:
            self._lists.clear()

    def _queue(self, slot: Slot, box: Box) -> None:
        if self._running and self._running[0] == slot:
            self._running = None
        self._tasks[slot] = box.union(self._tasks.get(slot, box))

    def _queue_whole(self, checks: list[Check], keys: Iterable[Index]) -> None:
        for key in keys:
            for check in checks:
                if check.reach is not None:
                    self._queue((check, key), box_for(self.world, key))

    def _change_checks(self, checks: list[Check]) -> None:
        new, self._checks, self._running = [check for check in checks if check not in self._checks], checks, None
        self._forget(lambda slot: slot[0] not in checks)
        self._covered.update(self.world.checker.edited() or ())
        self._queue_whole(new, sorted(self._covered))
        self._queue_global(new)

    def _forget(self, chosen: Callable[[Slot], bool]) -> None:
        for table in (self._found, self._before, self._tasks):
            for slot in list(filter(chosen, table)):
                del table[slot]
        self._lists.clear()

    def _queue_global(self, checks: list[Check]) -> None:
        for check in checks:
            if check.reach is None:
                self._queue((check, None), self.world.bounds)

    def _history_state(self) -> tuple[object, object]:
        return self.world.history.last, self.world.history.amendment

    def _note(self, change: Change) -> None:
        world, shape = self.world, self.world.store.shape
        if isinstance(change, CellsChanged):
            source, boxes = change.layer, [change.box]
        elif isinstance(change, RowsChanged):
            source = change.table
            boxes = [Box.around(world.cells_of(rows)) for rows in (change.removed, change.added) if len(rows)]
        elif (source := change.name) == CHUNKS:
            boxes = [Box.of_chunk(key, shape) for key in change.before ^ change.after]
        elif change.name == MARKERS:
            boxes = [Box.of_cell(world.markers.cells_of(each).low) for each in differing(change.before, change.after)]
        elif change.name == COMPONENTS:
            boxes = [Box.of_cell(each.cell) for each in change.before ^ change.after]
        else:
            boxes, self._all_changed = [], self._all_changed or world.checker.matters(change.name)
        for box in boxes:
            for key in box.chunk_keys(shape):
                part = box.overlap(Box.of_chunk(key, shape))
                self._changed[source, key] = part.union(self._changed.get((source, key), part))
