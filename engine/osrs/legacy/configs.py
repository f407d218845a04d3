"""The definitions in the config archive: the era's own, and Old School ones back-ported into its framing."""

import struct
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from tilewright.engine.osrs.formats import npcs, objects
from tilewright.engine.osrs.formats.object_edits import ForeignFiles, Framing
from tilewright.engine.osrs.formats.opcodes import Fields, Table, likeliest_layout, skip, skip_list
from tilewright.engine.osrs.formats.rewriting import (
    TEXT_END,
    Rewrites,
    Translated,
    counted_list,
    drop,
    end_with_zero,
    parts_of,
    rewritten,
    skip_line,
)

_LAST_OWN_OBJECT_OPCODE, _RETEXTURE, _SOUNDS = 77, 41, (78, 79)
_SAMPLED = 500
_TEXTURE_IDS = 256


def _skip_params(fields: Fields, data: bytes, at: int) -> int:
    count = data[at]
    at += 1
    for _ in range(count):
        at = data.index(TEXT_END, at + 4) + 1 if data[at] == 1 else at + (12 if data[at] == 2 else 8)
    return at


def _finer_contrast(part: bytes) -> bytes:
    """The era counts contrast in steps of 5, and Old School in steps of 25."""
    return struct.pack("Bb", part[0], round(int.from_bytes(part[1:], signed=True) / 5))


def _also_retexture(part: bytes) -> bytes:
    """A textured face keeps its texture in its colour, so one list swaps both."""
    pairs = [part[at : at + 4] for at in range(2, len(part), 4)]
    swaps = [pair for pair in pairs if max(struct.unpack(">HH", pair)) < _TEXTURE_IDS]
    return part + (bytes([_RETEXTURE, len(swaps)]) + b"".join(swaps) if swaps else b"")


_TEXTS: Table = {**dict.fromkeys((2, 3, *range(30, 39)), skip_line()), 249: _skip_params}
_TEXT_REWRITES: Rewrites = {
    **dict.fromkeys((2, *range(30, 35)), end_with_zero),
    **dict.fromkeys((3, *range(35, 39), 249), drop),
}
_OBJECT_LAYOUTS = [
    {**table, **_TEXTS, 100: skip_line(2), 101: skip_line(13), 102: skip_line(15)} for table in objects.LAYOUTS
]
_BACK_PORTED_OBJECT: Rewrites = {**_TEXT_REWRITES, **dict.fromkeys((100, 101, 102), drop)}
_OWN_OBJECT: Rewrites = {**_BACK_PORTED_OBJECT, 39: _finer_contrast, 40: _also_retexture}
_NPC_LAYOUTS = [{**table, **_TEXTS, **dict.fromkeys((90, 91, 92), skip(2))} for table in npcs.LAYOUTS]
_NPC: Rewrites = {**_TEXT_REWRITES, **dict.fromkeys((90, 91, 92, 102), drop)}
_FLOOR: Table = {1: skip(3), 2: skip(1), 3: skip(0), 5: skip(0), 6: skip_line(), 7: skip(3), 8: skip(0), 9: skip(1)}
_VARBIT: Table = {1: skip(4), 2: skip(0), 3: skip(4), 4: skip(4), 10: skip_line()}
_SEQUENCE: Table = {
    1: skip_list(6),
    **dict.fromkeys((2, 6, 7), skip(2)),
    3: skip_list(1),
    4: skip(0),
    **dict.fromkeys((5, 8, 9, 10, 11), skip(1)),
    12: skip(4),
}


def is_back_ported(files: Mapping[int, bytes], table: Table = objects.LAYOUTS[0]) -> bool:
    """Whether objects use opcodes that came after the era."""
    sampled = (parts_of(files[id_], table) for id_ in range(0, len(files), len(files) // _SAMPLED + 1))
    opcodes = {part[0] for parts in sampled for part in parts}
    return max(opcodes, default=0) > _LAST_OWN_OBJECT_OPCODE


def object_files(data: bytes, lengths: bytes) -> Mapping[int, bytes]:
    files = _indexed(data, lengths)
    table, rewrites = _OBJECT_LAYOUTS[0], _OWN_OBJECT
    if is_back_ported(files, table):
        table = _OBJECT_LAYOUTS[likeliest_layout(files.values(), _OBJECT_LAYOUTS, _SOUNDS)]
        rewrites = _BACK_PORTED_OBJECT
    return ForeignFiles(files, Framing(table, bytes([TEXT_END]), rewrites))


def npc_files(data: bytes, lengths: bytes) -> Mapping[int, bytes]:
    files = _indexed(data, lengths)
    table = _NPC_LAYOUTS[likeliest_layout(files.values(), _NPC_LAYOUTS, [102])]
    return Translated(len(files), lambda id_: rewritten(parts_of(files[id_], table), _NPC))


def underlay_files(data: bytes) -> Mapping[int, bytes]:
    return _keeping(counted_list(data, _FLOOR)[0], 1)


def overlay_files(data: bytes) -> Mapping[int, bytes]:
    """The era has one list for both kinds of floor. Back-ported overlays are in a second."""
    floors, end = counted_list(data, _FLOOR)
    return _keeping(counted_list(data, _FLOOR, end)[0] or floors, 1, 2, 7)


def varbit_files(data: bytes) -> Mapping[int, bytes]:
    return _keeping(counted_list(data, _VARBIT)[0], 1)


def sequence_files(data: bytes, frame_of: Callable[[int], tuple[int, int]]) -> Mapping[int, bytes]:
    """`frame_of` gives a frame's set and its own duration."""
    sequences, _ = counted_list(data, _SEQUENCE)
    rewrites: Rewrites = {1: partial(_frame_list, frame_of), **dict.fromkeys(range(3, 13), drop)}
    return Translated(len(sequences), lambda id_: rewritten(sequences[id_], rewrites))


def _frame_list(frame_of: Callable[[int], tuple[int, int]], part: bytes) -> bytes:
    rows = [(frame, *frame_of(frame), duration) for frame, _, duration in struct.iter_unpack(">HHH", part[2:])]
    durations = [duration or own or 1 for _, _, own, duration in rows]
    columns = *durations, *(row[0] for row in rows), *(row[1] for row in rows)
    return struct.pack(f">BH{len(columns)}H", 1, len(rows), *columns)


def _keeping(definitions: list[list[bytes]], *opcodes: int) -> Mapping[int, bytes]:
    kept = {0, *opcodes}
    return Translated(len(definitions), lambda id_: b"".join(part for part in definitions[id_] if part[0] in kept))


def _indexed(data: bytes, lengths: bytes) -> Mapping[int, bytes]:
    sizes = np.frombuffer(lengths[2 : len(lengths) & ~1], ">u2")[: int.from_bytes(lengths[:2])]
    starts = np.cumsum(np.concatenate([[2], sizes])).tolist()
    return Translated(len(sizes), lambda id_: data[starts[id_] : starts[id_ + 1]])
