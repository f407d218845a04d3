"""Skeletons, which end some animation bases, and the clips of curves that move them."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.binary import Reader

BONE, ALPHA = 1, 4  # what a curve acts on
KEY = np.dtype([("tick", ">i2"), ("value", ">f4"), ("incoming", ">f4", 2), ("outgoing", ">f4", 2)])


class Skeleton(Struct, eq=False):
    parents: Array  # (bones,), negative for none
    rests: Array  # (poses, bones, 4, 4), acting on columns, each relative to its parent


class Curve(NamedTuple):
    kind: int
    target: int  # a bone, or for ALPHA a slot of the base
    channel: int  # 1 to 3 rotate, 4 to 6 move, 7 to 9 scale, 16 fades
    weighted: bool
    keys: Array  # of KEY; a tangent is (ticks, value)


class SkeletalClip(NamedTuple):
    base: int
    rest_pose: int
    curves: list[Curve]


def decode_skeleton(data: bytes) -> Skeleton:
    """Takes the whole file of a base."""
    reader = Reader(data)
    slots = reader.u8()
    reader.take(slots)
    reader.take(sum(reader.take(slots)))
    count, poses = reader.unpack("HB")
    layout = np.dtype([("parent", ">i2"), ("poses", [("columns", ">f4", (4, 4)), ("unused", ">f4", 3)], (poses,))])
    bones = np.frombuffer(reader.take(count * layout.itemsize), layout)
    if not count or bones["parent"].max() >= count:
        raise TilewrightError("the skeleton has no bones, or one whose parent does not exist")
    return Skeleton(bones["parent"].astype(np.intp), bones["poses"]["columns"].transpose(1, 0, 3, 2))


def clip_base_id(data: bytes) -> int:
    return Reader(data, 1).u16()


def decode_clip(data: bytes) -> SkeletalClip:
    reader = Reader(data)
    base, rest_pose, count = reader.unpack("xH4xBH")
    curves = []
    for _ in range(count):
        kind, target = reader.u8(), reader.signed_smart()
        # The client never acts on the three bytes that say how a curve goes on beyond its keys.
        channel, key_count, weighted = reader.unpack("BH3x?")
        curves.append(Curve(kind, target, channel, weighted, np.frombuffer(reader.take(key_count * KEY.itemsize), KEY)))
    return SkeletalClip(base, rest_pose, curves)
