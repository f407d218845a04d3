"""Merging objects. They have no identity but their values, so a change is a removal and an addition."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import product
from math import dist
from typing import Any

import numpy as np

from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.merging.conflicts import text_of
from tilewright.engine.world.merging.difference import ChunkDifference, compare
from tilewright.engine.world.merging.ledger import Ledger, Outcome, Row
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.storage.chunks import by_chunk, chunk_key

FURTHEST_MOVE = 16  # cells; the same object further off is taken for a new one


def in_place(ledger: Ledger, removed: Iterable[Row], added: Iterable[Row]) -> dict[Row, Row]:
    """What took the slot of each removed object, where anything did."""
    free = _by_slot(ledger, added)
    return {row: waiting.pop(0) for row in dict.fromkeys(removed) if (waiting := free.get(ledger.slot(row)))}


def successors(ledger: Ledger, removed: Sequence[Row], added: Sequence[Row]) -> dict[Row, Row]:
    """What each removed object most likely became: what took its slot, or else the nearest with its id."""
    found = in_place(ledger, removed, added)
    near: dict[tuple[int, ...], list[Row]] = defaultdict(list)
    for row in (Counter(added) - Counter(found.values())).elements():
        near[row[0], *(value // FURTHEST_MOVE for value in ledger.cell_of(row))].append(row)
    ids = {key[0] for key in near}
    for row in (row for row in removed if row[0] in ids and row not in found):
        cell = ledger.cell_of(row)
        around = product([row[0]], *(range(value // FURTHEST_MOVE - 1, value // FURTHEST_MOVE + 2) for value in cell))
        options = [(dist(cell, ledger.cell_of(new)), new, key) for key in around for new in near.get(key, ())]
        if options and (best := min(options))[0] <= FURTHEST_MOVE:
            found[row] = best[1]
            near[best[2]].remove(best[1])
    return found


def exchanged_near(base: Ledger, target: Ledger, keys: Collection[Index]) -> tuple[list[Row], list[Row]]:
    """The objects that a world has lost and gained since the base, as far from these chunks as one can have moved."""
    if not keys:
        return [], []
    shape = base.store.shape
    near = {each for key in keys for each in Box.of_chunk(key, shape).grown((1, 1, 1)).chunk_keys(shape)}
    own = compare(base, target, near.intersection([*base.chunk_keys(shape), *target.chunk_keys(shape)]), ())
    chunks = target.in_own_numbers(own).chunks.values()
    return [row for chunk in chunks for row in chunk.removed], [row for chunk in chunks for row in chunk.added]


def merge_objects(ledger: Ledger, chunks: Sequence[ChunkDifference], arrived: Sequence[Row], outcome: Outcome) -> None:
    """`arrived` is what the world has gained since the base, where that is known. It tells moves from removals."""
    removed, added = ([row for chunk in chunks for row in getattr(chunk, part)] for part in ("removed", "added"))
    slots = set(map(ledger.slot, removed + added))
    was = Counter(removed) + Counter(row for chunk in chunks for row in chunk.beside)
    here = Counter({row: len(handles) for row, handles in held(ledger, removed + added).items()})
    here = Counter({row: count for row, count in here.items() if ledger.slot(row) in slots})
    gone, come = was - here, (here - was) | Counter(arrived)
    both_removed, both_added = Counter(removed) & gone, Counter(added) & come
    carried = successors(ledger, removed, added)
    present = successors(ledger, sorted(gone.elements()), sorted(come.elements())) if both_removed else {}
    remove, add, come = Counter(removed) - both_removed, Counter(added) - both_added, come - both_added

    def clash(base: list[Row], staying: list[Row], coming: list[Row]) -> None:
        at = ledger.at(ledger.cell_of((base + staying)[0]))
        outcome.clash(OBJECTS, at, "", *(spelled(ledger, rows) for rows in (base, staying, coming)))
        come.subtract(staying)
        add.subtract(coming)
        if outcome.edits_win:
            remove.update(staying)
            winners.extend(coming)

    winners: list[Row] = []
    for row in both_removed:
        staying, coming = ([found[row]] if row in found else [] for found in (present, carried))
        if staying != coming and all(come[new] > 0 for new in staying) and all(add[new] > 0 for new in coming):
            clash([row], staying, coming)
    taken = _by_slot(ledger, sorted(come.elements()))
    for slot, coming in _by_slot(ledger, list(add.elements())).items():
        if slot in taken:
            clash([], taken[slot], coming)
    exchange(ledger, list(remove.elements()), [*add.elements(), *winners], carried)


def held(ledger: Ledger, near: Iterable[Row]) -> dict[Row, list[int]]:
    """The handles of the objects that stand in the cells of these."""
    cells, found = set(map(ledger.cell_of, near)), defaultdict(list)
    for key in sorted({chunk_key(cell, ledger.store.shape) for cell in cells}):
        if chunk := ledger.store.chunk(key):
            table = chunk.tables[OBJECTS]
            for row, handle in zip(ledger.rows(table), table["handle"].tolist(), strict=True):
                if ledger.cell_of(row) in cells:
                    found[row].append(handle)
    return found


def exchange(ledger: Ledger, remove: Sequence[Row], add: Sequence[Row], becomes: Mapping[Row, Row]) -> None:
    """An object that `becomes` another keeps its handle, and so stays selected and keeps its components."""
    store, handles, heirs = ledger.store, held(ledger, remove), {}
    leaving = [(handles[row].pop(), *row) for row in remove if handles.get(row)]
    for handle, *row in leaving:
        if tuple(row) in becomes:
            heirs[becomes[tuple(row)]] = handle
    fresh = iter(store.new_handles(len(add)).tolist())
    coming = [(heirs.pop(row, 0) or next(fresh), *row) for row in add]
    for records, adding in ((leaving, False), (coming, True)):
        rows = np.array(records, ledger.row_type)
        for key, places in by_chunk(np.stack([rows[column] for column in ledger.cell_columns], 1), store.shape):
            store.exchange_rows(OBJECTS, key, *((rows[:0], rows[places]) if adding else (rows[places], rows[:0])))


def record(ledger: Ledger, row: Row) -> dict[str, Any]:
    return {column: ledger.written(column, value) for column, value in zip(ledger.columns, row, strict=True)}


def spelled(ledger: Ledger, rows: Iterable[Row]) -> str:
    return text_of([record(ledger, row) for row in rows])


def _by_slot(ledger: Ledger, rows: Iterable[Row]) -> dict[Hashable, list[Row]]:
    slots = defaultdict(list)
    for row in rows:
        slots[ledger.slot(row)].append(row)
    return slots
