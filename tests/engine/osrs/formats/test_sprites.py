import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.sprites import Sprite, SpriteFrame, decode_sprite, encode_sprite

# Two colours, a 4 x 3 canvas, and one frame of 3 x 2 at (1, 0).
ENDING = "000000 102030 0004 0003 02 0001 0000 0003 0002 0001"


@pytest.mark.parametrize(
    ("pixels", "alpha"),
    [
        ("00 010200 020101", None),
        ("01 0102 0201 0001", None),
        ("02 010200 020101 0a0b0c 0d0e0f", [[10, 11, 12], [13, 14, 15]]),
        ("03 0102 0201 0001 0a0d 0b0e 0c0f", [[10, 11, 12], [13, 14, 15]]),
    ],
)
def test_rows_columns_and_alpha(pixels, alpha):
    sprite = decode_sprite(bytes.fromhex(pixels + ENDING))
    (frame,) = sprite.frames
    assert (sprite.palette.dtype, sprite.palette.tolist()) == (np.uint32, [0, 1, 0x102030])
    assert sprite.canvas(0).tolist() == [[0, 1, 2, 0], [0, 2, 1, 1], [0, 0, 0, 0]]
    assert (None if frame.alpha is None else frame.alpha.tolist()) == alpha


def test_the_canvas_cuts_off_an_overhang_and_refuses_a_missing_frame():
    frames = [SpriteFrame(x, 1, np.ones((3, 3), np.uint8), None) for x in (1, 5)]
    sprite = Sprite(2, 2, np.arange(2, dtype=np.uint32), frames)
    assert sprite.canvas(0).tolist() == [[0, 0], [0, 1]]
    assert not sprite.canvas(1).any()
    with pytest.raises(TilewrightError, match="no frame 2"):
        sprite.canvas(2)


@pytest.mark.parametrize(
    "stored",
    ["", "ffff", "00 010200 0201" + ENDING, "00 010200 020103" + ENDING, "ffff ffff 00 0000", "0001 0001 09 0000"],
)
def test_malformed_files_are_refused(stored):
    with pytest.raises(TilewrightError):
        decode_sprite(bytes.fromhex(stored))


@st.composite
def sprites(draw):
    palette = np.array([0, *draw(st.lists(st.integers(1, 0xFFFFFF), max_size=255))], np.uint32)
    size = st.integers(0, 300)
    frames = []
    for shape in draw(st.lists(array_shapes(min_dims=2, max_dims=2, min_side=0), max_size=3)):
        indexes = draw(arrays(np.uint8, shape, elements=st.integers(0, len(palette) - 1)))
        frames.append(SpriteFrame(draw(size), draw(size), indexes, draw(st.none() | arrays(np.uint8, shape))))
    return Sprite(draw(size), draw(size), palette, frames)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(sprites())
def test_round_trip(sprite):
    decoded = decode_sprite(encode_sprite(sprite))
    assert (decoded.width, decoded.height) == (sprite.width, sprite.height)
    assert decoded.palette.tolist() == sprite.palette.tolist()
    np.testing.assert_equal([vars(frame) for frame in decoded.frames], [vars(frame) for frame in sprite.frames])
