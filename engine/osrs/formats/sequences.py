"""Sequence definitions: which frames an animation shows, and for how long."""

from dataclasses import dataclass
from struct import unpack_from

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.binary import pack
from tilewright.engine.osrs.formats.opcodes import (
    Fields,
    Handler,
    Table,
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


def decode_sequence(data: bytes) -> Sequence:
    """Never raises: a file that fits no revision's layout gives what came before the trouble."""
    attempts = []
    for table in _LAYOUTS:
        fields, complete = read_fields(data, table)
        if complete:
            return Sequence(**fields)
        attempts.append(fields)
    return Sequence(**max(attempts, key=len))


def encode_sequence(sequence: Sequence) -> bytes:
    count = len(sequence.frames)
    if count != len(sequence.durations):
        raise TilewrightError("a sequence needs one duration for each frame")
    data = b""
    if count:
        groups, files = zip(*sequence.frames, strict=True)
        data += pack(f"BH{3 * count}H", 1, count, *sequence.durations, *files, *groups)
    if sequence.loop_length != -1:
        data += pack("BH", 2, sequence.loop_length)
    return data + b"\0"


def _frames(fields: Fields, data: bytes, at: int) -> int:
    (count,) = unpack_from(">H", data, at)
    values = unpack_from(f">{3 * count}H", data, at + 2)
    fields["durations"] = values[:count]
    fields["frames"] = tuple(zip(values[2 * count :], values[count : 2 * count], strict=True))
    return at + 2 + 6 * count


def _skip_timed_sounds(sound_size: int) -> Handler:
    return lambda fields, data, at: at + 2 + (data[at] << 8 | data[at + 1]) * (2 + sound_size)


def _layout_before_226(sound_size: int, uncounted_sounds: int = 0) -> Table:
    return {
        **_SHARED,
        13: lambda fields, data, at: at + 1 + (data[at] + uncounted_sounds) * sound_size,
        14: skip(4),
        15: _skip_timed_sounds(sound_size),
        16: skip(4),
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
    {**_SHARED, 13: skip(4), 14: _skip_timed_sounds(6), 15: skip(4), 16: skip(1)},
    # A few official files have more sounds than their one-byte count can say.
    _layout_before_226(sound_size=3, uncounted_sounds=256),
    _layout_before_226(sound_size=5, uncounted_sounds=256),
)
