"""Differences and conflicts in words and as JSON, for the command line and the editor."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.markers.collection import PLACE_IN_AT
from tilewright.engine.world.merging.conflicts import CHUNK, CONFLICTS, Conflict
from tilewright.engine.world.merging.difference import Difference, Entry, compare
from tilewright.engine.world.merging.entries import ABSENT
from tilewright.engine.world.merging.ledger import Ledger, Outcome, Row, Words
from tilewright.engine.world.merging.objects import in_place
from tilewright.engine.world.object_table import OBJECTS

WAYS = ADDED, REMOVED, CHANGED = "added", "removed", "changed"
LONGEST_VALUE = 70
BATCH = 16  # chunks


class Summary(NamedTuple):
    way: str
    box: Box
    counts: dict[str, dict[str, int]]  # of tiles and of objects, by way


class Sorted(Struct):
    """A chunk's differences, by way. A tile is added if it was blank, and an object changed if it kept its slot."""

    way: str
    cells: dict[str, Array]  # (n, 3)
    rows: dict[str, list[Row]]  # the changed ones as they are now
    replaced: list[Row]  # and as they were

    def summary(self, ledger: Ledger, key: Index) -> Summary:
        standing = np.array([ledger.cell_of(row) for rows in self.rows.values() for row in rows], int).reshape(-1, 3)
        cells = np.concatenate([*self.cells.values(), standing])
        counts = {"tiles": {way: len(self.cells[way]) for way in WAYS}}
        counts[OBJECTS] = {way: len(self.rows[way]) for way in WAYS}
        return Summary(self.way, Box.around(cells) if len(cells) else Box.of_chunk(key, ledger.store.shape), counts)


def sort_out(ledger: Ledger, difference: Difference, key: Index) -> Sorted:
    chunk, size = difference.chunks[key], Box.of_shape(difference.shape).volume
    differs, had, has = np.zeros((3, size), bool)
    for layer, patch in chunk.cells.items():
        differs[patch.cells] = True
        if layer == ledger.substance:
            had[patch.cells], has[patch.cells] = (side != ledger.fills[layer] for side in (patch.before, patch.after))
    if chunk.existed != chunk.exists:
        had[:], has[:] = chunk.existed, chunk.exists
    masks = differs & has & ~had, differs & had & ~has, differs & (had == has)
    cells = {way: difference.cells_of(key, np.flatnonzero(mask)) for way, mask in zip(WAYS, masks, strict=True)}
    pairs = in_place(ledger, chunk.removed, chunk.added)
    added, removed = Counter(chunk.added) - Counter(pairs.values()), Counter(chunk.removed) - Counter(pairs.keys())
    rows = {ADDED: list(added.elements()), REMOVED: list(removed.elements()), CHANGED: list(pairs.values())}
    return Sorted(ADDED if not chunk.existed else CHANGED if chunk.exists else REMOVED, cells, rows, list(pairs))


def way_of(entry: Entry) -> str:
    return ADDED if entry.before == ABSENT else REMOVED if entry.after == ABSENT else CHANGED


def report(before: Ledger, after: Ledger, progress: Callable[[list[Index]], Iterable[Index]] = iter) -> dict[str, Any]:
    """It holds a few chunks at a time, since two revisions of the game differ in millions of things."""
    shape, places, unread = before.store.shape, [], before.beyond(after)
    keys = iter(progress(sorted({*before.chunk_keys(shape), *after.chunk_keys(shape)})))
    while batch := list(islice(keys, BATCH)):
        difference = compare(before, after, batch, ())
        places += [_place(before, difference, key) for key in difference.chunks]
        unread += difference.unread
    entries = {
        table: {way: [key for key, entry in changes.items() if way_of(entry) == way] for way in WAYS}
        for table, changes in compare(before, after, (), compared_tables(before)).entries.items()
    }
    return {
        "version": 1,
        "same": not (places or entries or unread),
        "regions": [place["region"] for place in places if "region" in place],
        **{name: {way: sum(place[name][way] for place in places) for way in WAYS} for name in ("tiles", OBJECTS)},
        "places": places,
        "entries": entries,
        "not_compared": unread,
    }


def compared_tables(ledger: Ledger) -> list[str]:
    return [name for name in ledger.tables if name != CONFLICTS]


def _place(ledger: Ledger, difference: Difference, key: Index) -> dict[str, Any]:
    way, box, counts = sort_out(ledger, difference, key).summary(ledger, key)
    layers = {name: int(np.count_nonzero(p.before != p.after)) for name, p in difference.chunks[key].cells.items()}
    place = {} if (region := ledger.chunk_id(key)) is None else {"region": region}
    where = {"change": way, "box": [*ledger.at(box.low), *ledger.at(box.high)]}
    return {**place, **where, **counts, "layers": {name: count for name, count in layers.items() if count}}


def counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {way}" for way, count in counts.items() if count)


def conflict_title(conflict: Conflict) -> str:
    if conflict.what == CHUNK:
        return f"The region at {', '.join(map(str, conflict.at[:2]))}"
    name = conflict.what.replace("_", " ").capitalize()
    if conflict.at:
        return _line(f"{name} at {', '.join(map(str, conflict.at))}")
    return _line(f"{name}: {key_words(conflict.key)}")


def key_words(key: str) -> str:
    """Those of components and links are JSON, which begins with the name and the place."""
    try:
        return " at ".join(map(_words, list(msgspec.json.decode(key, type=dict[str, Any]).values())[:2]))
    except (msgspec.DecodeError, RecursionError):
        return _line(key)


def conflict_side(conflict: Conflict, side: str, words: Words) -> str:
    text = getattr(conflict, side)
    if conflict.what == CHUNK:
        return "deleted" if text == "false" else "edited"
    value = msgspec.json.decode(text)
    if not conflict.at or not value:
        return _line(_words(value))
    things = []
    for thing in value if isinstance(value, list) else [value]:
        pairs = thing.items() if isinstance(thing, dict) else ()
        stays = all(conflict.at[PLACE_IN_AT[name]] == each for name, each in pairs if name in PLACE_IN_AT)
        said = (words(name, each) for name, each in pairs if not (stays and name in PLACE_IN_AT))
        things.append(", ".join(filter(None, said)))
    return _line("; ".join(things))


def conflict_line(conflict: Conflict, words: Words) -> str:
    ours, theirs = (conflict_side(conflict, side, words) for side in ("ours", "theirs"))
    return f"{conflict_title(conflict)}. Ours: {ours}. Theirs: {theirs}."


def moved_lines(outcome: Outcome) -> list[str]:
    return [
        f"Among the {table}, the id {old} was taken, so the new one is now {new}."
        for table, moved in outcome.moved.items()
        for old, new in moved.items()
    ]


def _words(value: Any) -> str:
    if value is None or value == []:
        return "nothing"
    if isinstance(value, dict):
        return ", ".join(f"{name.replace('_', ' ')} {_words(each)}" for name, each in value.items())
    if isinstance(value, list):
        return ("; " if isinstance(value[0], dict) else " ").join(map(_words, value))
    text = str(value) or "nothing"
    return text if len(text) <= LONGEST_VALUE else f"{text[: LONGEST_VALUE - 3]}..."


def _line(text: str) -> str:
    return "".join(sign if sign.isprintable() else " " for sign in text[:300])
