"""Settles conflicts, by giving each place what one side had there."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, Literal

import msgspec
import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Index
from tilewright.engine.world.merging.conflicts import CHUNK, CONFLICTS, Conflict
from tilewright.engine.world.merging.ledger import Ledger, Row
from tilewright.engine.world.merging.objects import exchange, held
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.storage.chunks import chunk_key

Side = Literal["ours", "theirs"]


def settle(ledger: Ledger, conflicts: Iterable[Conflict], side: Side) -> None:
    """Inside an edit. Ours is in the world already, so choosing it also keeps what has been done there since."""
    store, chosen = ledger.store, list(conflicts)
    with store.all_or_nothing(), store.announcing_later():
        try:
            if side == "theirs":
                _take_theirs(ledger, chosen)
            for conflict in chosen:
                if conflict.what == CHUNK and getattr(conflict, side) == "false" and conflict.at:
                    ledger.set_exists(chunk_key(ledger.cell_at(conflict.at), store.shape), False)
        except (msgspec.ValidationError, KeyError) as error:
            raise TilewrightError(f"This conflict is damaged ({error}). Keep ours, and edit by hand.") from error
        settled = set(chosen)
        store.set_value(CONFLICTS, tuple(each for each in store.values[CONFLICTS] if each not in settled))


def _take_theirs(ledger: Ledger, conflicts: list[Conflict]) -> None:
    cells: dict[str, dict[Index, Any]] = defaultdict(dict)
    entries: dict[str, dict[str, str]] = defaultdict(dict)
    remove: list[Row] = []
    add: list[Row] = []
    for conflict in conflicts:
        if conflict.what == OBJECTS:
            remove += _rows(ledger, conflict.ours)
            add += _rows(ledger, conflict.theirs)
        elif not conflict.at:
            entries[conflict.what][conflict.key] = conflict.theirs
        elif conflict.what != CHUNK:
            values, cell = msgspec.json.decode(conflict.theirs, type=dict[str, Any]), ledger.cell_at(conflict.at)
            _require(ledger, cell)
            for layer in ledger.aspects[conflict.what]:
                cells[layer][cell] = ledger.number(layer, values[layer])
    for layer, written in cells.items():
        ledger.store.write_cells(layer, np.array([*written]), np.array([*written.values()], ledger.fills[layer].dtype))
    for row in add:
        _require(ledger, ledger.cell_of(row))
        if lock := ledger.lock(chunk_key(ledger.cell_of(row), ledger.store.shape)):
            raise TilewrightError(lock)
    there = Counter({row: len(handles) for row, handles in held(ledger, add).items()}) - Counter(remove)
    exchange(ledger, remove, list((Counter(add) - there).elements()), {})
    for name, changes in entries.items():
        ledger.tables[name].put(changes)
    if cells:
        ledger.mend()


def _rows(ledger: Ledger, text: str) -> list[Row]:
    records = msgspec.json.decode(text, type=list[dict[str, Any]])
    return [tuple(ledger.number(column, record[column]) for column in ledger.columns) for record in records]


def _require(ledger: Ledger, cell: Index) -> None:
    if not ledger.holds(cell):
        raise TilewrightError(f"{ledger.at(cell)} is no longer in the world, so theirs cannot go there. Keep ours.")
