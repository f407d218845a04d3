"""The cache's signed one-or-two-byte integers ("ssmarts"), coded many at a time."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from tilewright.engine.arrays import Array, spans
from tilewright.engine.errors import TilewrightError

SSMART_MIN = -16384
SSMART_MAX = 16383
_NARROW_BIAS = 64
_WIDE_BIAS = 0xC000


def decode_ssmarts(streams: Sequence[bytes], counts: Array) -> tuple[Array, Array]:
    """The first `counts[i]` values of every stream, joined as int32, and a mask of the streams that hold too few.

    A short stream still fills its share of the result, with meaningless values, so the others keep their places.
    """
    # A zero byte ends a value whatever precedes it, so a cut-off stream cannot swallow its neighbour's first byte.
    data = np.frombuffer(b"\0".join([*streams, b""]), np.uint8)
    leads = _lead_bytes(data)
    trails = leads + 1

    values = data.astype(np.int32) - _NARROW_BIAS
    values[leads] = (data[leads].astype(np.int32) << 8 | data[trails]) - _WIDE_BIAS
    begins_value = np.ones(len(data), bool)
    begins_value[trails] = False

    byte_bounds = np.array([0, *accumulate(len(stream) + 1 for stream in streams)])
    first_bytes, separators = byte_bounds[:-1], byte_bounds[1:] - 1
    first_values = first_bytes - leads.searchsorted(first_bytes)
    value_ends = separators - leads.searchsorted(separators)
    return values[begins_value].take(spans(first_values, counts), mode="clip"), first_values + counts > value_ends


def encode_ssmarts(values: Array) -> bytes:
    """Each value in its shortest form."""
    values = values.astype(np.int64)
    unfit = values[(values < SSMART_MIN) | (values > SSMART_MAX)]
    if len(unfit):
        raise TilewrightError(f"{unfit[0]} cannot be stored: the range is {SSMART_MIN}..{SSMART_MAX}.")
    wide = (values < -_NARROW_BIAS) | (values >= _NARROW_BIAS)
    pairs = (values + np.where(wide, _WIDE_BIAS, _NARROW_BIAS)).astype(">u2").view(np.uint8).reshape(-1, 2)
    return bytes(pairs[np.column_stack([wide, np.ones_like(wide)])])


def _lead_bytes(data: Array) -> Array:
    """Where two-byte values begin: at every other byte of each run of bytes from 128 up."""
    high = (data >= 128).nonzero()[0]
    run_starts = high.copy()
    run_starts[1:] *= high[1:] != high[:-1] + 1
    leads: Array = high[(high - np.maximum.accumulate(run_starts)) & 1 == 0]
    return leads
