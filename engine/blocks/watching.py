"""Keeps a map up to date with its tile set and its linked prefabs as their files change."""

from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from tilewright.engine.blocks.cells import refitting
from tilewright.engine.blocks.cells.access import spelled
from tilewright.engine.blocks.grid import PIECES
from tilewright.engine.blocks.pieces import Pieces
from tilewright.engine.blocks.prefabs.links import Link, loaded, rebase
from tilewright.engine.blocks.prefabs.sources import Source
from tilewright.engine.blocks.tileset import TileSet
from tilewright.engine.stamps import changed

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


def set_pieces(world: "BlockWorld", pieces: Pieces) -> None:
    were = {number: world.pieces.known(number) for number in world.usage.numbers()}
    world.store.set_value(PIECES, pieces)
    refitting.refit(world, were)


class Watcher:
    """What it has read is no part of the history. `catch_up` applies it to whichever state the map is in."""

    def __init__(self, world: "BlockWorld") -> None:
        self._world = world
        self.sources: dict[Path, Source] = {}
        self._newer: WeakKeyDictionary[TileSet, TileSet] = WeakKeyDictionary()
        self._renewed: WeakKeyDictionary[Pieces, Pieces] = WeakKeyDictionary()

    def source(self, path: Path) -> Source:
        """Read again if its files have changed."""
        if path not in self.sources or changed(self.sources[path].seen):
            from tilewright.engine.blocks.files.opening import read_source

            self.sources[path] = read_source(path, self._world)
        return self.sources[path]

    def poll(self) -> bool:
        """Reads what has changed, and says whether anything had."""
        world, before = self._world, dict(self.sources)
        tileset = world.tileset
        if (reloaded := tileset.reloaded()) is not tileset:
            self.supersede(reloaded)
        for path in {link.path for link in world.links}:
            self.source(path)
        return reloaded is not tileset or self.sources != before or any(map(self._is_behind, world.links))

    def supersede(self, tileset: TileSet) -> None:
        self._newer[self._world.tileset] = tileset

    def catch_up(self) -> None:
        world = self._world
        tileset = world.tileset
        while tileset in self._newer:
            tileset = self._newer[tileset]
        if tileset is not world.tileset:
            # The same object each time, so that stepping through the history does not rebuild every mesh.
            if (pieces := self._renewed.get(world.pieces)) is None or pieces.tileset is not tileset:
                pieces = self._renewed[world.pieces] = world.pieces.with_tileset(tileset, world.usage.numbers())
            set_pieces(world, pieces)
        if any(map(self._is_behind, world.links)):
            rebase(world, [self._renewed_link(link) for link in world.links])

    def warnings(self) -> list[str]:
        notes: list[str] = []
        for link in self._world.links:
            source = self.sources[link.path]
            outcome = "It is shown as it last was." if link.stamp else "It is left out, and stays in the file."
            if source.problem:
                notes.append(f"{source.problem} {outcome}")
            elif source is not link.source and not self._is_behind(link):
                notes.append(f"{link.path} reaches outside the map at {spelled(link.at)}. Resize the map. {outcome}")
            notes += source.warnings
        return notes

    def _is_behind(self, link: Link) -> bool:
        source = self.sources[link.path]
        return source is not link.source and bool(source.fitted(link.at, link.turns, link.mirror, self._world.bounds))

    def _renewed_link(self, link: Link) -> Link:
        source = self.sources[link.path]
        return link if source is link.source else loaded(link, source, self._world.bounds)
