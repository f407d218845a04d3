"""A cache's definitions, each decoded when first asked for."""

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import count
from typing import Generic, TypeAlias, TypeVar

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.formats.floors import decode_overlay, decode_underlay
from tilewright.engine.osrs.formats.npcs import NpcDefinition, decode_npc, has_icon_lists
from tilewright.engine.osrs.formats.objects import ObjectDefinition, decode_object, has_long_sounds
from tilewright.engine.osrs.formats.sequences import decode_sequence, layout_of_sequences
from tilewright.engine.osrs.formats.textures import decode_texture
from tilewright.engine.osrs.formats.varbits import Varbit, decode_varbit

FRAMES, BASES, CONFIGS, MODELS, SPRITES, TEXTURES = 0, 1, 2, 7, 8, 9
SKELETAL_CLIPS, SYMBOLS = 22, 24
UNDERLAYS, OVERLAYS, OBJECT_DEFINITIONS, NPCS, SEQUENCES, VARBITS = 1, 4, 6, 9, 12, 14
NPC_SYMBOLS, OBJECT_SYMBOLS, SEQUENCE_SYMBOLS = 1, 6, 7

_stand_in_ids = count(1 << 29)  # never used twice, because the renderer knows meshes by them

T = TypeVar("T")
NewFloors: TypeAlias = tuple[tuple[int, int, bytes], ...]  # the group, id and file of each that edits have added


class Group(Generic[T]):
    """The files of one group. One that is absent or unreadable reads as None, and costs nothing else."""

    def __init__(self, cache: Cache, index: int, group: int, decode: Callable[[bytes], T]) -> None:
        self._cache = cache
        self.problem: str | None = None
        self._address = index, group
        self._decode = decode
        self._files: Mapping[int, bytes] | None = None
        self._decoded: dict[int, T | None] = {}
        self._added: Mapping[int, bytes] = {}

    @property
    def files(self) -> Mapping[int, bytes]:
        if self._files is None:
            try:
                self._files = self._cache.files(*self._address)
            except TilewrightError as error:
                self._files, self.problem = {}, str(error)
        return {**self._files, **self._added} if self._added else self._files

    def set_added(self, files: Mapping[int, bytes]) -> None:
        """Files that go on top of the cache's, in place of those that were added before."""
        if files != self._added:
            self._added, self._decoded = files, {}

    def __getitem__(self, id_: int) -> T | None:
        if id_ not in self._decoded:
            try:
                data = self.files.get(id_)
                self._decoded[id_] = None if data is None else self._decode(data)
            except TilewrightError:
                self._decoded[id_] = None
        return self._decoded[id_]

    def __setitem__(self, id_: int, value: T) -> None:
        self._decoded[id_] = value


class Definitions:
    def __init__(self, cache: Cache) -> None:
        self.objects = Group(cache, CONFIGS, OBJECT_DEFINITIONS, lambda data: decode_object(data, self._long_sounds))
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

    def set_new_floors(self, floors: NewFloors) -> None:
        for number, group in ((UNDERLAYS, self.underlays), (OVERLAYS, self.overlays)):
            group.set_added({id_: data for its, id_, data in floors if its == number})

    @cached_property
    def _long_sounds(self) -> bool:
        return has_long_sounds(self.objects.files)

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

    def variable_of(self, definition: ObjectDefinition | NpcDefinition) -> Varbit:
        """The bits that choose among a definition's states."""
        varbit = self.varbits[definition.varbit] if definition.varbit >= 0 else None
        return varbit or Varbit(definition.varp, 0, 31)

    def state_of(self, definition: ObjectDefinition | NpcDefinition) -> int:
        """The place in `states` of the one that shows."""
        return min(self.variable_of(definition).value(self.varps), len(definition.states) - 1)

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
