"""Where later revisions name the map's pictures: map elements, and the client's default sprites."""

from struct import unpack_from

from tilewright.engine.osrs.formats.opcodes import Fields, Table, read_fields, skip, skip_text

_NO_SPRITE = 32767
_DEFAULT_SPRITES = 11
_MAP_SCENES = 2  # its place among them


def decode_element_sprite(data: bytes) -> int:
    """The sprite of a map element's icon, or -1."""
    return read_fields(data, _ELEMENT)[0].get("sprite", -1)


def decode_scene_sprite(data: bytes) -> int:
    """The sprite that the graphics defaults give for `mapscene`, or -1."""
    return read_fields(data, _DEFAULTS)[0].get("sprite", -1)


def _sprite_ids(data: bytes, at: int, count: int) -> tuple[list[int], int]:
    ids = []
    for _ in range(count):
        is_long = data[at] >= 128
        (value,) = unpack_from(">I" if is_long else ">H", data, at)
        ids.append(value & 0x7FFFFFFF if is_long or value != _NO_SPRITE else -1)
        at += 4 if is_long else 2
    return ids, at


def _icon(fields: Fields, data: bytes, at: int) -> int:
    (fields["sprite"],), at = _sprite_ids(data, at, 1)
    return at


def _default_sprites(fields: Fields, data: bytes, at: int) -> int:
    ids, at = _sprite_ids(data, at, _DEFAULT_SPRITES)
    fields["sprite"] = ids[_MAP_SCENES]
    return at


def _skip_polygon(fields: Fields, data: bytes, at: int) -> int:
    points = data[at]
    at += 1 + 4 * points + 4
    return at + 1 + 4 * data[at] + points


_ELEMENT: Table = {
    1: _icon,
    **dict.fromkeys((2, 18, 25), lambda fields, data, at: _sprite_ids(data, at, 1)[1]),
    **dict.fromkeys((3, 10, 11, 12, 13, 14, 17), skip_text()),
    **dict.fromkeys((4, 5, 23), skip(3)),
    **dict.fromkeys((6, 7, 8, 28, 29, 30), skip(1)),
    15: _skip_polygon,
    16: skip(0),
    19: skip(2),
    **dict.fromkeys((21, 22, 24), skip(4)),
}
_DEFAULTS: Table = {
    1: skip(3),
    2: _default_sprites,
    3: skip(45),
    4: lambda fields, data, at: _sprite_ids(data, at, 2)[1],
    5: skip(8),
}
