"""Merges three versions of one of a project's files, as git hands them over.

They need no cache: the old values that they hold are put together into as much of the base as matters.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.grid import REGION_SHAPE, region_key
from tilewright.engine.osrs.merging.new_ids import key_with_ids
from tilewright.engine.osrs.merging.region_ledger import RegionLedger
from tilewright.engine.osrs.project.labels import split_label
from tilewright.engine.osrs.project.lines import blaming
from tilewright.engine.osrs.project.parts import Part, part_text, read_part
from tilewright.engine.osrs.regions.files import OBJECT
from tilewright.engine.world.box import Index
from tilewright.engine.world.merging.carrying import carry, merge
from tilewright.engine.world.merging.conflicts import CONFLICTS
from tilewright.engine.world.merging.difference import ChunkDifference, Difference, compare
from tilewright.engine.world.merging.entries import Table, conflict_table
from tilewright.engine.world.merging.ledger import Outcome, Row
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.storage.chunks import Chunk
from tilewright.engine.world.storage.paging import PagedStore

FIRST_STAND_IN = 1 << 30


class _StandIns:
    """Numbers, above all ids, for the labels of new things. A label's tag is what counts."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[str, str], int] = {}
        self._labels: dict[int, str] = {}

    def number(self, table: str, label: str) -> int:
        id_, tag = split_label(table, label)
        if tag is None:
            return id_
        self._labels[number := self._numbers.setdefault((table, tag), FIRST_STAND_IN + len(self._numbers))] = label
        return number

    def spell(self, table: str, id_: Any) -> Any:
        return self._labels.get(id_, id_) if isinstance(id_, int) else id_


class _Sketch(RegionLedger):
    """The base as far as some files tell of it, the later ones having the last word. Then with one file's edits."""

    fills: ClassVar = {name: np.int32(fill) for name, fill in RegionLedger.fills.items()}

    def __init__(self, parts: Sequence[Part], own: Part | None) -> None:
        self._parts, last = parts, parts[-1]
        self.key = region_key(last.region or 0)
        keys = [self.key] if last.chunk.existed else []
        store = PagedStore(REGION_SHAPE, keys, self._base, self._blank)
        store.values[CONFLICTS] = ()
        super().__init__(store, {"": Table(), CONFLICTS: conflict_table(store)})
        self.tables[""].put({key: entry.before for part in parts for key, entry in part.entries.items()})
        if own:
            with store.filling():
                difference = Difference(REGION_SHAPE, {self.key: own.chunk}, {"": own.entries})
                carry(difference, self, Outcome(edits_win=True))
                store.set_value(CONFLICTS, ())
                self.tables[CONFLICTS].put(dict.fromkeys(own.conflicts, "true"))
        self.tables = {last.table or "": self.tables[""], CONFLICTS: self.tables[CONFLICTS]}

    def _blank(self, key: Index) -> Chunk:
        layers = {name: np.full(REGION_SHAPE, fill) for name, fill in self.fills.items()}
        return Chunk(key, layers, {OBJECTS: np.empty(0, OBJECT)})

    def _base(self, key: Index) -> Chunk:
        chunk, rows = self._blank(key), Counter[Row]()
        for part in self._parts:
            rows |= Counter(part.chunk.removed + part.chunk.beside)
            for layer, patch in part.chunk.cells.items():
                chunk.layers[layer].put(patch.cells, patch.before)
        chunk.tables[OBJECTS] = np.array([(0, *row) for row in sorted(rows.elements())], OBJECT)
        return chunk


def merge_part_files(paths: Sequence[Path], texts: Sequence[bytes]) -> tuple[bytes, Outcome]:
    """Base, ours and theirs. The base is empty if both sides have added the file."""
    ids = _StandIns()
    ours, theirs = (read_part(path, text, ids.number) for path, text in zip(paths[1:], texts[1:], strict=True))
    base = read_part(paths[0], texts[0], ids.number) if texts[0].strip() else Part(ours.region, ours.table)
    if len({(part.region, part.table) for part in (base, ours, theirs)}) > 1:
        raise TilewrightError(f"{paths[1]} and the others do not hold the same region or table. Merge like with like.")
    parts = [base, *sorted((theirs, ours), key=lambda part: part.chunk.digest not in ("", base.chunk.digest))]
    sketches = [_Sketch(parts, own) for own in (base, ours, theirs)]
    with sketches[1].store.filling():
        outcome = merge(*sketches)
    edits = compare(_Sketch(parts, None), sketches[1])
    chunk = edits.chunks.get(sketches[1].key, ChunkDifference())
    chunk.digest = next((part.chunk.digest for part in reversed(parts) if part.chunk.digest), "")
    with blaming(paths[2]):
        conflicts = [key_with_ids(CONFLICTS, line, ids.spell) for line in edits.entries.pop(CONFLICTS, {})]
    merged = Part(ours.region, ours.table, chunk, edits.entries.get(ours.table or "", {}), conflicts)
    return part_text(merged, ids.spell), outcome
