"""Changes an object definition where it lies. Opcodes that a change does not concern keep their bytes and order."""

from collections.abc import Mapping, Sequence
from itertools import chain
from struct import calcsize, iter_unpack
from typing import Any

from msgspec import Struct, field

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.binary import pack
from tilewright.engine.osrs.formats.opcodes import Table
from tilewright.engine.osrs.formats.rewriting import Rewrites, Translated, is_whole, parts_of, rewritten

ACTIONS = range(30, 35)
NAME, WIDTH, LENGTH, SEQUENCE, _AMBIENT, _CONTRAST, RECOLOUR = 2, 14, 15, 24, 29, 39, 40
_OPEN, _LOW, _INTERACTIVE, _BLOCKS_AS_DECORATION, _IGNORED_BY_ROUTES = 17, 18, 19, 27, 74
_MERGED_MODELS, _MERGED_WIDE_MODELS = 5, 7
_MODEL_LISTS = {1: "HB", _MERGED_MODELS: "H", 6: "iB", _MERGED_WIDE_MODELS: "i"}  # the layout of an entry
EMPTY = b"\0"


class Framing(Struct, frozen=True):
    """How one cache lays its definitions out."""

    table: Table
    text_end: bytes = b"\0"
    rewrites: Rewrites = field(default_factory=dict)  # into Old School's layout

    def translated(self, data: bytes) -> bytes:
        return rewritten(parts_of(data, self.table), self.rewrites) if self.rewrites else data


class ForeignFiles(Translated):
    """Definitions of another era, which read as Old School's."""

    def __init__(self, stored: Mapping[int, bytes], framing: Framing) -> None:
        super().__init__(len(stored), lambda id_: rewritten(parts_of(stored[id_], framing.table), framing.rewrites))
        self.stored, self.framing = stored, framing


class Opcodes:
    """A definition taken apart. `bytes()` puts it together."""

    def __init__(self, data: bytes, framing: Framing) -> None:
        parts = parts_of(data, framing.table)
        if not is_whole(parts) or sum(map(len, parts)) != len(data):
            raise TilewrightError("its definition has an opcode that Tilewright does not know, or is damaged")
        self._parts, self._framing = parts[:-1], framing

    def __bytes__(self) -> bytes:
        return b"".join(self._parts) + EMPTY

    @property
    def actions(self) -> tuple[str, ...]:
        """All five places in the menu, with "" where there is none."""
        stored = {part[0]: part[1:-1].decode("cp1252", "replace") for part in self._parts if part[0] in ACTIONS}
        return tuple("" if (text := stored.get(opcode, "")).lower() == "hidden" else text for opcode in ACTIONS)

    def set_name(self, name: str) -> None:
        self._put(NAME, None if name in ("", "null") else name.encode("cp1252") + self._framing.text_end)

    def set_actions(self, actions: Sequence[str]) -> None:
        for opcode, old, new in zip(ACTIONS, self.actions, actions, strict=True):
            if new != old:
                self._put(opcode, new.encode("cp1252") + self._framing.text_end if new else None)
                if new and bytes([_INTERACTIVE, 0]) in self._parts:  # or the client would never offer it
                    self._put(_INTERACTIVE, b"\1")

    def set_side(self, opcode: int, tiles: int) -> None:
        self._put(opcode, None if tiles == 1 else pack("B", tiles))

    def set_sequence(self, sequence: int) -> None:
        self._put(SEQUENCE, None if sequence == -1 else pack("H", sequence))

    def set_recolour(self, pairs: Sequence[tuple[int, int]]) -> None:
        self._put(RECOLOUR, pack("B" + "HH" * len(pairs), len(pairs), *chain(*pairs)) if pairs else None)

    def set_collision(self, walk_mode: int, blocks_projectiles: bool) -> None:
        self._put(_OPEN, b"" if walk_mode == 0 else None)
        if walk_mode:
            self._put(_IGNORED_BY_ROUTES, None)
            self._put(_LOW, None if blocks_projectiles else b"")
        self._put(_BLOCKS_AS_DECORATION, b"" if walk_mode == 1 else None)

    def set_light(self, ambient: int, contrast: int) -> None:
        step = 5 if _CONTRAST in self._framing.rewrites else 25
        for opcode, value in ((_AMBIENT, ambient), (_CONTRAST, contrast // step)):
            self._put(opcode, pack("b", value) if value else None)

    def set_model(self, model: int) -> None:
        """Of a definition that has none."""
        opcode = _MERGED_WIDE_MODELS if model > 0xFFFF else _MERGED_MODELS
        self._put(opcode, pack("B" + _MODEL_LISTS[opcode], 1, model))

    def renumber_models(self, ids: Mapping[int, int]) -> None:
        for place, part in enumerate(self._parts):
            if layout := _MODEL_LISTS.get(part[0]):
                entries: list[Any] = [(ids.get(old, old), *rest) for old, *rest in iter_unpack(">" + layout, part[2:])]
                opcode = part[0]
                if calcsize(">" + layout[0]) == 2 and any(entry[0] > 0xFFFF for entry in entries):
                    opcode = next(wide for wide, its in _MODEL_LISTS.items() if its == "i" + layout[1:])
                layout = _MODEL_LISTS[opcode]
                self._parts[place] = pack("BB" + layout * len(entries), opcode, len(entries), *chain(*entries))

    def _put(self, opcode: int, payload: bytes | None) -> None:
        """The last of several is the one that counts. None takes them all out."""
        places = [place for place, part in enumerate(self._parts) if part[0] == opcode]
        if payload is None:
            self._parts = [part for part in self._parts if part[0] != opcode]
        elif places:
            self._parts[places[-1]] = bytes([opcode]) + payload
        else:
            self._parts.append(bytes([opcode]) + payload)


def with_model_ids(data: bytes, ids: Mapping[int, int], framing: Framing) -> bytes:
    """The definition with some of its models under other ids."""
    opcodes = Opcodes(data, framing)
    opcodes.renumber_models(ids)
    return bytes(opcodes)
