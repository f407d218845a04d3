"""What an open edit remembers, and how that becomes patches."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import Struct, field

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Index
from tilewright.engine.world.storage.chunks import Chunk
from tilewright.engine.world.storage.history import CellPatch, Edit, RowPatch, ValuePatch


class Transaction(Struct):
    """What each array and value held before the transaction first wrote to it."""

    name: str
    layers: dict[tuple[str, Index], Array] = field(default_factory=dict)
    tables: dict[tuple[str, Index], Array] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)

    def absorb(self, inner: "Transaction") -> None:
        for ours, theirs in ((self.layers, inner.layers), (self.tables, inner.tables)):
            ours.update({place: before for place, before in theirs.items() if place not in ours})
        self.values = inner.values | self.values

    def difference(self, chunks: Mapping[Index, Chunk], values: Mapping[str, Any]) -> Edit:
        patches, rows = [], []
        for (layer, key), before in self.layers.items():
            after = chunks[key].layers[layer]
            if len(cells := np.flatnonzero(before != after)):
                patches.append(CellPatch(layer, key, cells.astype(np.uint32), before.take(cells), after.take(cells)))
        for (table, key), before in self.tables.items():
            after = chunks[key].tables[table]
            _, old, new = np.intersect1d(before["handle"], after["handle"], assume_unique=True, return_indices=True)
            same = before.take(old) == after.take(new)
            if not same.sum() == len(before) == len(after):
                rows.append(RowPatch(table, key, np.delete(before, old[same]), np.delete(after, new[same])))
        changed = [ValuePatch(name, old, values[name]) for name, old in self.values.items() if old != values[name]]
        return Edit(self.name, patches, rows, changed)
