"""A world's esper entities. Tiles and still objects get theirs when first asked for."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count, product
from math import prod
from typing import TYPE_CHECKING, Any

import esper
import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.ecs.components import Animated, Placement, Tile
from tilewright.engine.ecs.entity import Entity
from tilewright.engine.ecs.mirror import Mirror
from tilewright.engine.ecs.saving import is_saved
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.chunks import Chunk
from tilewright.engine.world.store import CHUNKS, Change, RowsChanged

if TYPE_CHECKING:
    from tilewright.engine.world.world import World

__all__ = ["Entities", "Entity"]

MOST_NEW_ENTITIES = 1_000_000  # a million take about 8 s and 600 MB
_world_numbers = count(1)


class Entities:
    def __init__(self, world: "World") -> None:
        self.name = f"tilewright-{next(_world_numbers)}"
        self._world = world
        self._tiles: dict[Index, int] = {}
        self._objects: dict[int, int] = {}
        self._chunks: dict[Index, int] = {}
        self._handed_out: set[int] = set()
        self.mirror = Mirror(world, self._tile, self._object)
        world.store.listeners.append(self._follow)
        world.store.arrival_listeners.append(self._add_chunk)
        world.store.departure_listeners.append(self._drop_chunk)

    @contextmanager
    def current(self) -> Iterator[None]:
        """Makes this world the one that esper's functions act on."""
        with self._switched():
            self.mirror.catch_up()
            yield

    @contextmanager
    def _switched(self) -> Iterator[None]:
        """For listeners, which may hear of a change that is half made."""
        self._world._require_open()
        previous = esper.current_world
        esper.switch_world(self.name)
        try:
            yield
        finally:
            esper.switch_world(previous if previous in esper.list_worlds() else "default")  # it may have closed

    def close(self) -> None:
        if esper.current_world == self.name:
            esper.switch_world("default")
        if self.name in esper.list_worlds():
            esper.delete_world(self.name)

    def of_tile(self, index: Index) -> Entity:
        with self.current():
            self.mirror.catch_up(Box.of_cell(index))
            return self.bind(self._tile(index))

    def of_object(self, handle: int) -> Entity:
        with self.current():
            return self.bind(self._object(handle))

    def is_object(self, entity: int) -> bool:
        return entity in self._objects.values()

    def hold(self, rows: Array) -> None:
        """Gives these objects entities now."""
        with self.current():
            for handle in rows["handle"].tolist():
                if handle not in self._objects:
                    self._objects[handle] = esper.create_entity()
            self._dress(rows)

    def release(self, handles: Array) -> None:
        """Deletes these objects' entities, except those that someone may have kept or added to."""
        with self.current():
            for handle in handles.tolist():
                if handle in self._objects and self._unclaimed(self._objects[handle]):
                    esper.delete_entity(self._objects.pop(handle), immediate=True)

    def query(self, components: Sequence[type], box: Box | None) -> list[tuple[Entity, tuple[Any, ...]]]:
        with self.current():
            wanted = set(components)
            self.mirror.catch_up((box or self._world.bounds) if any(map(is_saved, wanted)) else None)
            if wanted == {Tile}:
                self._make_tiles(box)
            elif wanted and wanted <= {Placement, Animated}:
                self._make_objects(box, animated_only=Animated in wanted)
            found: list[tuple[int, Any]] = sorted(esper.get_components(*components), key=lambda pair: pair[0])
            if box is not None:
                handles = set(self._world.rows_in(box)["handle"].tolist())
                found = [pair for pair in found if _lies_in(pair[0], box, handles)]
            if self._tiles and self._world.store.values.get(CHUNKS):
                found = [pair for pair in found if not self._is_deleted_tile(pair[0])]
            return [(self.bind(entity), parts) for entity, parts in found]

    def _is_deleted_tile(self, entity: int) -> bool:
        tile = esper.try_component(entity, Tile)
        return tile is not None and not self._world.chunk_keys_in(Box.of_cell(tile.index))

    def _make_tiles(self, box: Box | None) -> None:
        boxes = [part for whole in self._world.cell_boxes() if not (part := whole.overlap(box or whole)).empty]
        _refuse_too_many(sum(prod(part.shape) for part in boxes))
        for (a, b, c), (d, e, f) in boxes:
            for index in product(range(a, d), range(b, e), range(c, f)):
                self._tile(index)

    def _make_objects(self, box: Box | None, *, animated_only: bool) -> None:
        rows = self._world.rows_in(box or Box((0, 0, 0), (1 << 15, 1 << 15, 1 << 15)))
        if animated_only:
            moving = [id_ for id_ in np.unique(rows["id"]).tolist() if self._world.sequence_of(id_) >= 0]
            rows = rows[np.isin(rows["id"], moving)]
        _refuse_too_many(len(rows))
        self.hold(rows)

    def _tile(self, index: Index) -> int:
        if index not in self._tiles:
            self._tiles[index] = esper.create_entity(Tile(self._world, index))
        return self._tiles[index]

    def _object(self, handle: int) -> int:
        if handle not in self._objects:
            self._objects[handle] = esper.create_entity()
            self._dress(self._world.rows_of(np.array([handle])))
        return self._objects[handle]

    def bind(self, number: int) -> Entity:
        self._handed_out.add(number)
        entity = Entity(number)
        entity._world = self._world
        return entity

    def _unclaimed(self, entity: int) -> bool:
        parts: tuple[object, ...] = esper.components_for_entity(entity)
        return entity not in self._handed_out and all(isinstance(part, Placement | Animated | Chunk) for part in parts)

    def _dress(self, rows: Array) -> None:
        for handle, object_id in zip(rows["handle"].tolist(), rows["id"].tolist(), strict=True):
            entity = self._objects.get(handle)
            if entity is not None and not esper.has_component(entity, Placement):
                placement = Placement(self._world, handle)
                esper.add_component(entity, placement)
                if self._world.sequence_of(object_id) >= 0:
                    esper.add_component(entity, Animated(self._world, placement))

    def _follow(self, change: Change) -> None:
        """A removed object keeps its entity and any plugin's components, so that undo brings it back whole."""
        if isinstance(change, RowsChanged) and self._objects:
            with self._switched():
                for handle in self._objects.keys() & change.removed["handle"].tolist():
                    esper.try_remove_component(self._objects[handle], Placement)
                    esper.try_remove_component(self._objects[handle], Animated)
                # An object that moves between chunks is announced twice, in either order.
                handles = np.concatenate([change.removed["handle"], change.added["handle"]])
                self._dress(self._world.rows_of(handles))

    def _add_chunk(self, chunk: Chunk) -> None:
        with self._switched():
            if chunk.key in self._chunks:
                esper.add_component(self._chunks[chunk.key], chunk)
            else:
                self._chunks[chunk.key] = esper.create_entity(chunk)

    def _drop_chunk(self, key: Index) -> None:
        with self._switched():
            if self._unclaimed(self._chunks[key]):
                esper.delete_entity(self._chunks.pop(key), immediate=True)
            else:
                esper.try_remove_component(self._chunks[key], Chunk)


def _lies_in(entity: int, box: Box, handles: set[int]) -> bool:
    if (tile := esper.try_component(entity, Tile)) is not None:
        return box.holds(tile.index)
    placement = esper.try_component(entity, Placement)
    return placement is not None and placement.handle in handles


def _refuse_too_many(entities: int) -> None:
    if entities > MOST_NEW_ENTITIES:
        raise TilewrightError(
            f"This query would make {entities:,} entities, and the limit is {MOST_NEW_ENTITIES:,}. "
            "Give it a smaller box=, or read the layers as arrays."
        )
