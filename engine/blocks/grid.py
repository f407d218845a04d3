"""What a block map stores. Cells are indexed [x, y, z], with y up."""

from math import prod
from typing import Any, Literal

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arguments import whole_numbers
from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Index

CHUNK_SHAPE = (32, 32, 32)
CHUNK_SIDES = range(4, 65)
MOST_CHUNKS = 1 << 18
MOST_CELLS_A_SIDE = 4096
MOST_CELLS = 1 << 28
MOST_TILES = 0xFFFF
MOST_LIGHT = 15

TILES, ROTATIONS, TINTS, FLAGS, OFFSETS = "tiles", "rotations", "tints", "flags", "offsets"
WHITE = 0xFFFFFFFF
FILLS: dict[str, np.generic] = {
    TILES: np.uint16(0),
    ROTATIONS: np.uint8(0),
    TINTS: np.uint32(WHITE),
    FLAGS: np.uint16(0),
    OFFSETS: np.uint32(0),  # from the root of a large tile: root = cell - offset
}

COLLIDABLE, SLIPPERY, WALKABLE = 1, 32, 128
FIXED_FLAGS = {COLLIDABLE: "Collidable", SLIPPERY: "Slippery", WALKABLE: "Walkable"}

# The names of the store's values.
SIZE, LIGHT, PIECES, FLAG_NAMES, LINKS = "size", "light", "pieces", "flag_names", "links"

# `dx`, `dy` and `dz` lead from the centre of the object's cell, and apply after it is turned.
OBJECT = np.dtype(
    [
        ("handle", "u4"),
        ("id", "u2"),
        ("x", "i2"),
        ("y", "i2"),
        ("z", "i2"),
        ("dx", "f4"),
        ("dy", "f4"),
        ("dz", "f4"),
        ("rotation", "u1"),
        ("tint", "u4"),
    ],
    align=True,
)

_OFFSET_SHIFTS = np.array([0, 10, 20])


class LightSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    mode: Literal["unlit", "sky", "full"] = "full"
    sky: int = MOST_LIGHT
    ambient: int = 0

    def __post_init__(self) -> None:
        if self.mode not in ("unlit", "sky", "full"):
            raise TilewrightError(f'The light mode cannot be {self.mode!r}. Use "unlit", "sky" or "full".')
        for name, level in (("sky", self.sky), ("ambient", self.ambient)):
            if not isinstance(level, int | np.integer) or not 0 <= level <= MOST_LIGHT:
                raise TilewrightError(f"The {name} light cannot be {level!r}. Use 0 to {MOST_LIGHT}.")
            msgspec.structs.force_setattr(self, name, int(level))


def pack_offsets(offsets: ArrayLike) -> Array:
    """(..., 3) offsets, each from -512 to 511, as one number: ten bits each, x lowest."""
    return ((np.asarray(offsets, np.int64) & 1023) << _OFFSET_SHIFTS).sum(-1).astype(np.uint32)


def unpack_offsets(packed: ArrayLike) -> Array:
    return ((np.asarray(packed, np.int64)[..., None] >> _OFFSET_SHIFTS) + 512 & 1023) - 512


def check_shape(size: Index, chunk: Index = CHUNK_SHAPE) -> None:
    if min(size) < 1 or max(size) > MOST_CELLS_A_SIDE or prod(size) > MOST_CELLS:
        raise TilewrightError(
            f"A map cannot be {size[0]} x {size[1]} x {size[2]}. "
            f"Use 1 to {MOST_CELLS_A_SIDE:,} cells a side, and at most {MOST_CELLS:,} in all."
        )
    if not suits_chunks(size, chunk):
        raise TilewrightError(
            f"This map cannot have chunks of {chunk[0]} x {chunk[1]} x {chunk[2]}. "
            f"Use {CHUNK_SIDES[0]} to {CHUNK_SIDES[-1]} cells a side, and at most {MOST_CHUNKS:,} chunks."
        )


def suits_chunks(size: Index, chunk: Index) -> bool:
    counts = (-(-cells // side) for cells, side in zip(size, chunk, strict=True))
    return all(side in CHUNK_SIDES for side in chunk) and prod(counts) <= MOST_CHUNKS


def check_flag(bit: Any, name: Any) -> None:
    if bit not in [1 << place for place in range(16)] or bit in FIXED_FLAGS or not isinstance(name, str):
        raise TilewrightError(
            f"The flag {bit!r:.40} cannot be named {name!r:.40}. "
            f"Give text for a power of two up to 32768, other than {COLLIDABLE}, {SLIPPERY} and {WALKABLE}."
        )


def three_numbers(values: Any, what: str) -> Index:
    x, y, z = whole_numbers(values, 3, f"{what} is three whole numbers (x, y, z)")
    return x, y, z
