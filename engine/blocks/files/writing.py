"""A map as the text of our format: the same bytes for the same map, and one line for each small part of it."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.files.finding import name_for
from tilewright.engine.blocks.files.runs import Runs, joined, rows_of, runs_in
from tilewright.engine.blocks.files.schema import FORMAT, VERSION, LinkEntry, ObjectEntry, TileEntry
from tilewright.engine.blocks.grid import FILLS, FLAG_NAMES, FLAGS, TILES, WHITE
from tilewright.engine.blocks.objects import in_order, like, offsets_of, without
from tilewright.engine.blocks.pieces import ONE_CELL
from tilewright.engine.blocks.prefabs.links import base_of, same_cells
from tilewright.engine.ecs import attachment_file
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box
from tilewright.engine.world.markers.file import entries_of
from tilewright.engine.world.merging.conflicts import CONFLICTS, conflict_entries

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


def encoded(world: "BlockWorld", folder: Path) -> bytes:
    def name(path: Path) -> str:
        return world.link_names.get(path) or name_for(path, folder)

    with base_of(world, world.links) as base:
        cells = {key: _list(rows_of(runs), 2) for key, runs in _own_runs(world, base).items() if len(runs.values)}
        present, linked = world.rows_in(world.bounds), base.rows_in(base.bounds)
        removed = without(linked, present)
        removed_entries = _object_entries(base, removed)
    links = (
        LinkEntry(name(link.path), link.at, link.turns, link.mirror, link.skip_empty, link.size) for link in world.links
    )
    keys = {
        "format": _line(FORMAT),
        "version": _line(VERSION),
        "size": _line(world.size),
        "chunk": _line(world.store.shape),
        "tileset": _line(name(world.tileset.path)),
        "light": _line(world.light_settings),
        "flags": _object({str(bit): _line(name) for bit, name in world.store.values[FLAG_NAMES]}, 1),
        "tiles": _list(_tile_entries(world), 1),
        "links": _list(links, 1),
        "cells": _object(cells, 1),
        # An object that doubles a linked one is listed with it, since reading counts the linked one as listed.
        "objects": _list(_object_entries(world, like(present, without(present, linked))), 1),
        "removed": _list(removed_entries, 1),
    }
    if world.markers:
        keys["markers"] = _list(entries_of(world.markers), 1)
    if attachments := world.attachments.all:
        keys["components"] = _list(attachment_file.entries_of(attachments, world.object_type), 1)
    if conflicts := world.store.values[CONFLICTS]:
        keys["conflicts"] = _list(conflict_entries(conflicts), 1)
    return _object(keys, 0) + b"\n"


def _own_runs(world: "BlockWorld", base: "BlockWorld") -> dict[str, Runs]:
    """Each cell that differs from the base is listed under `tiles`, and elsewhere if it is not as a new one is."""
    store, parts = world.store, {name: list[Runs]() for name in FILLS}
    new_flags = world.pieces.new_flags(world.usage.numbers())
    for key in {*world.chunk_keys(), *base.chunk_keys()}:
        box = Box.of_chunk(key, store.shape)
        own = ~same_cells(world, base, box)
        layers = {name: store.read(name, box, fill) for name, fill in FILLS.items()}
        for name, layer in layers.items():
            usual = new_flags.take(layers[TILES]) if name == FLAGS else FILLS[name]
            if (listed := own if name == TILES else own & (layer != usual)).any():
                parts[name].append(runs_in(layer, listed, box.low))
    return {name: joined(runs) for name, runs in parts.items()}


def _tile_entries(world: "BlockWorld") -> list[TileEntry]:
    """Only tiles in use have their shape recorded, since finding it means reading their models."""
    pieces, used, entries = world.pieces, set(world.usage.numbers()), []
    for number in range(1, len(pieces)):
        tile = pieces.known(number) if number in used else pieces.remembered(number)
        entries.append(entry := TileEntry(number, tile.name, tile.fingerprint))
        if number in used:
            entry.collidable, entry.footprint = tile.collidable, None if tile.footprint == ONE_CELL else tile.footprint
    return entries


def _object_entries(world: "BlockWorld", rows: Array) -> list[ObjectEntry]:
    rows = in_order(rows)
    columns = rows["id"], world.cells_of(rows), offsets_of(rows), rows["rotation"], rows["tint"]
    return [
        ObjectEntry(
            world.name_of(id_),
            cell,
            offset if any(offset) else None,
            rotation,
            None if tint == WHITE else f"#{tint:08x}",
        )
        for id_, cell, offset, rotation, tint in zip(*map(np.ndarray.tolist, columns), strict=True)
    ]


def _line(value: Any) -> bytes:
    try:
        return msgspec.json.format(msgspec.json.encode(value), indent=0)
    except UnicodeError:
        raise TilewrightError(f"{value!a:.200} is not Unicode text, so a map cannot hold it. Rename it.") from None


def _list(items: Iterable[Any], depth: int) -> bytes:
    return b"[" + _lines([msgspec.json.encode(item) if depth > 1 else _line(item) for item in items], depth) + b"]"


def _object(values: dict[str, bytes], depth: int) -> bytes:
    return b"{" + _lines([_line(key) + b": " + value for key, value in values.items()], depth) + b"}"


def _lines(lines: list[bytes], depth: int) -> bytes:
    indent = b"\n" + b" " * (depth + 1)
    return indent + (b"," + indent).join(lines) + indent[:-1] if lines else b""
