"""A region's terrain file: one list of opcodes for each of its 16,384 tiles."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array, spans, starts_of
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.binary import require_range, second_halves

DEFAULT_HEIGHT = -1
MAX_UNDERLAY = {False: 173, True: 32766}
MAX_OVERLAY = {False: 254, True: 32766}

_SHAPE = (4, 64, 64)
_TILES = 4 * 64 * 64
_HEIGHT_OPCODE = 1
_FIRST_OVERLAY_OPCODE = 2
_FIRST_FLAGS_OPCODE = 50
_FIRST_UNDERLAY_OPCODE = 82
# Some twenty times a file in which every tile sets everything. It bounds the decoder's working memory.
_MAX_FILE_SIZE = 1 << 22


@dataclass
class Terrain:
    """Arrays are indexed [plane, x, y]. Floors are definition ids, or -1 for none."""

    height_bytes: Array
    underlays: Array
    overlays: Array
    overlay_shapes: Array
    overlay_rotations: Array
    flags: Array
    wide: bool
    tail: bytes = b""

    @classmethod
    def empty(cls, wide: bool) -> "Terrain":
        return cls(
            height_bytes=np.full(_SHAPE, DEFAULT_HEIGHT, np.int16),
            underlays=np.full(_SHAPE, -1, np.int16),
            overlays=np.full(_SHAPE, -1, np.int16),
            overlay_shapes=np.zeros(_SHAPE, np.uint8),
            overlay_rotations=np.zeros(_SHAPE, np.uint8),
            flags=np.zeros(_SHAPE, np.uint8),
            wide=wide,
        )


class _Records(NamedTuple):
    """The tile records of a file, taken apart."""

    wide: bool
    units: Array  # opcodes and overlay values, without the height bytes
    is_value: Array
    last_units: Array  # where in `units` each tile ends
    heights: Array  # one for each tile that ends with the height opcode
    tail: bytes


def decode_terrain(data: bytes) -> Terrain:
    return _terrain_of(_split(data))


def encode_terrain(terrain: Terrain, original: bytes | None = None) -> bytes:
    """Tiles that are the same as in the file `original` keep its bytes, provided that it is of the same era."""
    _require_storable(terrain)
    encoded, sizes = _encode_tiles(terrain)
    if original is not None and (records := _split(original)).wide == terrain.wide:
        before = _terrain_of(records)
        unchanged = np.logical_and.reduce([a == b for a, b in zip(_layers(terrain), _layers(before), strict=True)])
        original_sizes = np.diff(records.last_units, prepend=-1) * (1 + records.wide)
        original_sizes += before.height_bytes.ravel() != DEFAULT_HEIGHT
        starts = np.where(unchanged, starts_of(original_sizes) + len(encoded), starts_of(sizes))
        both = np.concatenate([encoded, np.frombuffer(original, np.uint8)])
        encoded = both[spans(starts, np.where(unchanged, original_sizes, sizes))]
    return encoded.tobytes() + terrain.tail


def _split(data: bytes) -> _Records:
    if len(data) > _MAX_FILE_SIZE:
        raise TilewrightError("the terrain data is far too long")
    raw = np.frombuffer(data, np.uint8)
    # Every wide tile ends with a zero byte and one more, which spares most narrow files the wrong attempt.
    may_be_wide = len(raw) >= 2 * _TILES and len(raw) - np.count_nonzero(raw) >= _TILES
    records = (_split_as(raw, wide=True) if may_be_wide else None) or _split_as(raw, wide=False)
    if records is None:
        raise TilewrightError(f"the terrain data does not hold exactly {_TILES} tiles")
    return records


def _split_as(raw: Array, wide: bool) -> _Records | None:
    height_offsets = _wide_height_offsets(raw) if wide else _narrow_height_offsets(raw)
    height_offsets = height_offsets[height_offsets < len(raw)]
    units = np.delete(raw, height_offsets)
    if wide:
        units = _words(units)
    is_value = second_halves(_is_overlay_opcode(units))
    last_units = np.flatnonzero((units <= _HEIGHT_OPCODE) & ~is_value)[:_TILES]
    if len(last_units) < _TILES:
        return None
    unit_count = last_units[-1] + 1
    height_count = np.count_nonzero(units[last_units])
    tail = raw[unit_count * (1 + wide) + height_count :].tobytes()
    if height_count > len(height_offsets) or not _is_tail(tail, wide):
        return None
    heights = raw[height_offsets[:height_count]]
    return _Records(wide, units[:unit_count], is_value[:unit_count], last_units, heights, tail)


def _is_tail(tail: bytes, wide: bool) -> bool:
    """A tail is one byte of flags. In wide files a set flag announces more, such as an underwater plane."""
    return len(tail) <= 1 or (wide and tail[0] != 0)


def _words(raw: Array) -> Array:
    return raw[: len(raw) & ~1].view(">u2").astype(np.uint16)


def _is_overlay_opcode(units: Array) -> Array:
    return (units >= _FIRST_OVERLAY_OPCODE) & (units < _FIRST_FLAGS_OPCODE)


def _narrow_height_offsets(raw: Array) -> Array:
    is_height_opcode = raw == _HEIGHT_OPCODE
    is_payload = second_halves(is_height_opcode | _is_overlay_opcode(raw))
    return np.flatnonzero(is_height_opcode & ~is_payload) + 1


def _wide_height_offsets(raw: Array) -> Array:
    """Finds the height bytes without walking the file.

    Only a height byte shifts the alignment of the 16-bit words. So take what would be a height opcode in either
    alignment: the true ones are the first even one, the first odd one after that, and so on in turn. The word that
    straddles a height byte is at least 256, never an overlay opcode, so nothing before a shift affects what follows.
    """
    is_candidate = np.zeros(len(raw), np.bool_)
    for alignment in (0, 1):
        words = _words(raw[alignment:])
        is_value = second_halves(_is_overlay_opcode(words))
        is_candidate[alignment : alignment + 2 * len(words) : 2] = (words == _HEIGHT_OPCODE) & ~is_value
    candidates = np.flatnonzero(is_candidate)
    offsets: Array = candidates[np.diff(candidates & 1, prepend=1) != 0] + 2
    return offsets


def _terrain_of(records: _Records) -> Terrain:
    terrain = Terrain.empty(records.wide)
    terrain.tail = records.tail
    height_bytes, underlays, overlays, shapes, rotations, flags = _layers(terrain)
    units = records.units
    height_bytes[units[records.last_units] == _HEIGHT_OPCODE] = records.heights

    opcodes = units[~records.is_value]
    setters = np.flatnonzero(opcodes > _HEIGHT_OPCODE)
    # Each earlier opcode that is not a setter has ended one tile.
    tiles = setters - np.arange(len(setters))
    opcodes = opcodes[setters]
    sets_overlay = opcodes < _FIRST_FLAGS_OPCODE
    sets_underlay = opcodes >= _FIRST_UNDERLAY_OPCODE
    sets_flags = ~(sets_overlay | sets_underlay)

    overlay_ids = units[records.is_value].astype(np.int32) - 1
    underlay_ids = opcodes[sets_underlay] - _FIRST_UNDERLAY_OPCODE
    require_range("overlay", overlay_ids, -1, MAX_OVERLAY[records.wide])
    require_range("underlay", underlay_ids, -1, MAX_UNDERLAY[records.wide])
    overlay_tiles = tiles[sets_overlay]
    forms = opcodes[sets_overlay] - _FIRST_OVERLAY_OPCODE
    overlays[overlay_tiles] = overlay_ids
    shapes[overlay_tiles] = forms >> 2
    rotations[overlay_tiles] = forms & 3
    underlays[tiles[sets_underlay]] = underlay_ids
    flags[tiles[sets_flags]] = opcodes[sets_flags] - (_FIRST_FLAGS_OPCODE - 1)
    return terrain


def _arrays(terrain: Terrain) -> list[Array]:
    return [
        terrain.height_bytes,
        terrain.underlays,
        terrain.overlays,
        terrain.overlay_shapes,
        terrain.overlay_rotations,
        terrain.flags,
    ]


def _layers(terrain: Terrain) -> list[Array]:
    """The arrays with their tiles in file order."""
    return [array.ravel() for array in _arrays(terrain)]


def _require_storable(terrain: Terrain) -> None:
    if any(array.shape != _SHAPE for array in _arrays(terrain)):
        raise TilewrightError(f"terrain arrays must have the shape {_SHAPE}")
    require_range("height byte", terrain.height_bytes, DEFAULT_HEIGHT, 255)
    require_range("underlay", terrain.underlays, -1, MAX_UNDERLAY[terrain.wide])
    require_range("overlay", terrain.overlays, -1, MAX_OVERLAY[terrain.wide])
    require_range("overlay shape", terrain.overlay_shapes, 0, 11)
    require_range("overlay rotation", terrain.overlay_rotations, 0, 3)
    require_range("tile flags value", terrain.flags, 0, 32)
    if not _is_tail(terrain.tail, terrain.wide):
        raise TilewrightError("the bytes after the last tile do not suit this kind of terrain")


def _encode_tiles(terrain: Terrain) -> tuple[Array, Array]:
    """All records end to end, and the size of each."""
    heights, underlays, overlays, shapes, rotations, flags = (layer.astype(np.int32) for layer in _layers(terrain))
    forms = shapes * 4 + rotations
    has_overlay = (overlays >= 0) | (forms != 0)
    has_height = heights != DEFAULT_HEIGHT
    unit_size = 1 + terrain.wide
    parts = [
        (forms + _FIRST_OVERLAY_OPCODE, has_overlay, unit_size),
        (overlays + 1, has_overlay, unit_size),
        (flags + (_FIRST_FLAGS_OPCODE - 1), flags != 0, unit_size),
        (underlays + _FIRST_UNDERLAY_OPCODE, underlays >= 0, unit_size),
        (has_height * _HEIGHT_OPCODE, np.ones(_TILES, np.bool_), unit_size),
        (heights, has_height, 1),
    ]
    sizes: Array = np.add.reduce([present * np.uint8(size) for _, present, size in parts], axis=0, dtype=np.intp)
    encoded = np.empty(sizes.sum(), np.uint8)
    cursors = starts_of(sizes)
    for values, present, size in parts:
        tiles = np.flatnonzero(present)
        offsets, stored = cursors[tiles], values[tiles]
        for byte in range(size):
            encoded[offsets + byte] = stored >> 8 * (size - 1 - byte)
        cursors[tiles] = offsets + size
    return encoded, sizes
