"""Gives new floors, objects and models other ids where theirs have been taken, and follows every use of them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import msgspec
import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.ecs.attachments import COMPONENTS
from tilewright.engine.osrs.assets import DEFINITIONS, MODELS_ADDED
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.formats.object_edits import with_model_ids
from tilewright.engine.osrs.merging.file_tables import HIGHEST_IDS, NAMED_BY, FileTable, file_of, text_of_file
from tilewright.engine.world.merging.conflicts import CONFLICTS, text_of
from tilewright.engine.world.merging.difference import Difference, Entry
from tilewright.engine.world.merging.entries import ABSENT

Moves = dict[str, dict[int, int]]
Change = Callable[[str, Any], Any]  # from a table's name and an id in it


def with_free_ids(
    difference: Difference, tables: Mapping[str, FileTable], definitions: Definitions, moves: Moves
) -> Difference:
    """Fills `moves`. An id that holds the very same file is not taken, but shared."""
    entries = dict(difference.entries)
    for name in filter(entries.__contains__, HIGHEST_IDS):
        if name == DEFINITIONS and MODELS_ADDED in moves:
            entries[name] = {
                key: Entry(before, with_models(after, moves[MODELS_ADDED], definitions))
                for key, (before, after) in entries[name].items()
            }
        new = {key: after for key, (before, after) in entries[name].items() if before == ABSENT}
        if taken := [key for key, present in tables[name].get(new).items() if present not in (ABSENT, new[key])]:
            free = count(max(*tables[name].ids(), *map(int, new)) + 1)
            moved = moves[name] = dict(zip(sorted(map(int, taken)), free, strict=False))
            entries[name] = {str(moved.get(int(key), key)): entry for key, entry in entries[name].items()}
    if not moves:
        return difference

    def follow(table: str, id_: Any) -> Any:
        return moves.get(table, {}).get(id_, id_) if isinstance(id_, int) else id_

    for name in entries.keys() & {COMPONENTS, CONFLICTS}:
        entries[name] = {key_with_ids(name, key, follow): entry for key, entry in entries[name].items()}
    numbers = {column: partial(_moved, moves[table]) for column, table in NAMED_BY.items() if table in moves}
    return replace(difference, entries=entries).renumbered(numbers)


def with_models(text: str, moves: Mapping[int, int], definitions: Definitions) -> str:
    return text if text == ABSENT else text_of_file(with_model_ids(file_of(text), moves, definitions.framing))


def key_with_ids(table: str, key: str, change: Change) -> str:
    """The key of a component or a conflict, with each id that it names changed."""
    tree = msgspec.json.decode(key, type=dict[str, Any])
    if table == COMPONENTS and "object" in tree:
        tree["object"] = _with_ids(tree["object"], change)
    elif table == CONFLICTS and "at" in tree:
        tree |= {side: _with_ids(tree.get(side), change) for side in ("base", "ours", "theirs")}
    elif table == CONFLICTS and (what := tree.get("conflict")) == COMPONENTS:
        tree["key"] = key_with_ids(COMPONENTS, str(tree.get("key")), change)
    elif table == CONFLICTS and str(what) in HIGHEST_IDS:
        id_ = str(tree.get("key"))
        tree["key"] = str(change(str(what), int(id_) if id_.isdecimal() else id_))
    return text_of(tree)


def _with_ids(tree: Any, change: Change) -> Any:
    if isinstance(tree, list):
        return [_with_ids(item, change) for item in tree]
    if not isinstance(tree, dict):
        return tree
    return {name: change(NAMED_BY[name], value) if name in NAMED_BY else value for name, value in tree.items()}


def _moved(moves: Mapping[int, int], ids: Array) -> Array:
    return np.array([moves.get(id_, id_) for id_ in ids.tolist()], np.int32)
