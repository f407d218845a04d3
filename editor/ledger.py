"""Who registered what, so that a plugin can be taken out again and leave nothing behind."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from msgspec import Struct

T = TypeVar("T")


class Entry(Struct, eq=False):
    owner: object  # None for the editor's own
    registry: list[Any] | dict[str, Any]
    key: str  # in a dict
    item: Any


class Ledger:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.caller: Callable[[], object] = lambda: None  # finds the owner of what is registered after `register`
        self._owner: object = None

    @contextmanager
    def owned_by(self, owner: object) -> Iterator[None]:
        before, self._owner = self._owner, owner
        try:
            yield
        finally:
            self._owner = before

    def append(self, registry: list[T], item: T) -> None:
        registry.append(item)
        self.entries.append(Entry(self._owner or self.caller(), registry, "", item))

    def put(self, registry: dict[str, T], key: str, item: T) -> None:
        """What it replaces comes back when it is withdrawn."""
        registry[key] = item
        self.entries.append(Entry(self._owner or self.caller(), registry, key, item))

    def entry_of(self, item: object) -> Entry:
        return next(entry for entry in self.entries if entry.item is item)

    def owner_of(self, item: object) -> object:
        for entry in self.entries:
            if item is (entry.item[0] if isinstance(entry.item, tuple) else entry.item):  # a system is with its stage
                return entry.owner
        return None

    def held_by(self, owner: object, registry: object) -> list[Any]:
        return [entry.item for entry in self.entries if entry.owner is owner and entry.registry is registry]

    def withdraw(self, owner: object) -> None:
        for entry in [entry for entry in self.entries if entry.owner is owner]:
            self.strike(entry)

    def strike(self, entry: Entry) -> None:
        self.entries.remove(entry)
        self._refill(entry.registry)

    @contextmanager
    def in_place_of(self, placeholder: Entry) -> Iterator[None]:
        """What is registered meanwhile is the editor's own, and stands where the placeholder stood."""
        place, count = self.entries.index(placeholder), len(self.entries) - 1
        self.strike(placeholder)
        yield
        new = self.entries[count:]
        self.entries[place:] = new + self.entries[place:count]
        for entry in new:
            entry.owner = None
            self._refill(entry.registry)

    def _refill(self, registry: list[Any] | dict[str, Any]) -> None:
        entries = [entry for entry in self.entries if entry.registry is registry]
        registry.clear()
        if isinstance(registry, list):
            registry.extend(entry.item for entry in entries)
        else:
            registry.update((entry.key, entry.item) for entry in entries)
