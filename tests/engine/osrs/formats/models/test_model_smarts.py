import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.models.smarts import decode_ssmarts, encode_ssmarts


@pytest.mark.parametrize(
    ("value", "stored"),
    [(0, "40"), (-64, "00"), (63, "7f"), (64, "c040"), (-65, "bfbf"), (-16384, "8000"), (16383, "ffff")],
)
def test_the_edges_of_both_widths(value, stored):
    assert encode_ssmarts(np.array([value])).hex() == stored
    assert decode_ssmarts([bytes.fromhex(stored)], np.array([1]))[0].tolist() == [value]


@pytest.mark.parametrize("value", [-16385, 16384])
def test_refuses_a_value_out_of_range(value):
    with pytest.raises(TilewrightError, match=str(value)):
        encode_ssmarts(np.array([0, value]))


def read_bytewise(stream):
    values = []
    while stream and (stream[0] < 128 or len(stream) > 1):
        size, bias = (1, 64) if stream[0] < 128 else (2, 0xC000)
        values.append(int.from_bytes(stream[:size]) - bias)
        stream = stream[size:]
    return values


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.binary(max_size=12), st.integers(0, 8)), max_size=6))
def test_each_stream_reads_as_it_would_alone(requests):
    counts = np.array([count for _, count in requests], np.intp)
    values, too_short = decode_ssmarts([stream for stream, _ in requests], counts)
    assert len(values) == counts.sum()
    for (stream, count), end, is_short in zip(requests, counts.cumsum(), too_short, strict=True):
        expected = read_bytewise(stream)
        assert is_short == (len(expected) < count)
        assert is_short or values[end - count : end].tolist() == expected[:count]
