"""The handle by which scripts and plugins hold an entity."""

from typing import TYPE_CHECKING, Any, TypeVar

import esper
import numpy as np

from tilewright.engine.ecs.attachments import Owner
from tilewright.engine.ecs.components import Placement, Tile
from tilewright.engine.ecs.look_table import SPAWNED, tile_keys
from tilewright.engine.ecs.looks import Look, Spawned
from tilewright.engine.ecs.saving import data_of, is_saved, require_declared
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.world.world import World

C = TypeVar("C")


class Entity(int):
    """An esper entity that knows its world, so it works whichever esper world is current."""

    _world: "World"

    def get(self, component_type: type[C]) -> C | None:
        """Its component of this class, if it has one."""
        with self._world.entities.current():
            return esper.try_component(self, component_type) if esper.entity_exists(self) else None

    def add(self, component: object) -> None:
        """Attaches a component, in place of any of the same class. A saved one needs an open edit."""
        require_instance(component)
        require_declared(type(component))
        with self._world.entities.current():
            if not esper.entity_exists(self):
                raise TilewrightError("This entity has been despawned. Spawn another.")
            if is_saved(type(component)) and (owner := self._owner()):
                self._save(owner, type(component), data_of(component))
            else:
                esper.add_component(self, component)

    def remove(self, component_type: type) -> None:
        """Takes a component off, if it is there. A saved one needs an open edit."""
        with self._world.entities.current():
            if esper.entity_exists(self) and is_saved(component_type) and (owner := self._owner()):
                self._save(owner, component_type, None)
            elif esper.entity_exists(self):
                esper.try_remove_component(self, component_type)

    @property
    def components(self) -> tuple[Any, ...]:
        """All that it has."""
        with self._world.entities.current():
            return esper.components_for_entity(self) if esper.entity_exists(self) else ()

    @property
    def look(self) -> Look:
        """Moves, turns, scales, tints or hides it on the screen, without editing the map."""
        with self._world.entities.current():
            if not esper.entity_exists(self) or not (key := key_of(self)):
                raise TilewrightError("This entity has been despawned or removed, so it has no look.")
            if not esper.has_component(self, Look):
                esper.add_component(self, Look(self._world.display, key))
            return esper.component_for_entity(self, Look)

    def despawn(self) -> None:
        """Ends a spawned entity. Doing it again does nothing."""
        with self._world.entities.current():
            if esper.entity_exists(self):
                if not esper.has_component(self, Spawned):
                    raise TilewrightError("This is part of the map. Use world.remove(), or look.visible = False.")
                esper.delete_entity(self, immediate=True)
                self._world.display.table.remove(np.array([SPAWNED | self]))

    def _owner(self) -> Owner | None:
        """None for what is no part of the map."""
        if (tile := esper.try_component(self, Tile)) is not None:
            return tile.index, (), 0
        if (placement := esper.try_component(self, Placement)) is not None:
            return self._world.attachments.owner_of(placement.handle)
        if self._world.entities.is_object(self):
            raise TilewrightError("This object has been removed from the world.")
        return None

    def _save(self, owner: Owner, component_type: type, data: str | None) -> None:
        self._world.attachments.put(owner, component_type.__name__, data)
        self._world.entities.mirror.catch_up(Box.of_cell(owner[0]))


def key_of(entity: int) -> int:
    """Its name among the looks, or 0. Its world must be current."""
    if esper.has_component(entity, Spawned):
        return SPAWNED | entity
    if (tile := esper.try_component(entity, Tile)) is not None:
        return int(tile_keys(np.array(tile.index)))
    placement = esper.try_component(entity, Placement)
    return 0 if placement is None else placement.handle


def require_instance(component: object) -> None:
    if isinstance(component, type):
        raise TilewrightError(f"Give a component, not its class. Use {component.__name__}().")
