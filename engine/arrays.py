"""Small numpy idioms for batches of variable-length items."""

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
