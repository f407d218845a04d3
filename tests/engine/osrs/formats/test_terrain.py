import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.terrain import (
    DEFAULT_HEIGHT,
    MAX_OVERLAY,
    MAX_UNDERLAY,
    Terrain,
    decode_terrain,
    encode_terrain,
)

TILES = 16384
FIELDS = ("height_bytes", "underlays", "overlays", "overlay_shapes", "overlay_rotations", "flags")
BLANK = (DEFAULT_HEIGHT, -1, -1, 0, 0, 0)
both_eras = pytest.mark.parametrize("wide", [False, True])
examples = settings(derandomize=True, deadline=None, max_examples=60)


def record(wide, *units, height=None):
    stored = b"".join(unit.to_bytes(1 + wide) for unit in (*units, 0 if height is None else 1))
    return stored if height is None else stored + bytes([height])


def file_of(wide, records, first_tile=0):
    return record(wide) * first_tile + b"".join(records) + record(wide) * (TILES - first_tile - len(records))


def tiles_of(terrain):
    return np.column_stack([getattr(terrain, field).ravel() for field in FIELDS])


def lookalikes(highest):
    """Payloads, mostly those that could be mistaken for opcodes."""
    return st.sampled_from([value for value in (0, 1, 2, 49, 50, 256, 257, 512) if value <= highest]) | st.integers(
        0, highest
    )


@st.composite
def odd_tiles(draw, wide):
    """A record with opcodes in any order and number, and the values that it should give."""
    underlay, overlay, shape, rotation, flags = BLANK[1:]
    units = []
    for kind in draw(st.lists(st.sampled_from(["overlay", "flags", "underlay"]), max_size=4)):
        if kind == "overlay":
            shape, rotation = divmod(draw(st.integers(0, 47)), 4)
            overlay = draw(lookalikes(MAX_OVERLAY[wide] + 1)) - 1
            units += [2 + shape * 4 + rotation, overlay + 1]
        elif kind == "flags":
            flags = draw(st.integers(1, 32))
            units.append(49 + flags)
        else:
            underlay = draw(st.just(min(256 - 82, MAX_UNDERLAY[wide])) | st.integers(0, MAX_UNDERLAY[wide]))
            units.append(82 + underlay)
    height = draw(st.none() | lookalikes(255))
    values = (DEFAULT_HEIGHT if height is None else height, underlay, overlay, shape, rotation, flags)
    return record(wide, *units, height=height), values


@pytest.mark.parametrize(("wide", "size"), [(False, 16384), (True, 32768)])
def test_an_empty_region_is_all_zeros(wide, size):
    assert encode_terrain(Terrain.empty(wide)) == bytes(size)
    terrain = decode_terrain(bytes(size))
    assert (terrain.wide, terrain.tail) == (wide, b"")
    assert (tiles_of(terrain) == BLANK).all()
    assert [getattr(terrain, field).dtype for field in FIELDS] == [np.int16] * 3 + [np.uint8] * 3


@pytest.mark.parametrize(("wide", "stored"), [(False, "0d 06 35 5b 01 c8"), (True, "000d 0006 0035 005b 0001 c8")])
def test_a_tile_is_written_in_the_games_order_and_place(wide, stored):
    terrain = Terrain.empty(wide)
    for field, value in zip(FIELDS, (200, 9, 5, 2, 3, 4), strict=True):
        getattr(terrain, field)[1, 2, 3] = value
    assert encode_terrain(terrain) == file_of(wide, [bytes.fromhex(stored)], 4096 + 2 * 64 + 3)


@both_eras
def test_a_shape_without_an_overlay_is_kept(wide):
    terrain = Terrain.empty(wide)
    terrain.overlay_rotations[0, 0, 0] = 1
    assert encode_terrain(terrain) == file_of(wide, [record(wide, 3, 0)])


@both_eras
@examples
@given(st.data())
def test_any_records_decode_and_keep_their_bytes(wide, data):
    records, values = zip(*data.draw(st.lists(odd_tiles(wide), min_size=1, max_size=12)), strict=True)
    first = data.draw(st.sampled_from([0, 4091, TILES - len(records)]))
    original = file_of(wide, records, first)
    expected = np.tile(BLANK, (TILES, 1))
    expected[first : first + len(values)] = values

    terrain = decode_terrain(original)
    assert terrain.wide == wide
    assert np.array_equal(tiles_of(terrain), expected)
    assert np.array_equal(tiles_of(decode_terrain(encode_terrain(terrain))), expected)
    assert encode_terrain(terrain, original) == original


@both_eras
@pytest.mark.parametrize("spread", [3, 60, 40000])
def test_full_random_terrain_round_trips(wide, spread):
    random = np.random.default_rng(spread)
    terrain = Terrain.empty(wide)
    highest = (255, MAX_UNDERLAY[wide], MAX_OVERLAY[wide], 11, 3, 31)
    for field, low, high in zip(FIELDS, BLANK, highest, strict=True):
        getattr(terrain, field)[:] = random.integers(low, min(high, spread) + 1, (4, 64, 64))
    decoded = decode_terrain(encode_terrain(terrain))
    assert decoded.wide == wide
    assert np.array_equal(tiles_of(decoded), tiles_of(terrain))


@both_eras
def test_only_edited_tiles_are_rewritten(wide):
    odd = record(wide, 90, 50, 2, 0, 91, height=0)
    original = file_of(wide, [odd, odd, odd])
    terrain = decode_terrain(original)
    terrain.height_bytes[0, 0, 1] = 7
    assert encode_terrain(terrain, original) == file_of(wide, [odd, record(wide, 50, 91, height=7), odd])


def test_an_original_of_the_other_era_lends_no_bytes():
    original = file_of(False, [record(False, 90, 50)])
    terrain = decode_terrain(original)
    terrain.wide = True
    assert encode_terrain(terrain, original) == file_of(True, [record(True, 50, 90)])


@pytest.mark.parametrize("tail", [b"\0", b"\1" + record(True, 2, 5, height=9) * 4096], ids=["flags", "underwater"])
@pytest.mark.parametrize("height", [None, 4])
def test_the_tail_is_carried_through(tail, height):
    original = file_of(True, [record(True, height=height)]) + tail
    terrain = decode_terrain(original)
    assert (terrain.wide, terrain.tail) == (True, tail)
    assert (tiles_of(terrain)[1:] == BLANK).all()
    assert encode_terrain(terrain) == encode_terrain(terrain, original) == original


MALFORMED = {
    "nothing": b"",
    "a tile short": bytes(TILES - 1),
    "narrow without its last height": bytes(TILES - 1) + b"\1",
    "wide without its last height": bytes(2 * TILES - 1) + b"\1",
    "wide and cut short": bytes(2 * TILES - 2),
    "wide with a tile too many": bytes(2 * TILES + 2),
    "overlay beyond 16 signed bits": file_of(True, [record(True, 2, 40000)]),
    "underlay beyond 16 signed bits": file_of(True, [record(True, 40000)]),
    "enormous": bytes(5 << 20),
}


@pytest.mark.parametrize("name", MALFORMED)
def test_malformed_files_are_refused(name):
    with pytest.raises(TilewrightError):
        decode_terrain(MALFORMED[name])


@pytest.mark.parametrize(("field", "value"), [*zip(FIELDS, (256, 174, 255, 12, 4, 33), strict=True), ("overlays", -2)])
def test_values_that_narrow_terrain_cannot_hold_are_refused(field, value):
    terrain = Terrain.empty(wide=False)
    getattr(terrain, field)[3, 63, 63] = value
    with pytest.raises(TilewrightError, match=f"{value} is outside"):
        encode_terrain(terrain)
