"""Group names, which a cache holds only as hashes."""

import numpy as np

from tilewright.engine.arrays import Array


def name_hash(name: str) -> int:
    """The signed 32-bit hash of a name, in any case."""
    value = 0
    for byte in name.lower().encode("cp1252", "replace"):
        value = (31 * value + byte) & 0xFFFFFFFF
    return value - (value >> 31 << 32)


def region_name_hashes(prefix: str) -> Array:
    """The hash of `{prefix}{x}_{y}` for every region id, which is 256 * x + y."""
    # hash(head + tail) = hash(head) * 31 ** len(tail) + hash(tail)
    heads = np.array([name_hash(f"{prefix}{x}_") for x in range(256)], np.int32)
    tails = np.array([name_hash(str(y)) for y in range(256)], np.int32)
    shifts = np.array([31 ** len(str(y)) for y in range(256)], np.int32)
    hashes: Array = heads[:, None] * shifts + tails
    return hashes.ravel()


def find_hashes(wanted: Array, hashes: Array, ids: Array) -> Array:
    """For each wanted hash, the first id that has it, or -1."""
    wanted = np.asarray(wanted).astype(np.int32)
    if not len(ids):
        return np.full(wanted.shape, -1, np.int64)
    order = np.argsort(hashes, kind="stable")
    places = order[np.searchsorted(hashes[order], wanted).clip(max=len(ids) - 1)]
    return np.where(hashes[places] == wanted, ids[places], -1)
