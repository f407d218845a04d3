"""Merges map files where they cannot reach their tile set and prefabs, as when git hands over copies of them.

Tiles are then known by name alone, and links are not pasted. What was erased from a link is held for the time of the
merge as a cell or object with an impossible rotation, so that it is merged like any other.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from tilewright.engine.blocks.cells.access import NO_CELLS, cells_where
from tilewright.engine.blocks.files.filling import filled_world, holding
from tilewright.engine.blocks.files.reading import read_contents
from tilewright.engine.blocks.files.runs import NO_RUNS
from tilewright.engine.blocks.files.schema import FORMAT, Contents
from tilewright.engine.blocks.files.writing import encoded
from tilewright.engine.blocks.grid import LINKS, ROTATIONS, TILES
from tilewright.engine.blocks.ledger import ERASED
from tilewright.engine.blocks.pieces import numbers_in
from tilewright.engine.blocks.prefabs.sources import Source
from tilewright.engine.blocks.tileset import empty_tileset
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box
from tilewright.engine.world.merging.carrying import merge
from tilewright.engine.world.merging.ledger import Outcome
from tilewright.engine.world.merging.objects import exchange


def merge_map_files(paths: Sequence[Path], texts: Sequence[bytes]) -> tuple[bytes, Outcome]:
    """Base, ours and theirs. The base is empty if both sides have added the file."""
    ours, theirs = (read_contents(text, path) for text, path in zip(texts[1:], paths[1:], strict=True))
    base = read_contents(texts[0], paths[0]) if texts[0].strip() else _emptied(ours)
    if any(contents.tiles is None for contents in (base, ours, theirs)):
        raise TilewrightError(f'Only maps whose "format" is "{FORMAT}" are merged for git. Merge this one by hand.')
    _learn_shapes(ours, theirs)
    tileset = theirs.tileset if ours.tileset == base.tileset else ours.tileset
    names = sorted({link.prefab for contents in (base, ours, theirs) for link in contents.links} | {tileset or ""})
    places = {name: paths[1].absolute() / str(number) for number, name in enumerate(names)}  # nothing can be there
    with ExitStack() as stack:
        worlds = [stack.enter_context(_world(paths[1], each, places, tileset or "")) for each in (base, ours, theirs)]
        with worlds[1].store.filling():
            outcome = merge(*(world.ledger for world in worlds))
            _take_out_erased(worlds[1])
        if theirs.tileset not in (base.tileset, tileset):
            outcome.notes.append(f'Theirs names the tile set "{theirs.tileset}". Ours, "{tileset}", is kept.')
        return encoded(worlds[1], paths[1].parent), outcome


def _learn_shapes(ours: Contents, theirs: Contents) -> None:
    """A file records the shapes of only the tiles that it uses."""
    assert ours.tiles is not None and theirs.tiles is not None
    used, theirs_used = (numbers_in(each.runs[TILES].values, each.objects["id"]) for each in (ours, theirs))
    known = {theirs.tiles[number - 1].name: theirs.tiles[number - 1] for number in theirs_used}
    known |= {ours.tiles[number - 1].name: ours.tiles[number - 1] for number in used}
    ours.tiles = [known.get(tile.name, tile) for tile in ours.tiles]


def _emptied(model: Contents) -> Contents:
    return Contents(model.size, model.chunk, model.tileset, model.light, dict.fromkeys(model.runs, NO_RUNS), [])


def _world(path: Path, contents: Contents, places: dict[str, Path], tileset: str) -> BlockWorld:
    sources = [Source(places[link.prefab], frozenset(), problem="It is not read.") for link in contents.links]
    world = filled_world(path, contents, empty_tileset(places[tileset]), sources)
    world.link_names = {place: name for name, place in places.items()}
    with world.store.filling():
        world.store.write_cells(ROTATIONS, contents.runs[TILES].cells_holding(0), np.uint8(ERASED))
        removed = contents.removed.copy()
        removed["rotation"] += ERASED
        exchange(world.ledger, [], world.ledger.rows(removed), {})
    return world


def _take_out_erased(world: BlockWorld) -> None:
    store, rows = world.store, world.rows_in(world.bounds)
    boxes = {key: Box.of_chunk(key, store.shape) for key in world.chunk_keys()}
    cells = np.concatenate(
        [NO_CELLS, *(cells_where(store.array(ROTATIONS, k) == ERASED) + boxes[k].low for k in boxes)]
    )
    store.write_cells(ROTATIONS, cells, np.uint8(0))
    removed = rows[rows["rotation"] >= ERASED]
    world.remove_rows(removed["handle"])
    removed["rotation"] -= ERASED
    store.set_value(LINKS, tuple(holding(world, link, cells, removed) for link in world.links))
