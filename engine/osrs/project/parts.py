"""A project's files: one for each region and each table, with a JSON object on each line.

The first line says what the file holds. A changed value is written with the base's value before it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.grid import PLANES, REGION_SHAPE, REGION_TILES, region_box, region_key
from tilewright.engine.osrs.merging.file_tables import NAMED_BY
from tilewright.engine.osrs.merging.region_ledger import RegionLedger, storable
from tilewright.engine.osrs.project import FORMAT, VERSION
from tilewright.engine.osrs.project.lines import Head, blaming, check_head, numbered_lines
from tilewright.engine.world.box import Index
from tilewright.engine.world.merging.conflicts import ConflictEntry, text_of
from tilewright.engine.world.merging.difference import ChunkDifference, Entry, key_order
from tilewright.engine.world.merging.entries import ABSENT
from tilewright.engine.world.storage.history import CellPatch

OBJECT_WORDS = {"remove": "removed", "add": "added", "beside": "beside"}
Ids = Callable[[str, Any], Any]  # from a table and an id as one side has it, to that id as the other has it


class PartHead(Head, forbid_unknown_fields=True, omit_defaults=True):
    region: Annotated[int, msgspec.Meta(ge=0, lt=1 << 16)] | None = None
    table: str | None = None
    base: str = ""  # the digest of the base's region
    new: bool = False
    deleted: bool = False


class _Object(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    add: Index | None = None
    remove: Index | None = None
    beside: Index | None = None
    id: int | str
    shape: int
    rotation: int


class _Entry(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    key: str
    was: Any = None
    now: Any


@dataclass
class Part:
    """Its entries and conflicts are as the file spells them. A conflict is the text of its line."""

    region: int | None = None
    table: str | None = None
    chunk: ChunkDifference = field(default_factory=ChunkDifference)
    entries: dict[str, Entry] = field(default_factory=dict)
    conflicts: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.chunk or self.entries or self.conflicts)


def part_text(part: Part, spell: Ids) -> bytes:
    chunk = part.chunk
    head = PartHead(FORMAT, VERSION, part.region, part.table, chunk.digest, not chunk.existed, not chunk.exists)
    lines = [text_of(head)]
    if part.region is not None and chunk.exists:
        lines += _tile_lines(part.region, chunk, spell)
        objects = ((row, word) for word, name in OBJECT_WORDS.items() for row in getattr(chunk, name))
        for (id_, x, y, plane, shape, rotation), word in sorted(objects, key=lambda pair: pair[0][1:4]):
            name = _spelled("id", id_, spell)
            lines.append(f'{{"{word}": [{x}, {y}, {plane}], "id": {name}, "shape": {shape}, "rotation": {rotation}}}')
    for key in sorted(part.entries, key=key_order):
        before, after = part.entries[key]
        was = "" if before == ABSENT else f'"was": {before}, '
        lines.append(f'{{"key": {text_of(key)}, {was}"now": {after}}}')
    return "\n".join([*lines, *sorted(part.conflicts), ""]).encode()


def read_part(path: Path, data: bytes, number: Ids) -> Part:
    """`number` is asked about the ids of new things, which are written as text."""
    lines = numbered_lines(path, data)
    with blaming(path) as place:
        place.line, first = lines[0] if lines else (1, b"")
        check_head(msgspec.json.decode(first, type=Head))
        head = msgspec.json.decode(first, type=PartHead)
        if (head.region is None) == (head.table is None) or (head.new and head.deleted):
            raise TilewrightError('it must name either a "region" or a "table", and not be both new and deleted.')
        part = Part(head.region, head.table, ChunkDifference(not head.new, not head.deleted, head.base))
        tiles: dict[str, dict[int, tuple[int, int]]] = defaultdict(dict)
        decode = msgspec.json.Decoder(dict[str, Any]).decode
        for place.line, text in lines[1:]:
            tree = decode(text)
            if "conflict" in tree:
                conflict = msgspec.convert(tree, ConflictEntry)
                if conflict.at:
                    _flat_index(part, conflict.at)
                part.conflicts.append(text_of(conflict))
            elif part.table is not None:
                entry = msgspec.convert(tree, _Entry)
                if entry.key in part.entries:
                    raise TilewrightError(f"{entry.key[:80]!r} is listed twice. Remove one of the lines.")
                part.entries[entry.key] = Entry(text_of(entry.was), text_of(entry.now))
            elif head.deleted:
                raise TilewrightError('a region that is "deleted" holds nothing. Remove this line.')
            elif "tile" in tree:
                _read_tile(part, tree, tiles, number)
            else:
                _read_object(part, msgspec.convert(tree, _Object), number)
    for layer, values in tiles.items():
        before, after = np.array([values[cell] for cell in sorted(values)], np.int32).T
        part.chunk.cells[layer] = CellPatch(
            layer, region_key(part.region or 0), np.array(sorted(values)), before, after
        )
    return part


def _tile_lines(region: int, chunk: ChunkDifference, spell: Ids) -> Iterable[str]:
    tiles: dict[int, str] = defaultdict(str)
    for layer in filter(chunk.cells.__contains__, RegionLedger.fills):
        patch = chunk.cells[layer]
        names = {value: _spelled(layer, value, spell) for value in np.union1d(patch.before, patch.after).tolist()}
        for cell, before, after in zip(patch.cells.tolist(), patch.before.tolist(), patch.after.tolist(), strict=True):
            tiles[cell] += f', "{layer}": [{names[before]}, {names[after]}]'
    cells = np.array(sorted(tiles), int)
    planes, xs, ys = (np.stack(np.unravel_index(cells, REGION_SHAPE), 1) + region_box(region).low).T.tolist()
    places = zip(xs, ys, planes, cells.tolist(), strict=True)
    return [f'{{"tile": [{x}, {y}, {plane}]{tiles[cell]}}}' for x, y, plane, cell in places]


def _spelled(column: str, value: int, spell: Ids) -> str:
    name = spell(NAMED_BY[column], value) if column in NAMED_BY else value
    return text_of(name) if isinstance(name, str) else str(name)


def _value(column: str, written: Any, number: Ids) -> int:
    if isinstance(written, str) and column in NAMED_BY:
        return number(NAMED_BY[column], written)
    return storable(column, written)


def _flat_index(part: Part, at: Any) -> int:
    x, y, plane = at
    if part.region is None or (x >> 6, y >> 6) != (part.region >> 8, part.region & 255) or not 0 <= plane < PLANES:
        raise TilewrightError(f"{x}, {y} on plane {plane} is not in this file's region. Correct it, or move the line.")
    return (plane * REGION_TILES + x % REGION_TILES) * REGION_TILES + y % REGION_TILES


def _read_tile(part: Part, tree: dict[str, Any], tiles: dict[str, dict[int, tuple[int, int]]], number: Ids) -> None:
    cell = _flat_index(part, msgspec.convert(tree.pop("tile"), Index))
    for layer, pair in tree.items():
        if layer not in RegionLedger.fills:
            raise TilewrightError(f"a tile has no {layer[:40]!r}. Use any of: {', '.join(RegionLedger.fills)}.")
        if type(pair) is not list or len(pair) != 2:
            raise TilewrightError(f'"{layer}" must be the old value and the new one, as in [0, 1]. Correct it.')
        if cell in tiles[layer]:
            raise TilewrightError(f'the "{layer}" of this tile are listed twice. Remove one of the lines.')
        tiles[layer][cell] = _value(layer, pair[0], number), _value(layer, pair[1], number)
    overlay = RegionLedger.aspects["overlay"]
    if not tree.keys().isdisjoint(overlay) and not tree.keys() >= set(overlay):
        raise TilewrightError(f"{', '.join(overlay)} go together. Give all three.")


def _read_object(part: Part, line: _Object, number: Ids) -> None:
    words = [word for word in OBJECT_WORDS if getattr(line, word)]
    if len(words) != 1:
        raise TilewrightError(f"an object has exactly one of: {', '.join(OBJECT_WORDS)}. Correct it.")
    _flat_index(part, at := getattr(line, words[0]))
    row = _value("id", line.id, number), *at, storable("shape", line.shape), storable("rotation", line.rotation)
    getattr(part.chunk, OBJECT_WORDS[words[0]]).append(row)
