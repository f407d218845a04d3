"""A world's values as tables of keyed entries, so that they are compared and merged entry by entry."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import msgspec

from tilewright.engine.ecs import attachment_file
from tilewright.engine.ecs.attachments import COMPONENTS
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box
from tilewright.engine.world.markers.collection import MARKERS
from tilewright.engine.world.markers.file import MarkerEntry, entries_of, markers_from
from tilewright.engine.world.merging.conflicts import (
    CONFLICTS,
    ConflictEntry,
    conflict_entries,
    conflicts_from,
    text_of,
)
from tilewright.engine.world.storage.store import Store

if TYPE_CHECKING:
    from tilewright.engine.world.merging.ledger import Ledger

ABSENT = "null"
Entries = Mapping[str, str]  # JSON text by key


class Table:
    """The plain one holds its entries itself."""

    def __init__(self) -> None:
        self._entries: dict[str, str] = {}

    def all(self) -> Entries:
        return self._entries

    def get(self, keys: Iterable[str]) -> dict[str, str]:
        entries = self.all()
        return {key: entries.get(key, ABSENT) for key in keys}

    def suspects(self, other: Any) -> Iterable[str]:
        """The keys under which the same table of another world may differ."""
        return self.all().keys() | other.all().keys()

    def put(self, changes: Entries) -> None:
        self._entries = self._with(changes)

    def _with(self, changes: Entries) -> dict[str, str]:
        return {key: text for key, text in {**self.all(), **changes}.items() if text != ABSENT}


class ValueTable(Table):
    """One value of a store, taken apart by `split` and put together by `join`."""

    def __init__(
        self, store: Store, name: str, split: Callable[[Any], Mapping[str, Any]], join: Callable[[dict[str, Any]], Any]
    ) -> None:
        self._store, self._name, self._split, self._join = store, name, split, join
        self._known: tuple[object, Entries] = None, {}

    def all(self) -> Entries:
        if (value := self._store.values[self._name]) is not self._known[0]:
            self._known = value, {key: text_of(entry) for key, entry in self._split(value).items()}
        return self._known[1]

    def put(self, changes: Entries) -> None:
        try:
            value = self._join({key: msgspec.json.decode(text) for key, text in self._with(changes).items()})
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise TilewrightError(f"One of the {self._name} is not valid: {str(error)[:200]}. Correct it.") from error
        self._store.set_value(self._name, value)


def shared_tables(ledger: "Ledger", store: Store, room: Callable[[], Box]) -> dict[str, Table]:
    """Those that every kind of world has, among the values of `store`. `room` gives where markers can be."""

    def markers(entries: dict[str, Any]) -> Any:
        return markers_from(msgspec.convert(list(entries.values()), list[MarkerEntry]), room())

    def split_components(attachments: Any) -> dict[str, Any]:
        entries = {}
        for entry in map(msgspec.to_builtins, attachment_file.entries_of(attachments, ledger.row_type)):
            if "object" in entry:
                entry["object"]["id"] = ledger.written("id", entry["object"]["id"])
            values = entry.pop("values", {})
            entries[text_of(entry)] = values
        return entries

    def components(entries: dict[str, Any]) -> Any:
        trees = [msgspec.json.decode(key, type=dict[str, Any]) | {"values": values} for key, values in entries.items()]
        for owner in (tree["object"] for tree in trees if isinstance(tree.get("object"), dict)):
            owner["id"] = ledger.number("id", owner.get("id"))
        listed = msgspec.convert(trees, list[attachment_file.ComponentEntry])
        return attachment_file.attachments_from(listed, ledger.row_type)

    return {
        MARKERS: ValueTable(store, MARKERS, lambda all_: {entry.name: entry for entry in entries_of(all_)}, markers),
        COMPONENTS: ValueTable(store, COMPONENTS, split_components, components),
        CONFLICTS: conflict_table(store),
    }


def conflict_table(store: Store) -> Table:
    """A conflict is all in its key, so unsettled ones pass through a merge and never clash."""
    return ValueTable(
        store,
        CONFLICTS,
        lambda conflicts: dict.fromkeys(map(text_of, conflict_entries(conflicts)), True),
        lambda entries: conflicts_from(msgspec.json.decode(key, type=ConflictEntry) for key in entries),
    )
