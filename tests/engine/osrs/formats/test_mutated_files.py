"""Damage to any file gives a result or a TilewrightError, and nothing else."""

from contextlib import suppress
from random import Random

import numpy as np
import pytest

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.floors import decode_overlay, decode_underlay
from tilewright.engine.osrs.formats.frames import Base, decode_base, decode_frame, frame_base_id
from tilewright.engine.osrs.formats.locations import decode_locations, encode_locations
from tilewright.engine.osrs.formats.objects import decode_object
from tilewright.engine.osrs.formats.sequences import decode_sequence
from tilewright.engine.osrs.formats.sprites import decode_sprite
from tilewright.engine.osrs.formats.terrain import decode_terrain, encode_terrain
from tilewright.engine.osrs.formats.textures import decode_texture
from tilewright.engine.osrs.formats.varbits import decode_varbit

BASE = Base((0, 2, 3), ((1,), (1,), (2,)))
FRAME = "0001 03 00 07 02 41 c100 3f 42"


def mutations(stored, count):
    random = Random(1)
    for _ in range(count):
        data = bytearray.fromhex(stored)
        for _ in range(random.randint(1, 3)):
            at = random.randint(0, len(data))
            removed = random.choice([0, 0, 1, 1, 1, 1, 2, len(data)])
            inserted = random.choices([0, 1, 2, 128, 255, random.randrange(256)], k=random.choice([0, 1, 1, 2]))
            data[at : at + removed] = inserted
        yield bytes(data)


def draw_sprite(data):
    sprite = decode_sprite(data)
    return [
        sprite.palette[frame.indexes].size + sprite.canvas(number).size for number, frame in enumerate(sprite.frames)
    ]


@pytest.mark.parametrize(
    ("decode", "stored"),
    [
        (decode_underlay, "01 102030 00"),
        (decode_overlay, "01 102030 02 05 05 07 010203 09 01 00"),
        (lambda data: decode_varbit(data).value({258: -1}), "01 0102 03 1f 00"),
        (decode_texture, "9ad8 00 01 01cf 00000000 01 02"),
        (decode_base, "02 00 03 01 02 07 08 09"),
        (frame_base_id, FRAME),
        (lambda data: decode_frame(data, BASE), FRAME),
        (draw_sprite, "03 0102 0201 0001 0a0d 0b0e 0c0f 000000 102030 0004 0003 02 0001 0000 0003 0002 0001"),
    ],
    ids=["underlay", "overlay", "varbit", "texture", "base", "base id", "frame", "sprite"],
)
def test_strict_decoders_raise_nothing_else(decode, stored):
    decode(bytes.fromhex(stored))
    for data in mutations(stored, 2000):
        with suppress(TilewrightError):
            decode(data)


@pytest.mark.parametrize(
    ("decode", "stored"),
    [
        (decode_object, "01 01 0102 0a 02 4100 1e 4200 28 01 00010002 41 0040 5c 0001 ffff 0002 00 0003 f9 00 00"),
        (decode_sequence, "0d 01 000000 01 0002 0005 0006 0001 0002 0100 0101 02 0002 0f 0000 00"),
    ],
    ids=["object", "sequence"],
)
def test_lenient_decoders_never_raise(decode, stored):
    for data in mutations(stored, 3000):
        decode(data)


def test_damaged_locations_that_decode_can_be_saved():
    for data in mutations("7f 7f 2b 02 00 00 ffff8080 8080 00 9000 5b 00 00", 2000):
        try:
            rows = decode_locations(data)
        except TilewrightError:
            continue
        assert np.array_equal(decode_locations(encode_locations(rows)), rows)


@pytest.mark.parametrize(
    "two_tiles", ["02 01 32 52 01 02 53 00", "0002 0001 0032 0052 0001 02 0053 0000"], ids=["narrow", "wide"]
)
def test_damaged_terrain_that_decodes_is_saved_as_it_was(two_tiles):
    for data in mutations(two_tiles * 8192, 100):
        try:
            terrain = decode_terrain(data)
        except TilewrightError:
            continue
        assert encode_terrain(terrain, data) == data
