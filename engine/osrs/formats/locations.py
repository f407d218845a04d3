"""A region's placed objects.

No valid attributes byte reaches 128, so the whole file reads as a stream of smarts. After the first id step they
come in pairs: (position step, attributes) places an object, and (0, id step) starts the next run or ends the file.
"""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.binary import require_range, second_halves

LOCATION = np.dtype([("id", "i4"), ("plane", "u1"), ("x", "u1"), ("y", "u1"), ("shape", "u1"), ("rotation", "u1")])

_HIGHEST = {"id": 2**31 - 1, "plane": 3, "x": 63, "y": 63, "shape": 22, "rotation": 3}
# The smart that means "add the next one too" in an id step.
_CARRY = 32767
# Room for over a million objects. It bounds the decoder's working memory.
_MAX_FILE_SIZE = 1 << 22


def decode_locations(data: bytes) -> Array:
    """LOCATION rows in file order."""
    if len(data) > _MAX_FILE_SIZE:
        raise TilewrightError("the location data is far too long")
    # The leading zero completes the first pair.
    numbers, is_long = _read_numbers(np.frombuffer(b"\0" + data, np.uint8))
    if len(numbers) % 2 or numbers[-2:].any():
        raise TilewrightError("the location data is cut short or has bytes left over")
    steps, seconds = numbers[0:-2:2], numbers[1:-2:2]
    starts_run = steps == 0
    id_steps = seconds[starts_run]
    if not id_steps.all():
        raise TilewrightError("the location data has bytes left over")

    placements = np.flatnonzero(steps)
    runs = placements - np.arange(1, len(placements) + 1)
    ids = (np.cumsum(id_steps) - 1)[runs]
    travelled = np.cumsum(steps - 1)
    positions = travelled[placements] - travelled[starts_run][runs]
    attributes = seconds[placements]
    if is_long[1::2][placements].any():
        raise TilewrightError("an object has a shape that does not exist")
    require_range("object shape", attributes >> 2, 0, _HIGHEST["shape"])
    require_range("object plane", positions >> 12, 0, _HIGHEST["plane"])
    require_range("object id", ids, 0, _HIGHEST["id"])

    rows = np.empty(len(placements), LOCATION)
    rows["id"] = ids
    rows["plane"] = positions >> 12
    rows["x"] = positions >> 6 & 63
    rows["y"] = positions & 63
    rows["shape"] = attributes >> 2
    rows["rotation"] = attributes & 3
    return rows


def encode_locations(rows: Array) -> bytes:
    """The format orders objects by id and then position. Rows that tie keep their order."""
    for field, highest in _HIGHEST.items():
        require_range(f"object {field}", rows[field], 0, highest)
    keys = rows["id"].astype(np.int64) << 14 | rows["plane"].astype(np.int64) << 12
    keys |= rows["x"].astype(np.int64) << 6 | rows["y"]
    order = np.argsort(keys, kind="stable")
    ids, positions = keys[order] >> 14, keys[order] & 0x3FFF
    id_steps = np.diff(ids, prepend=-1)
    starts_run = id_steps != 0

    pairs = np.zeros((len(rows) + np.count_nonzero(starts_run) + 1, 2), np.int64)
    placements = np.arange(len(rows)) + np.cumsum(starts_run)
    pairs[placements, 0] = np.where(starts_run, positions, np.diff(positions, prepend=0)) + 1
    pairs[placements, 1] = (rows["shape"] * 4 + rows["rotation"])[order]
    pairs[placements[starts_run] - 1, 1] = id_steps[starts_run]
    return _write_numbers(pairs.ravel()[1:])


def _read_numbers(raw: Array) -> tuple[Array, Array]:
    """The smarts with carries added to what follows them, and whether each ends in a two-byte smart."""
    starts = np.flatnonzero(~second_halves(raw >= 128))
    numbers = raw[starts].astype(np.int64)
    is_long = numbers >= 128
    low_bytes = starts[is_long] + 1
    if len(low_bytes) and low_bytes[-1] == len(raw):
        raise TilewrightError("the location data is cut short")
    numbers[is_long] = (numbers[is_long] - 128) << 8 | raw[low_bytes]
    is_final = numbers != _CARRY
    if is_final.all():
        return numbers, is_long
    if not is_final[-1]:
        raise TilewrightError("the location data is cut short")
    return np.diff(np.cumsum(numbers)[is_final], prepend=0), is_long[is_final]


def _write_numbers(numbers: Array) -> bytes:
    carries, remainders = np.divmod(numbers, _CARRY)
    finals = np.cumsum(carries + 1) - 1
    smarts = np.full(finals[-1] + 1, _CARRY, np.uint16)
    smarts[finals] = remainders
    is_long = smarts >= 128
    cells = (smarts | 0x8000).astype(">u2").view(np.uint8).reshape(-1, 2)
    return cells[np.column_stack([is_long, np.ones_like(is_long)])].tobytes()
