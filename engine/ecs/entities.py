"""A world's esper entities. Tiles and still objects get theirs when first asked for."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, Any, cast
from weakref import WeakValueDictionary

import esper
import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.ecs.components import Animated, Placement, Tile
from tilewright.engine.ecs.entity import Entity
from tilewright.engine.ecs.look_table import TILE, Roster, cells_of
from tilewright.engine.ecs.mirror import Mirror
from tilewright.engine.ecs.spawning import drop_made_by
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import Chunk
from tilewright.engine.world.storage.store import Change, RowsChanged

if TYPE_CHECKING:
    from tilewright.engine.world.any_world import AnyWorld
    from tilewright.engine.world.world import World

__all__ = ["Entities", "Entity", "current_world"]

_world_numbers = count(1)
_open: "WeakValueDictionary[str, World]" = WeakValueDictionary()


class Entities:
    def __init__(self, world: "World") -> None:
        self.name = f"tilewright-{next(_world_numbers)}"
        self._world = world
        self._tiles: dict[Index, int] = {}
        self._objects: dict[int, int] = {}
        self._chunks: dict[Index, int] = {}
        self._handed_out: set[int] = set()
        self.answers: dict[tuple[type, ...], tuple[object, Roster]] = {}  # of the latest queries
        _open[self.name] = world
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

    def numbers_of(self, keys: Array) -> list[int]:
        """The entities of tiles, or else of objects, which are made if need be."""
        if len(keys) and keys[0] >= TILE:
            with self.current():
                return [self._tile((a, b, c)) for a, b, c in cells_of(keys).tolist()]
        self.hold(self._world.rows_of(keys))
        with self.current():
            return list(map(self._object, keys.tolist()))

    def of_keys(self, keys: Array) -> list[Entity]:
        return list(map(self.bind, self.numbers_of(keys)))

    def components_of(self, numbers: Sequence[int], component_type: type) -> list[Any]:
        with self.current():
            try:
                return [esper.component_for_entity(number, component_type) for number in numbers]
            except KeyError:
                name = component_type.__name__
                raise TilewrightError(f"Some of these have lost their {name}. Ask for the columns again.") from None

    def drop_made_by(self, holds_module: Callable[[str], bool]) -> None:
        """Takes away what a plugin has spawned, tinted and attached. The data of saved components stays."""
        drop_made_by(self._world, holds_module)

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


def current_world() -> "AnyWorld":
    """The world for which a system is running."""
    if (world := _open.get(esper.current_world)) is None:
        raise TilewrightError("No world is current. Call current_world() from a system's process().")
    return cast("AnyWorld", world)
