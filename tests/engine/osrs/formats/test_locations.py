import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.locations import LOCATION, decode_locations, encode_locations


@pytest.mark.parametrize(
    ("stored", "rows"),
    [
        ("00", []),
        ("01 01 00 00 00", [(0, 0, 0, 0, 0, 0)]),
        ("7f 7f 2b 00 8080 8080 00 00 00", [(126, 0, 1, 62, 10, 3), (254, 0, 1, 63, 0, 0)]),
        ("01 c000 5b 01 04 00 00", [(0, 3, 63, 63, 22, 3), (0, 3, 63, 63, 1, 0)]),
        ("fffe 01 00 00 00", [(32765, 0, 0, 0, 0, 0)]),
        ("ffff00 01 00 00 00", [(32766, 0, 0, 0, 0, 0)]),
        ("01 01 00 00 ffffffff02 02 00 00 00", [(0, 0, 0, 0, 0, 0), (65536, 0, 0, 1, 0, 0)]),
    ],
)
def test_known_bytes(stored, rows):
    assert decode_locations(bytes.fromhex(stored)).tolist() == rows
    assert encode_locations(np.array(rows, LOCATION)) == bytes.fromhex(stored)


def test_a_run_without_placements_still_moves_the_id():
    assert decode_locations(bytes.fromhex("05 00 02 03 00 00 00")).tolist() == [(6, 0, 0, 2, 0, 0)]


ids = st.sampled_from([0, 1, 32766, 32767, 65533]) | st.integers(0, 200_000)
coordinates = st.sampled_from([0, 63]) | st.integers(0, 63)
placements = st.tuples(ids, st.integers(0, 3), coordinates, coordinates, st.integers(0, 22), st.integers(0, 3))


@settings(derandomize=True, deadline=None)
@given(st.lists(placements, max_size=30))
def test_rows_come_back_stably_sorted(rows):
    decoded = decode_locations(encode_locations(np.array(rows, LOCATION)))
    assert decoded.dtype == LOCATION
    assert decoded.tolist() == sorted(rows, key=lambda row: row[:4])


MALFORMED = {
    "nothing": "",
    "no end of file": "01 01 00 00",
    "no end of run": "01 01 00",
    "half a smart": "01 80",
    "an unfinished id": "ffff",
    "a byte left over": "00 00",
    "a second file": "00 00 01 01 00 00 00",
    "plane 4": "01 c001 00 00 00",
    "the longest position step": "01 ffff 00 00 00 00",
    "shape 23": "01 01 5c 00 00",
    "shape 32": "01 01 80 00 00 00",
    "an id beyond 31 bits": "ffff" * 66000 + "01 01 00 00 00",
}


@pytest.mark.parametrize("name", MALFORMED)
def test_malformed_files_are_refused(name):
    with pytest.raises(TilewrightError):
        decode_locations(bytes.fromhex(MALFORMED[name]))


@pytest.mark.parametrize(("field", "value"), list(zip(LOCATION.names, (-1, 4, 64, 64, 23, 4), strict=True)))
def test_values_that_the_format_cannot_hold_are_refused(field, value):
    rows = np.zeros(2, LOCATION)
    rows[field][1] = value
    with pytest.raises(TilewrightError, match=f"{field} {value} is outside"):
        encode_locations(rows)
