"""Sequence definitions: which frames an animation shows, and for how long."""

from collections.abc import Mapping
from dataclasses import dataclass
from struct import unpack_from

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.binary import pack
from tilewright.engine.osrs.formats.opcodes import (
    Fields,
    Handler,
    Table,
    likeliest_layout,
    number,
    read_fields,
    skip,
    skip_list,
    skip_text,
)


@dataclass(frozen=True, slots=True)
class Sequence:
    frames: tuple[tuple[int, int], ...] = ()  # (group, file) in index 0; none for a skeletal animation
    durations: tuple[int, ...] = ()  # in ticks of 20 ms
    loop_length: int = -1
    clip: tuple[int, int] | None = None  # (group, file) of a skeletal animation
    clip_ticks: int = 0


def decode_sequence(data: bytes, layout: int = 0) -> Sequence:
    """Tries the layout that `layout_of_sequences` gave first, and then the others, since repacked caches mix them.

    Never raises: a file that fits none gives what came before the trouble.
    """
    for table in (_LAYOUTS[layout], *_LAYOUTS, *_WRAPPED_LAYOUTS):
        fields, complete = read_fields(data, table)
        if complete:
            return Sequence(**fields)
    return Sequence(**read_fields(data, _LAYOUTS[layout])[0])


def layout_of_sequences(files: Mapping[int, bytes]) -> int:
    """0 before revision 220, 1 until 225, and 2 from 226."""
    return likeliest_layout(files.values(), _LAYOUTS, range(13, 17))


def encode_sequence(sequence: Sequence) -> bytes:
    """In the layout from before revision 226."""
    count = len(sequence.frames)
    if count != len(sequence.durations):
        raise TilewrightError("a sequence needs one duration for each frame")
    data = b""
    if count:
        groups, files = zip(*sequence.frames, strict=True)
        data += pack(f"BH{3 * count}H", 1, count, *sequence.durations, *files, *groups)
    if sequence.clip:
        data += pack("BHHBHH", 14, *sequence.clip, 16, 0, sequence.clip_ticks)
    if sequence.loop_length != -1:
        data += pack("BH", 2, sequence.loop_length)
    return data + b"\0"


def _frames(fields: Fields, data: bytes, at: int) -> int:
    (count,) = unpack_from(">H", data, at)
    values = unpack_from(f">{3 * count}H", data, at + 2)
    fields["durations"] = values[:count]
    fields["frames"] = tuple(zip(values[2 * count :], values[count : 2 * count], strict=True))
    return at + 2 + 6 * count


def _clip(fields: Fields, data: bytes, at: int) -> int:
    group, file = unpack_from(">hH", data, at)
    fields["clip"] = (group, file) if group >= 0 else None
    return at + 4


def _clip_range(fields: Fields, data: bytes, at: int) -> int:
    start, end = unpack_from(">HH", data, at)
    fields["clip_ticks"] = max(end - start, 0)
    return at + 4


def _skip_timed_sounds(sound_size: int) -> Handler:
    return lambda fields, data, at: at + 2 + (data[at] << 8 | data[at + 1]) * (2 + sound_size)


def _layout_before_226(sound_size: int, uncounted_sounds: int = 0) -> Table:
    return {
        **_SHARED,
        13: lambda fields, data, at: at + 1 + (data[at] + uncounted_sounds) * sound_size,
        14: _clip,
        15: _skip_timed_sounds(sound_size),
        16: _clip_range,
    }


_SHARED: Table = {
    1: _frames,
    2: number("loop_length", "H"),
    **dict.fromkeys((4, 19), skip(0)),
    **dict.fromkeys((5, 8, 9, 10, 11), skip(1)),
    **dict.fromkeys((6, 7), skip(2)),
    **dict.fromkeys((3, 17), skip_list(1)),
    12: skip_list(4),
    18: skip_text(),
}
_LAYOUTS: tuple[Table, ...] = (
    _layout_before_226(sound_size=3),
    _layout_before_226(sound_size=5),
    {**_SHARED, 13: _clip, 14: _skip_timed_sounds(6), 15: _clip_range, 16: skip(1)},
)
# A few official files have more sounds than their one-byte count can say.
_WRAPPED_LAYOUTS = [_layout_before_226(sound_size, uncounted_sounds=256) for sound_size in (3, 5)]
