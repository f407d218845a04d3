"""NPC definitions, as far as they decide what one looks like."""

from collections.abc import Mapping
from dataclasses import dataclass
from struct import calcsize, unpack_from

from tilewright.engine.osrs.formats import payloads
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

_CONTRAST_STEP = 5
_HEAD_ICONS = 102


@dataclass(slots=True)
class NpcDefinition:
    name: str = "null"
    models: tuple[int, ...] = ()  # merged into one
    size: int = 1
    idle: int = -1  # a sequence, as is `walk`
    walk: int = -1
    recolour: tuple[tuple[int, int], ...] = ()
    retexture: tuple[tuple[int, int], ...] = ()
    width_scale: int = 128
    height_scale: int = 128
    ambient: int = 0
    contrast: int = 0
    combat_level: int = 0
    varbit: int = -1
    varp: int = -1
    states: tuple[int, ...] = ()  # an NPC id or -1 for each value of the variable, then the fallback
    complete: bool = True  # False when the file did not read cleanly to its last byte


def decode_npc(data: bytes, icon_lists: bool = False) -> NpcDefinition:
    """Never raises: a file that cannot be read to its end gives what came before the trouble."""
    fields, complete = read_fields(data, LAYOUTS[icon_lists])
    return NpcDefinition(complete=complete, **fields)


def has_icon_lists(files: Mapping[int, bytes]) -> bool:
    """Whether these definitions have the head icons of revision 210 and later."""
    return likeliest_layout(files.values(), LAYOUTS, [_HEAD_ICONS]) == 1


def _models(id_layout: str) -> Handler:
    def handle(fields: Fields, data: bytes, at: int) -> int:
        layout = f">{data[at]}{id_layout}"
        fields["models"] = unpack_from(layout, data, at + 1)
        return at + 1 + calcsize(layout)

    return handle


def _skip_icon_list(fields: Fields, data: bytes, at: int) -> int:
    """Each bit of a mask is followed by a sprite as a bigsmart, and its frame as a smart."""
    count = data[at].bit_count()
    at += 1
    for _ in range(count):
        at += 2 if data[at] < 128 else 4
        at += 1 if data[at] < 128 else 2
    return at


_TABLE: Table = {
    1: _models("H"),
    2: payloads.text("name"),
    12: number("size", "B"),
    13: payloads.optional_id("idle"),
    14: payloads.optional_id("walk"),
    17: payloads.optional_id("walk", unread=6),
    40: payloads.replacements("recolour"),
    41: payloads.replacements("retexture"),
    61: _models("i"),
    95: number("combat_level", "H"),
    97: number("width_scale", "H"),
    98: number("height_scale", "H"),
    100: number("ambient", "b"),
    101: number("contrast", "b", _CONTRAST_STEP),
    106: payloads.state_list(with_fallback=False),
    118: payloads.state_list(with_fallback=True),
    # The rest concern menus, chat heads, combat, sound and other ways of moving.
    **dict.fromkeys(range(30, 35), skip_text()),
    60: skip_list(2),
    62: skip_list(4),
    **dict.fromkeys((93, 99, 107, 109, 111, 122, 123, 129, 130, 145, 147), skip(0)),
    **dict.fromkeys((112, 149, 151), skip(1)),
    **dict.fromkeys((15, 16, 18, *range(74, 80), _HEAD_ICONS, 103, 114, 116, 124, 126, 146), skip(2)),
    **dict.fromkeys((115, 117), skip(8)),
    148: skip(4),
    150: payloads.skip_fade,
    152: skip_list(2, after=6),
    249: payloads.skip_params,
    251: payloads.skip_sub_action,
    252: payloads.skip_conditional_action,
    253: payloads.skip_conditional_sub_action,
}
LAYOUTS: tuple[Table, ...] = (_TABLE, {**_TABLE, _HEAD_ICONS: _skip_icon_list})
