"""Who registered what, so that a plugin can be taken out again and leave nothing behind."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(eq=False)
class Entry:
    owner: object  # None for the editor's own
    registry: list[Any] | dict[str, Any]
    key: str | None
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
        self.entries.append(Entry(self._owner or self.caller(), registry, None, item))

    def put(self, registry: dict[str, T], key: str, item: T) -> None:
        """What it replaces comes back when it is withdrawn."""
        registry[key] = item
        self.entries.append(Entry(self._owner or self.caller(), registry, key, item))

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
        registry, key = entry.registry, entry.key
        if isinstance(registry, list):
            # By identity, and once: two plugins may register the same function.
            del registry[max(place for place, item in enumerate(registry) if item is entry.item)]
        elif key is not None:
            others = [other.item for other in self.entries if other.registry is registry and other.key == key]
            if others:
                registry[key] = others[-1]
            else:
                registry.pop(key, None)
