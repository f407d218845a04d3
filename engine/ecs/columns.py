"""Entities as numpy columns, so that no Python loop runs over them."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.ecs.components import Animated, Placement, Tile
from tilewright.engine.ecs.look_table import NO_ROW, SPAWNED, Roster, cells_of
from tilewright.engine.ecs.looks import RULES, Look, checked
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.chunks import by_chunk

if TYPE_CHECKING:
    from tilewright.engine.ecs.entity import Entity
    from tilewright.engine.world.world import World


class Fields:
    """One component of many entities. Each of its fields is an array, with a row for each entity."""

    def __init__(
        self, names: Sequence[str], read: Callable[[str], Array], write: Callable[[str, Any], None] | None = None
    ) -> None:
        vars(self).update(_names=names, _read=read, _write=write, _lent=None)

    def __getattr__(self, name: str) -> Any:
        if name not in self._names:
            raise AttributeError(f"There is no column {name!r}. Use one of: {', '.join(self._names)}.")
        if self._lent is not None and self._write:
            return self._lent[name] if name in self._lent else self._lent.setdefault(name, self._read(name))
        values = self._read(name)
        values.flags.writeable = False
        return values

    def __setattr__(self, name: str, values: Any) -> None:
        if name not in self._names or not self._write:
            raise TilewrightError(f"The column {name!r} cannot be assigned. Change a map with its layers or objects.")
        if self._lent is None or self._lent.get(name) is not values:
            self._write(name, values)
            if self._lent:
                self._lent.pop(name, None)

    def __dir__(self) -> Sequence[str]:
        return self._names

    def _lend(self) -> None:
        vars(self)["_lent"] = {}

    def _take_back(self) -> dict[str, Array]:
        lent, vars(self)["_lent"] = self._lent or {}, None
        return lent


class Columns:
    """A fixed list of entities. Inside `with`, its arrays can be changed in place, which takes effect at the end."""

    def __init__(self, world: "World", components: Sequence[type], roster: Roster) -> None:
        self._world, self._components, self._roster = world, components, roster
        self._keys, self._numbers = roster.keys, roster.numbers
        self._fields: dict[type, Fields] = {}

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, component_type: type) -> Fields:
        if component_type is not Look and component_type not in self._components:
            raise TilewrightError(f"These columns have no {component_type!r:.60}. Name it in world.columns().")
        if component_type not in self._fields:
            self._fields[component_type] = self._fields_of(component_type)
        return self._fields[component_type]

    def __enter__(self) -> tuple[Fields, ...]:
        for component_type in (Look, *self._components):
            self[component_type]._lend()
        return tuple(self[component_type] for component_type in self._components)

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        changed = [(fields, fields._take_back()) for fields in self._fields.values()]
        for fields, lent in () if failure else changed:
            for name, values in lent.items():
                fields._write(name, values)

    @cached_property
    def entities(self) -> list["Entity"]:
        """In the order of the rows."""
        entities = self._world.entities
        return entities.of_keys(self._keys) if self._numbers is None else list(map(entities.bind, self._numbers))

    def _fields_of(self, component_type: type) -> Fields:
        world = self._world
        if component_type is Look:
            return Fields(list(RULES), self._read_look, self._write_look)
        if component_type is Placement:
            return Fields((world.object_type.names or ())[1:], lambda name: self._objects[name].copy())
        if component_type is Animated:
            return Fields(["sequence"], self._sequences)
        if component_type is Tile:
            return Fields(["index", *world.layers], self._read_tiles)
        parts: list[Any] = []
        known = dataclasses.fields(component_type) if dataclasses.is_dataclass(component_type) else ()

        def read(name: str) -> Array:
            parts[:] = world.entities.components_of(self._numbers or [], component_type)
            return np.array([getattr(part, name) for part in parts])

        def write(name: str, values: Any) -> None:
            for part, value in zip(parts, np.broadcast_to(values, read(name).shape).tolist(), strict=True):
                setattr(part, name, tuple(value) if isinstance(getattr(part, name), tuple) else value)

        frozen = not known or component_type.__dataclass_params__.frozen  # type: ignore[attr-defined]
        return Fields([field.name for field in known], read, None if frozen else write)

    @cached_property
    def _objects(self) -> Array:
        """As they were when first read."""
        rows = self._world.rows_of(self._keys)
        if len(rows) < len(self):
            raise TilewrightError("Some of these objects have been removed. Ask for the columns again.")
        order = rows["handle"].argsort()
        return rows.take(order[rows["handle"].searchsorted(self._keys, sorter=order)])

    def _sequences(self, _: str) -> Array:
        ids, places = np.unique(self._objects["id"], return_inverse=True)
        return np.array(list(map(self._world.sequence_of, ids.tolist())), np.int32)[places]

    def _read_tiles(self, name: str) -> Array:
        cells = cells_of(self._keys)
        if name == "index":
            return cells
        values = np.empty(len(cells), np.int64)
        for _, places in by_chunk(cells, self._world.store.shape):
            box = Box.around(cells[places])
            a, b, c = map(slice, *box)
            values[places] = self._world.layers[name][a, b, c][tuple((cells[places] - box.low).T)]
        return values

    def _rows(self) -> Array:
        return self._roster.rows_in(self._world.display.table)

    def _read_look(self, name: str) -> Array:
        return self._world.display.table.columns[name].take(self._rows(), 0)

    def _write_look(self, name: str, given: Any) -> None:
        table, values = self._world.display.table, checked(name, given, (len(self),))
        if not (rows := self._rows()).all():
            differs = (values != table.columns[name][NO_ROW]).reshape(len(self), -1).any(1)
            if len(fresh := self._keys[(rows == NO_ROW) & differs & (self._keys > 0) & (self._keys < SPAWNED)]):
                table.add(fresh)
        table.write(name, self._rows(), values)
