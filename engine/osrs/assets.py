"""Object definitions and models that edits have made. They lie over the cache's own, before and after a save."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, TypeAlias

import msgspec
import numpy as np

from tilewright.engine.osrs.cache import Cache, GroupChange, GroupRemoval, GroupWrite
from tilewright.engine.osrs.definitions import CONFIGS, MODELS, OBJECT_DEFINITIONS, Additions, Definitions, stored_files
from tilewright.engine.osrs.formats.objects import ObjectDefinition
from tilewright.engine.osrs.grid import PLANES
from tilewright.engine.world.box import Box
from tilewright.engine.world.journal.values import ENTRIES, ValueCodec
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.storage.changes import Change, ValueChanged

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

DEFINITIONS, MODELS_ADDED = "definitions", "models"  # the store's values
Files: TypeAlias = tuple[tuple[int, bytes], ...]  # by ascending id, as this cache stores it; empty hides one

_ON_THE_MAP = attrgetter("map_scene", "map_icon", "map_element", "width", "length", "is_interactive")


def with_files(files: Files, more: Mapping[int, bytes]) -> Files:
    return tuple(sorted({**dict(files), **more}.items()))


def next_object_id(world: "OsrsWorld") -> int:
    return max(world.definitions.objects.files, default=-1) + 1


def next_model_id(world: "OsrsWorld") -> int:
    return max(world.definitions.model_ids(), default=-1) + 1


class Assets:
    def __init__(self, world: "OsrsWorld") -> None:
        self._world = world
        self.additions = Additions()
        self.map_changes = 0  # how often an edited definition has changed what the minimap shows
        # What saves have written over, with None for nothing, so that undoing and saving again puts it back.
        self._replaced: dict[str, dict[int, bytes | None]] = {DEFINITIONS: {}, MODELS_ADDED: {}}
        self._widest: dict[int, int] = {}  # the longest side that each edited object has had
        self._changed: set[int] = set()  # the objects that the latest change concerned
        world.store.values.update({DEFINITIONS: (), MODELS_ADDED: ()})
        world.store.listeners.append(self._note)

    def boxes_changed(self) -> Iterator[Box]:
        """Around the objects whose definition or model has just changed, in each region that is in memory."""
        objects = self._world.definitions.objects
        for chunk in self._world.store.chunks.values() if self._changed else ():
            rows = chunk.tables[OBJECTS]
            looks = {id_: objects[id_] for id_ in np.unique(rows["id"]).tolist()}
            ids = [id_ for id_, look in looks.items() if not self._changed.isdisjoint((id_, *_states(look)))]
            if len(rows := rows[np.isin(rows["id"], ids)]):
                side = max(self._widest.get(id_, 1) for id_ in ids)
                west, south, east, north = (int(end(rows[axis])) for end in (np.min, np.max) for axis in "xy")
                yield Box((0, west, south), (PLANES, east + side, north + side))

    def writes(self, cache: Cache) -> list[GroupChange]:
        """What makes a cache hold these. Its other definitions are carried over as they are."""
        if not self.additions.objects and not self.additions.models:
            return []
        on_disk, writes = Definitions(cache), list[GroupChange]()
        for id_, data in self.additions.models:
            if data != on_disk.model_file(id_):
                writes.append(GroupWrite(MODELS, id_, {0: data}) if data else GroupRemoval(MODELS, id_))
        stored = stored_files(cache.files(CONFIGS, OBJECT_DEFINITIONS))
        if changed := {id_: data for id_, data in self.additions.objects if data != stored.get(id_)}:
            files = {id_: data for id_, data in changed.items() if data}
            writes.append(GroupWrite(CONFIGS, OBJECT_DEFINITIONS, files, without=frozenset(changed.keys() - files)))
        return writes

    def before_saving(self) -> None:
        if self.additions.objects or self.additions.models:
            on_disk = Definitions(self._world.files.cache)
            for name, read in ((DEFINITIONS, on_disk.object_file), (MODELS_ADDED, on_disk.model_file)):
                for id_, _ in self._world.store.values[name]:
                    self._replaced[name].setdefault(id_, read(id_))

    def journal_codecs(self) -> dict[str, ValueCodec]:
        """Undo past a save drops an entry, which a world that is opened afresh never had: it needs the old file."""

        def pack(replaced: Mapping[int, bytes | None], before: Files, after: Files) -> object:
            dropped = (id_ for id_ in dict(before).keys() - dict(after).keys() if id_ in replaced)
            return ENTRIES.pack(before, with_files(after, {id_: replaced[id_] or b"" for id_ in dropped}))

        def unpack(world: "OsrsWorld", present: Files, packed: object) -> Files:
            return msgspec.convert(ENTRIES.unpack(world, present, packed), Files)

        return {name: ValueCodec(partial(pack, replaced), unpack) for name, replaced in self._replaced.items()}

    def _note(self, change: Change) -> None:
        if not isinstance(change, ValueChanged):
            return
        world, before = self._world, self.additions
        objects, models = (
            tuple(sorted((replaced | {id_: data or None for id_, data in world.store.values[name]}).items()))
            for name, replaced in self._replaced.items()
        )
        if (after := Additions(world.new_floors, objects, models)) == before:
            return
        definitions = world.definitions
        editions = definitions.editions
        old = {id_: definitions.objects[id_] for id_, _ in {*before.objects, *objects}}
        self.additions = after
        definitions.take(after)
        self._changed = {id_ for id_, _ in editions.items() ^ definitions.editions.items()}
        for id_ in self._changed:
            looks = [look for look in (old[id_], definitions.objects[id_]) if look]
            self._widest[id_] = max([self._widest.get(id_, 1), *(max(look.width, look.length) for look in looks)])
            self.map_changes += len(set(map(_ON_THE_MAP, looks))) > 1


def _states(look: ObjectDefinition | None) -> Iterable[int]:
    return look.states if look else ()
