"""An edit as a journal holds it.

A step says how things end up, and names objects by value. So it does no harm where a save has already made it, as
when a kill comes between a save and the emptying of the journal.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec
import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Index
from tilewright.engine.world.journal.values import ValueCodec
from tilewright.engine.world.storage.changes import CHUNKS
from tilewright.engine.world.storage.chunks import join_rows
from tilewright.engine.world.storage.history import Edit, RowPatch
from tilewright.engine.world.storage.paging import PagedStore
from tilewright.engine.world.storage.store import Store

COUNT = np.dtype("<u4")


class Cells(msgspec.Struct, array_like=True):
    """Arrays are little-endian. Values have the type that the layer is stored in."""

    layer: str
    key: Index
    places: bytes  # flat indexes into the chunk
    before: bytes
    after: bytes


class Rows(msgspec.Struct, array_like=True):
    table: str
    key: Index
    rows: bytes  # each distinct row that was taken out or put in, with no handle and no padding
    counts: bytes  # how many of each the chunk then has


class Title(msgspec.Struct):
    name: str


class Step(Title):
    cells: list[Cells]
    rows: list[Rows]
    values: dict[str, Any]
    created: list[Index]
    deleted: list[Index]


class Taken(NamedTuple):
    """All that a step needs from the world. None of it changes, so it can be packed in another thread."""

    edit: Edit
    tables: list[Array]  # for each patch of rows, the table as it then was
    exist: dict[Index, bool]


def take(store: Store, edit: Edit) -> Taken:
    cells, rows = edit.patches
    tables = [chunk.tables[p.table] if (chunk := store.chunk(p.key)) else p.after[:0] for p in rows]
    keys = (key for value in edit.values if value.name == CHUNKS for key in value.before ^ value.after)
    exist = {key: store.exists(key) for key in keys} if isinstance(store, PagedStore) else {}
    return Taken(Edit(edit.name, cells, rows, edit.values), tables, exist)


def packed(taken: Taken, codecs: Mapping[str, ValueCodec]) -> Step:
    edit, (cells, rows) = taken.edit, taken.edit.patches
    # An edit holds a value twice where it follows an amendment.
    first = {value.name: value.before for value in reversed(edit.values)}
    last = {value.name: value.after for value in edit.values if value.name != CHUNKS}
    return Step(
        edit.name.encode(errors="replace").decode(),
        [Cells(p.layer, p.key, *map(_bytes, (p.cells.astype(COUNT), p.before, p.after))) for p in cells],
        [_rows(patch, table) for patch, table in zip(rows, taken.tables, strict=True)],
        {name: codecs[name].pack(first[name], after) for name, after in last.items()},
        [key for key, exists in taken.exist.items() if exists],
        [key for key, exists in taken.exist.items() if not exists],
    )


def value_type(row_type: np.dtype[np.void]) -> np.dtype[np.void]:
    return np.dtype([(name, row_type[name].newbyteorder("<")) for name in row_type.names or () if name != "handle"])


def by_value(rows: Array) -> Array:
    """Records that are equal where all but the handles are."""
    values = np.empty(len(rows), value_type(rows.dtype))
    for column in values.dtype.names or ():
        values[column] = rows[column]
    return values.view((np.void, values.itemsize))


def _rows(patch: RowPatch, table: Array) -> Rows:
    changed = join_rows([patch.before, patch.after])
    kinds, present = np.unique(by_value(changed)), by_value(table[np.isin(table["id"], changed["id"])])
    present.sort()
    counts = np.searchsorted(present, kinds, "right") - np.searchsorted(present, kinds)
    return Rows(patch.table, patch.key, kinds.tobytes(), counts.astype(COUNT).tobytes())


def _bytes(array: Array) -> bytes:
    return array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
