"""What a store tells its listeners."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box

# The value that holds the keys of the chunks that have been created or deleted since opening, as a frozenset.
# `before ^ after` are those that a change of it concerns.
CHUNKS = "regions"


class CellsChanged(Struct, frozen=True):
    layer: str
    box: Box


class RowsChanged(Struct, frozen=True):
    table: str
    removed: Array
    added: Array


class ValueChanged(Struct, frozen=True):
    name: str
    before: Any
    after: Any


Change = CellsChanged | RowsChanged | ValueChanged


class Announcer:
    def __init__(self) -> None:
        self.values: dict[str, Any] = {}  # immutable, and about the world as a whole
        self.listeners: list[Callable[[Change], None]] = []
        self._unannounced: list[Change] | None = None

    @contextmanager
    def announcing_later(self) -> Iterator[None]:
        """Listeners hear of the changes when all are made, and of each value only where it ends up."""
        if self._unannounced is not None:
            yield
            return
        changes: list[Change] = []
        self._unannounced, before = changes, dict(self.values)
        try:
            yield
        finally:
            self._unannounced = None
            values = [ValueChanged(name, old, now) for name, old in before.items() if old != (now := self.values[name])]
            for change in (*values, *(change for change in changes if not isinstance(change, ValueChanged))):
                self._announce(change)

    def _announce(self, change: Change) -> None:
        if self._unannounced is not None:
            self._unannounced.append(change)
            return
        for listener in self.listeners:
            listener(change)
