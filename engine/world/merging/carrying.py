"""Puts a difference onto a world that may have changed too. Merging, opening a project and building are all this."""

from collections.abc import Iterable, Sequence

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.ecs.attachments import COMPONENTS
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.merging.components import rescue_components
from tilewright.engine.world.merging.conflicts import CHUNK, CONFLICTS, in_order, text_of
from tilewright.engine.world.merging.difference import ChunkDifference, Difference, compare, digest_of
from tilewright.engine.world.merging.entries import ABSENT
from tilewright.engine.world.merging.ledger import Ledger, Outcome, Row
from tilewright.engine.world.merging.objects import exchanged_near, merge_objects


def merge(base: Ledger, target: Ledger, other: Ledger, *, other_wins: bool = False) -> Outcome:
    """Inside an edit of `target`, gives it what `other` has changed since `base`."""
    difference, outcome = compare(base, other), Outcome(edits_win=other_wins)
    _, arrived = exchanged_near(base, target, [key for key, chunk in difference.chunks.items() if chunk.removed])
    carry(difference, target, outcome, base, arrived)
    outcome.notes += difference.unread
    return outcome


def carry(
    difference: Difference, target: Ledger, outcome: Outcome, base: Ledger | None = None, arrived: Sequence[Row] = ()
) -> None:
    """Inside an edit. Conflicts are added to the world's own, and to the outcome.

    Without `base`, a chunk that one side has deleted or both have made is as the difference has it, with a note.
    """
    store, outcome.words = target.store, target.words
    with store.announcing_later():
        with target.receiving(difference, outcome) as ours:
            # Components follow their objects, so entries go before those change and come afterwards.
            changes = {name: _merge_entries(target, ours, name, outcome) for name in target.tables}
            _put_entries(target, changes, absent=True)
            made_twice = {} if base else _digests(target, (key for key, c in ours.chunks.items() if not c.existed))
            chunks = []
            for key, chunk in ours.chunks.items():
                if _prepare(target, base, key, chunk, outcome):
                    _carry_cells(target, ours, key, outcome)
                    chunks.append(chunk)
            before = store.values.get(COMPONENTS, frozenset())
            merge_objects(target, chunks, arrived, outcome)
            followed = store.values.get(COMPONENTS, frozenset())
            _put_entries(target, changes, absent=False)
            if base:
                rescue_components(base, target, before, followed, outcome)
            for key, _ in sorted(made_twice.items() - _digests(target, made_twice).items()):
                outcome.notes.append(f"The update also made region {target.chunk_id(key)}. The project's replaces it.")
        if outcome.conflicts:
            store.set_value(CONFLICTS, in_order([*store.values[CONFLICTS], *outcome.conflicts]))


def _prepare(target: Ledger, base: Ledger | None, key: Index, chunk: ChunkDifference, outcome: Outcome) -> bool:
    """Creates or deletes the chunk. True if its cells and objects are then to be carried."""
    shape, name, there = target.store.shape, f"region {target.chunk_id(key)}", target.exists(key)
    at = target.at(Box.of_chunk(key, shape).low)
    present = target.store.chunk(key)
    if there and (lock := target.lock(key)) and (not present or chunk.removed or chunk.added or not chunk.exists):
        raise TilewrightError(lock)
    if not chunk.exists:
        changed = present and digest_of(target, present) != chunk.digest
        if changed and base:
            outcome.clash(CHUNK, at, "", "true", "true", "false")
        elif there:
            target.set_exists(key, False)
            outcome.notes += [f"The update changed {name}, which the project deletes."] if changed else []
        return False
    if not there:
        if chunk.existed and base is None:
            outcome.notes.append(f"The base no longer has {name}, so the project's edits to it are left out.")
            return False
        target.set_exists(key, True)
        if chunk.existed and base:
            whole = compare(target, base, [key], ())
            _carry_cells(target, whole, key, Outcome())
            merge_objects(target, list(whole.chunks.values()), (), Outcome())
            outcome.clash(CHUNK, at, "", "true", "false", "true")
    elif not chunk.existed and base is None and present:
        target.set_exists(key, False)
        target.set_exists(key, True)
    return True


def _carry_cells(target: Ledger, difference: Difference, key: Index, outcome: Outcome) -> None:
    store, patches = target.store, difference.chunks[key].cells if key in difference.chunks else {}
    for aspect, layers in target.aspects.items():
        if layers[0] not in patches:
            continue
        cells = difference.cells_of(key, patches[layers[0]].cells)
        before, after = (np.stack([getattr(patches[name], side) for name in layers]) for side in ("before", "after"))
        present = np.stack([store.read_cells(name, cells, target.fills[name]) for name in layers])
        clashes = (present != before).any(0) & (present != after).any(0)
        sides = (_spelled(target, layers, values[:, clashes]) for values in (before, present, after))
        for cell, *texts in zip(cells[clashes].tolist(), *sides, strict=True):
            outcome.clash(aspect, target.at(cell), "", *texts)
        chosen = ~clashes | outcome.edits_win
        for name, values in zip(layers, after[:, chosen], strict=True):
            store.write_cells(name, cells[chosen], values.astype(target.fills[name].dtype))


def _spelled(ledger: Ledger, layers: Sequence[str], values: Array) -> list[str]:
    cells = (zip(layers, cell, strict=True) for cell in values.T.tolist())
    return [text_of({name: ledger.written(name, value) for name, value in cell}) for cell in cells]


def _digests(ledger: Ledger, keys: Iterable[Index]) -> dict[Index, str]:
    return {key: digest_of(ledger, chunk) for key in keys if (chunk := ledger.store.chunk(key))}


def _merge_entries(target: Ledger, difference: Difference, name: str, outcome: Outcome) -> dict[str, str]:
    entries, changes = difference.entries.get(name, {}), {}
    for key, present in target.tables[name].get(entries).items() if entries else ():
        before, after = entries[key]
        if clashes := present not in (before, after):
            outcome.clash(name, (), key, before, present, after)
        if present != after and (outcome.edits_win or not clashes):
            changes[key] = after
    return changes


def _put_entries(target: Ledger, changes: dict[str, dict[str, str]], *, absent: bool) -> None:
    for name, entries in changes.items():
        if chosen := {key: text for key, text in entries.items() if (text == ABSENT) == absent}:
            target.tables[name].put(chosen)
