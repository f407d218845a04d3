"""Small numpy idioms, most of them for batches of variable-length items."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def starts_of(counts: Array) -> Array:
    """Where each item begins when items of these lengths lie end to end."""
    return np.cumsum(counts, dtype=np.intp) - counts


def spans(starts: Array, counts: Array) -> Array:
    """The indexes of every range `start..start + count`, joined."""
    shifts = np.repeat(starts - starts_of(counts), counts)
    return shifts + np.arange(len(shifts))


def owners(counts: Array) -> Array:
    """For each element of items lying end to end, the number of its item."""
    return np.repeat(np.arange(len(counts)), counts)


def grid_cells(widths: Array, lengths: Array) -> tuple[Array, Array, Array]:
    """Every cell of several rectangles: the number of its rectangle, and its x and y within it."""
    counts = widths * lengths
    owner = owners(counts)
    x, y = np.divmod(np.arange(len(owner)) - starts_of(counts)[owner], lengths[owner])
    return owner, x, y


def divide(numerators: Array, denominators: Array | int) -> Array:
    """Integer division toward zero, as in C and Java."""
    return (numerators / denominators).astype(np.int32)


def smoothstep(shares: Array) -> Array:
    """From 0 to 1, level at both ends."""
    return shares * shares * (3 - 2 * shares)


def mix(*columns: Array) -> Array:
    """A well-spread 64-bit hash of each row of integer columns."""
    state = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        state = (state + column.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        state ^= state >> np.uint64(29)
    return (state * np.uint64(0xBF58476D1CE4E5B9)).view(np.int64)
