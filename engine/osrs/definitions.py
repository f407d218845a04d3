"""A cache's definitions, each decoded when first asked for."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from hashlib import blake2b
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.formats.floors import decode_overlay, decode_underlay
from tilewright.engine.osrs.formats.npcs import NpcDefinition, decode_npc, has_icon_lists
from tilewright.engine.osrs.formats.object_edits import ForeignFiles, Framing
from tilewright.engine.osrs.formats.objects import LAYOUTS, ObjectDefinition, decode_object, has_long_sounds
from tilewright.engine.osrs.formats.sequences import decode_sequence, layout_of_sequences
from tilewright.engine.osrs.formats.textures import decode_texture
from tilewright.engine.osrs.formats.varbits import Varbit, decode_varbit
from tilewright.engine.osrs.groups import Group, Overlaid

FRAMES, BASES, CONFIGS, MODELS, SPRITES, TEXTURES = 0, 1, 2, 7, 8, 9
SKELETAL_CLIPS, SYMBOLS = 22, 24
UNDERLAYS, OVERLAYS, OBJECT_DEFINITIONS, NPCS, SEQUENCES, VARBITS = 1, 4, 6, 9, 12, 14
NPC_SYMBOLS, OBJECT_SYMBOLS, SEQUENCE_SYMBOLS = 1, 6, 7

_stand_in_ids = count(1 << 29)  # never used twice, because the renderer knows meshes by them

NewFloors: TypeAlias = tuple[tuple[int, int, bytes], ...]  # the group, id and file of each that edits have added
_EDITION_BITS = 36
_UNKNOWN_OBJECT = ObjectDefinition()


class Additions(NamedTuple):
    """All that edits lay over a cache's definitions and models, as it travels to a worker. None hides a file."""

    floors: NewFloors = ()
    objects: tuple[tuple[int, bytes | None], ...] = ()
    models: tuple[tuple[int, bytes | None], ...] = ()


NO_ADDITIONS = Additions()


def stored_files(objects: Mapping[int, bytes]) -> Mapping[int, bytes]:
    """Object definitions as their cache stores them."""
    return objects.stored if isinstance(objects, ForeignFiles) else objects


class Definitions:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self.objects = Group(cache, CONFIGS, OBJECT_DEFINITIONS, self.decode_object)
        self.underlays = Group(cache, CONFIGS, UNDERLAYS, decode_underlay)
        self.overlays = Group(cache, CONFIGS, OVERLAYS, decode_overlay)
        self.sequences = Group(cache, CONFIGS, SEQUENCES, lambda data: decode_sequence(data, self._sequence_layout))
        self.npcs = Group(cache, CONFIGS, NPCS, lambda data: decode_npc(data, self._icon_lists))
        self.varbits = Group(cache, CONFIGS, VARBITS, decode_varbit)
        self.textures = Group(cache, TEXTURES, 0, decode_texture)
        # The developers' own names, which caches have from revision 230.
        self.object_symbols, self.npc_symbols, self.sequence_symbols = (
            Group(cache, SYMBOLS, group, lambda data: data.decode(errors="replace"))
            for group in (OBJECT_SYMBOLS, NPC_SYMBOLS, SEQUENCE_SYMBOLS)
        )
        self.varps: dict[int, int] = {}  # the server's variables, all 0 at first
        self.additions = NO_ADDITIONS
        self.added_models: dict[int, bytes | None] = {}
        self._stand_in_models: dict[int, bytes] = {}
        # For each edited object, a number beyond all ids that names its contents. Meshes are known by it.
        self.editions: dict[int, int] = {}

    def decode_object(self, data: bytes) -> ObjectDefinition:
        return decode_object(data, self._long_sounds)

    def take(self, additions: Additions) -> None:
        """In place of those that it took before."""
        if additions == self.additions:
            return
        self.additions, self.added_models = additions, dict(additions.models)
        for number, group in ((UNDERLAYS, self.underlays), (OVERLAYS, self.overlays)):
            group.set_added({id_: data for its, id_, data in additions.floors if its == number})
        self.objects.set_added({id_: data and self.framing.translated(data) for id_, data in additions.objects})
        self.editions = {id_: self._edition(id_, data) for id_, data in additions.objects}

    def _edition(self, object_id: int, data: bytes | None) -> int:
        digest, look = blake2b(data or b"", digest_size=8), self.objects[object_id]
        for model in look.models if look else ():
            digest.update(self.added_models.get(model) or b"")
        return 1 << _EDITION_BITS | int.from_bytes(digest.digest()) >> 64 - _EDITION_BITS

    @cached_property
    def framing(self) -> Framing:
        files = self.objects.cached_files
        return files.framing if isinstance(files, ForeignFiles) else Framing(LAYOUTS[self._long_sounds])

    def object_file(self, object_id: int) -> bytes | None:
        """With its edits, in this cache's `framing`."""
        return Overlaid(stored_files(self.objects.cached_files), dict(self.additions.objects)).get(object_id)

    def model_file(self, model_id: int) -> bytes | None:
        if model_id in self.added_models:
            return self.added_models[model_id]
        with suppress(TilewrightError):
            return self._cache.read(MODELS, model_id)
        return self._stand_in_models.get(model_id)

    def model_ids(self) -> list[int]:
        ids = {*self._cache.group_ids(MODELS).tolist(), *self.added_models}
        return sorted(ids - {id_ for id_, data in self.added_models.items() if data is None})

    @cached_property
    def _long_sounds(self) -> bool:
        return has_long_sounds(self.objects.cached_files)

    @cached_property
    def _sequence_layout(self) -> int:
        return layout_of_sequences(self.sequences.files)

    @cached_property
    def _icon_lists(self) -> bool:
        return has_icon_lists(self.npcs.files)

    def stand_in(self, look: ObjectDefinition) -> int:
        """An object id for something that is only to be looked at. It cannot be placed."""
        self.objects[object_id := next(_stand_in_ids)] = look
        return object_id

    def stand_in_models(self, files: list[bytes]) -> list[int]:
        """Ids for models that are only to be looked at, until the next are given."""
        self._stand_in_models = dict(zip(_stand_in_ids, files, strict=False))
        return list(self._stand_in_models)

    def variable_of(self, definition: ObjectDefinition | NpcDefinition) -> Varbit:
        """The bits that choose among a definition's states."""
        varbit = self.varbits[definition.varbit] if definition.varbit >= 0 else None
        return varbit or Varbit(definition.varp, 0, 31)

    def state_of(self, definition: ObjectDefinition | NpcDefinition) -> int:
        """The place in `states` of the one that shows."""
        return min(self.variable_of(definition).value(self.varps), len(definition.states) - 1)

    def placed(self, object_id: int) -> ObjectDefinition:
        """An object's own definition, whichever state shows. One that cannot be read has the defaults."""
        return self.objects[object_id] or _UNKNOWN_OBJECT

    def placed_in(self, rows: Array) -> tuple[list[ObjectDefinition], Array]:
        """The distinct definitions of these objects, and each row's place among them."""
        ids, places = np.unique(rows["id"], return_inverse=True)
        return list(map(self.placed, ids.tolist())), places

    def shown_id(self, object_id: int) -> int:
        """The object whose model and name stand for this one: itself, its current state, or -1 for none."""
        definition = self.objects[object_id]
        if definition is None or not definition.states:
            return object_id
        return definition.states[self.state_of(definition)]

    def shown(self, object_id: int) -> ObjectDefinition | None:
        return self.objects[self.shown_id(object_id)]

    def name_of(self, object_id: int) -> str:
        """The name of the state that shows, or else the object's own, which is "null" for most walls."""
        for definition in (self.shown(object_id), self.objects[object_id]):
            if definition and definition.name != "null":
                return definition.name
        return "null"
