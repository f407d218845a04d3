"""Puts the saved components of the store on esper entities, so that they are found like any others."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import esper

from tilewright.engine.ecs.saving import Declared, component_from
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.chunks import chunk_key
from tilewright.engine.world.storage.paging import PagedStore

if TYPE_CHECKING:
    from tilewright.engine.world.world import World


class Mirror:
    """A chunk's components wait until it is in memory, or until a query wants them."""

    def __init__(self, world: "World", tile: Callable[[Index], int], placed: Callable[[int], int]) -> None:
        self._world = world
        self._tile, self._placed = tile, placed
        self._classes = Declared.classes
        self._waiting: dict[Index, set[Index]] = {}  # cells, by chunk
        self._shown: dict[Index, list[tuple[int, type]]] = {}  # by cell

    def catch_up(self, wanted: Box | None = None) -> None:
        """The world must be esper's current one."""
        world, shape = self._world, self._world.store.shape
        changed = world.attachments.take_changed()
        if self._classes is not Declared.classes:
            self._classes = Declared.classes
            changed |= world.attachments.by_cell.keys()
        for cell in changed:
            for entity, component_type in self._shown.pop(cell, ()):
                esper.try_remove_component(entity, component_type)
            self._waiting.setdefault(chunk_key(cell, shape), set()).add(cell)
        if self._waiting:
            paged = isinstance(world.store, PagedStore)
            due = self._waiting.keys() & world.store.chunks.keys() if paged else set(self._waiting)
            if wanted:
                due |= {key for key in self._waiting if not Box.of_chunk(key, shape).overlap(wanted).empty}
            for key in due:
                for cell in sorted(self._waiting.pop(key)):
                    self._show(cell)

    def _show(self, cell: Index) -> None:
        attachments = self._world.attachments
        known = sorted(each for each in attachments.by_cell.get(cell, ()) if each.component in self._classes)
        owners = attachments.owners_at(cell) if any(each.object for each in known) else {}
        handles = {owner: handle for handle, owner in owners.items()}
        for each in known:
            component = component_from(self._classes[each.component], each.data)
            if component is not None and (not each.object or each.owner in handles):
                entity = self._placed(handles[each.owner]) if each.object else self._tile(cell)
                esper.add_component(entity, component)
                self._shown.setdefault(cell, []).append((entity, type(component)))
