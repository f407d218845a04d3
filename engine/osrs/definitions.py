"""A cache's definitions, each decoded when first asked for."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Generic, TypeVar

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.formats.floors import decode_overlay, decode_underlay
from tilewright.engine.osrs.formats.objects import ObjectDefinition, decode_object, has_long_sounds
from tilewright.engine.osrs.formats.sequences import decode_sequence
from tilewright.engine.osrs.formats.textures import decode_texture
from tilewright.engine.osrs.formats.varbits import decode_varbit

FRAMES, BASES, CONFIGS, MODELS, SPRITES, TEXTURES = 0, 1, 2, 7, 8, 9
UNDERLAYS, OVERLAYS, OBJECT_DEFINITIONS, SEQUENCES, VARBITS = 1, 4, 6, 12, 14

T = TypeVar("T")


class Group(Generic[T]):
    """The files of one group. One that is absent or unreadable reads as None, and costs nothing else."""

    def __init__(self, cache: Cache, index: int, group: int, decode: Callable[[bytes], T]) -> None:
        self._cache = cache
        self.problem: str | None = None
        self._address = index, group
        self._decode = decode
        self._files: Mapping[int, bytes] | None = None
        self._decoded: dict[int, T | None] = {}

    @property
    def files(self) -> Mapping[int, bytes]:
        if self._files is None:
            try:
                self._files = self._cache.files(*self._address)
            except TilewrightError as error:
                self._files, self.problem = {}, str(error)
        return self._files

    def __getitem__(self, id_: int) -> T | None:
        if id_ not in self._decoded:
            try:
                data = self.files.get(id_)
                self._decoded[id_] = None if data is None else self._decode(data)
            except TilewrightError:
                self._decoded[id_] = None
        return self._decoded[id_]


class Definitions:
    def __init__(self, cache: Cache) -> None:
        self.objects = Group(cache, CONFIGS, OBJECT_DEFINITIONS, lambda data: decode_object(data, self._long_sounds))
        self.underlays = Group(cache, CONFIGS, UNDERLAYS, decode_underlay)
        self.overlays = Group(cache, CONFIGS, OVERLAYS, decode_overlay)
        self.sequences = Group(cache, CONFIGS, SEQUENCES, decode_sequence)
        self.varbits = Group(cache, CONFIGS, VARBITS, decode_varbit)
        self.textures = Group(cache, TEXTURES, 0, decode_texture)
        self.varps: dict[int, int] = {}  # the server's variables, all 0 at first

    @cached_property
    def _long_sounds(self) -> bool:
        return has_long_sounds(self.objects.files)

    def shown_id(self, object_id: int) -> int:
        """The object whose model and name stand for this one: itself, its current state, or -1 for none."""
        definition = self.objects[object_id]
        if definition is None or not definition.states:
            return object_id
        varbit = self.varbits[definition.varbit] if definition.varbit >= 0 else None
        value = varbit.value(self.varps) if varbit else self.varps.get(definition.varp, 0)
        return definition.states[value if 0 <= value < len(definition.states) else -1]

    def shown(self, object_id: int) -> ObjectDefinition | None:
        return self.objects[self.shown_id(object_id)]

    def name_of(self, object_id: int) -> str:
        """The name of the state that shows, or else the object's own, which is "null" for most walls."""
        for definition in (self.shown(object_id), self.objects[object_id]):
            if definition and definition.name != "null":
                return definition.name
        return "null"
