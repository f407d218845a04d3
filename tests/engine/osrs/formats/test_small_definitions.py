"""Floors, varbits and textures."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.floors import (
    Overlay,
    Underlay,
    decode_overlay,
    decode_underlay,
    encode_overlay,
    encode_underlay,
)
from tilewright.engine.osrs.formats.textures import TextureDefinition, decode_texture, encode_texture
from tilewright.engine.osrs.formats.varbits import Varbit, decode_varbit, encode_varbit

u8, u16, rgb = st.integers(0, 255), st.integers(0, 65535), st.integers(0, 0xFFFFFF)
WATER = TextureDefinition(sprite=463, average=39640, opaque=False, direction=1, speed=2)


@pytest.mark.parametrize(
    ("decode", "stored", "expected"),
    [
        (decode_underlay, "00", Underlay(0)),
        (decode_underlay, "01 102030 00", Underlay(0x102030)),
        (decode_overlay, "00", Overlay(0, -1, None)),
        (decode_overlay, "05 08 09 00 07 010203 02 ff 01 ff00ff 00", Overlay(0xFF00FF, 255, 0x010203)),
        (decode_underlay, "01 102030 63 00", Underlay(0x102030)),
        (decode_overlay, "02 05 63 01 010203 00", Overlay(texture=5)),
        (decode_varbit, "01 0102 03 1f 63 00", Varbit(258, 3, 31)),
        (decode_varbit, "00", Varbit(0, 0, 0)),
        (decode_varbit, "01 0102 03 1f 00", Varbit(258, 3, 31)),
        (decode_texture, "01cf 9ad8 00 01 02", WATER),
        (decode_texture, "9ad8 00 01 01cf 00000000 01 02", WATER),
        (decode_texture, "9ad8 00 02 01cf 0005 00 00 00000000 00000000 01 02", WATER),
    ],
)
def test_known_bytes(decode, stored, expected):
    assert decode(bytes.fromhex(stored)) == expected


@pytest.mark.parametrize(
    ("decode", "stored"),
    [
        (decode_underlay, "01 1020"),
        (decode_overlay, "63 00"),
        (decode_overlay, "00 00"),
        (decode_varbit, "01 0001 05 04 00"),
        (decode_varbit, "01 0001 00 20 00"),
        (decode_texture, "9ad8 00 00 01cf 01 02"),
        (decode_texture, "9ad8 00 01 01cf 00000000 01 02 00"),
    ],
)
def test_malformed_files_are_refused(decode, stored):
    with pytest.raises(TilewrightError):
        decode(bytes.fromhex(stored))


@pytest.mark.parametrize(
    ("values", "encode", "decode"),
    [
        (st.builds(Underlay, rgb), encode_underlay, decode_underlay),
        (st.builds(Overlay, rgb, st.integers(-1, 255), st.none() | rgb), encode_overlay, decode_overlay),
        (st.builds(Varbit, u16, st.integers(0, 15), st.integers(15, 31)), encode_varbit, decode_varbit),
        (st.builds(TextureDefinition, u16, u16, st.booleans(), u8, u8), encode_texture, decode_texture),
    ],
)
@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.data())
def test_round_trip(values, encode, decode, data):
    value = data.draw(values)
    assert decode(encode(value)) == value


def test_textures_are_written_in_the_older_layout():
    assert encode_texture(WATER) == bytes.fromhex("9ad8 00 01 01cf 00000000 01 02")


@pytest.mark.parametrize("overlay", [Overlay(1 << 24), Overlay(-1), Overlay(0, texture=256)])
def test_values_too_large_for_their_field_are_refused(overlay):
    with pytest.raises(TilewrightError):
        encode_overlay(overlay)


@pytest.mark.parametrize(
    ("varbit", "expected"),
    [(Varbit(1, 2, 4), 0b101), (Varbit(1, 0, 0), 1), (Varbit(2, 0, 31), 2**32 - 1), (Varbit(3, 0, 7), 0)],
)
def test_a_varbit_is_an_inclusive_range_of_bits(varbit, expected):
    assert varbit.value({1: 0b1110101, 2: -1}) == expected
