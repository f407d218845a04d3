"""Builds a world from a file's contents and its linked prefabs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells import refitting
from tilewright.engine.blocks.files.schema import Contents, LinkEntry
from tilewright.engine.blocks.grid import COLLIDABLE, FILLS, FLAG_NAMES, FLAGS, LINKS, TILES
from tilewright.engine.blocks.objects import unmatched, without
from tilewright.engine.blocks.pieces import KnownTile, Pieces, nameless, numbers_in
from tilewright.engine.blocks.prefabs.links import Link, loaded
from tilewright.engine.blocks.prefabs.sources import Source
from tilewright.engine.blocks.tileset import TileSet
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.ecs.attachments import COMPONENTS
from tilewright.engine.world.box import Box
from tilewright.engine.world.markers.collection import MARKERS
from tilewright.engine.world.merging.conflicts import CONFLICTS


def filled_world(path: Path, contents: Contents, tileset: TileSet, sources: Sequence[Source]) -> BlockWorld:
    """`sources` has one for each link."""
    used = numbers_in(contents.runs[TILES].values, contents.objects["id"])
    tiles = contents.tiles
    if tiles is None:
        tiles = [nameless(place) for place in range(1, max(used, default=0) + 1)]
    world = BlockWorld(path, Pieces(tileset, tiles), contents.size, contents.chunk, contents.light)
    were = {number: tiles[number - 1] if contents.tiles is not None else world.pieces.known(number) for number in used}
    with world.store.filling():
        world.store.set_value(FLAG_NAMES, tuple(sorted(contents.flag_names.items())))
        world.store.set_value(CONFLICTS, contents.conflicts)
        world.store.set_value(MARKERS, contents.markers)
        links = [_placed(world, entry, source) for entry, source in zip(contents.links, sources, strict=True)]
        _fill_cells(world, contents, were)
        linked = world.rows_in(world.bounds)
        world.remove_rows(linked["handle"][~unmatched(linked, contents.removed)])
        world.add_rows(without(contents.objects, linked))
        if not all(link.stamp for link in links):
            erased, removed = contents.runs[TILES].cells_holding(0), without(contents.removed, linked)
            links = [link if link.stamp else holding(world, link, erased, removed) for link in links]
        world.store.set_value(LINKS, tuple(links))
        refitting.mend(world, world.bounds, world.usage.numbers() if links else used, refitting.reshaped(world, were))
        world.store.set_value(COMPONENTS, contents.components)
    return world


def _placed(world: BlockWorld, entry: LinkEntry, source: Source) -> Link:
    world.watcher.sources[source.path] = source
    link = Link(source.path, entry.at, entry.turns, entry.mirror, entry.skip_empty, entry.size or (1, 1, 1))
    if (link := loaded(link, source, world.bounds)).stamp:
        world.paste(link.stamp, entry.at, skip_empty=entry.skip_empty)
    return link


def holding(world: BlockWorld, link: Link, erased: Array, removed: Array) -> Link:
    rows = removed[world.inside(removed, link.box)]
    for column, start in zip(world.cell_columns, link.at, strict=True):
        rows[column] -= start
    return replace(link, erased=erased[link.box.holds_each(erased)] - link.at, removed=rows)


def _fill_cells(world: BlockWorld, contents: Contents, were: dict[int, KnownTile]) -> None:
    store, shape = world.store, world.store.shape
    runs = {name: each.by_chunk(shape) for name, each in contents.runs.items()}
    usual_flags = np.zeros(len(world.pieces), np.uint16)
    usual_flags[[number for number, tile in were.items() if tile.collidable]] = COLLIDABLE
    for key in sorted({key for each in runs.values() for key in each}):
        box, linked = Box.of_chunk(key, shape), key in store.chunks
        layers = {
            name: store.read(name, box, fill)
            for name, fill in FILLS.items()
            if linked or key in runs[name] or name in (TILES, FLAGS)
        }
        own = np.empty(0, np.intp)
        for name, layer in layers.items():
            flat = layer.reshape(-1)
            if name == FLAGS:
                flat[own] = usual_flags.take(layers[TILES].take(own))
            elif linked:
                flat[own] = FILLS[name]
            if part := runs[name].get(key):
                places = part.places_in(box)
                flat[places] = np.repeat(part.values.astype(layer.dtype), part.lengths)
                own = places if name == TILES else own
        flags = refitting.follow_collidable(world, were, layers[TILES], layers[FLAGS])
        if flags is not layers[FLAGS]:
            layers[FLAGS].put(own, flags.take(own))
        for name, layer in layers.items():
            store.write(name, box, layer)
