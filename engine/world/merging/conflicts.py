"""What a merge could not decide. Conflicts are one value of the store, so they are saved, and settling is undone."""

from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple

import msgspec

CONFLICTS = "conflicts"
CHUNK = "region"  # what is in conflict when one side deleted a chunk and the other changed it

_Coordinate = Annotated[int, msgspec.Meta(ge=0, lt=1 << 15)]


class Conflict(NamedTuple):
    """Each side is JSON text. The world holds ours, except that a region is kept while either side has work in it."""

    at: tuple[int, ...]  # as a marker's; empty for an entry
    what: str  # an aspect of a tile, "objects", "region" or a table of entries
    key: str  # of an entry
    base: str
    ours: str
    theirs: str


class ConflictEntry(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    conflict: str
    at: Annotated[tuple[_Coordinate, ...], msgspec.Meta(min_length=3, max_length=3)] = ()
    key: str = ""
    base: Any
    ours: Any
    theirs: Any


def text_of(value: Any) -> str:
    """JSON on one line. Entries are compared in this form, in which 1, 1.0 and true all differ."""
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()


def conflict_entry(conflict: Conflict) -> ConflictEntry:
    base, ours, theirs = map(msgspec.json.decode, (conflict.base, conflict.ours, conflict.theirs))
    return ConflictEntry(conflict=conflict.what, at=conflict.at, key=conflict.key, base=base, ours=ours, theirs=theirs)


def conflict_from(entry: ConflictEntry) -> Conflict:
    return Conflict(entry.at, entry.conflict, entry.key, *map(text_of, (entry.base, entry.ours, entry.theirs)))


def in_order(conflicts: Iterable[Conflict]) -> tuple[Conflict, ...]:
    return tuple(sorted(set(conflicts)))


def conflict_entries(conflicts: Iterable[Conflict]) -> list[ConflictEntry]:
    return list(map(conflict_entry, conflicts))


def conflicts_from(entries: Iterable[ConflictEntry]) -> tuple[Conflict, ...]:
    return in_order(map(conflict_from, entries))
