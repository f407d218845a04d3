"""Sequences, bases and frames."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.frames import (
    Base,
    Frame,
    decode_base,
    decode_frame,
    encode_base,
    encode_frame,
    frame_base_id,
)
from tilewright.engine.osrs.formats.sequences import Sequence, decode_sequence, encode_sequence, layout_of_sequences

examples = settings(derandomize=True, deadline=None, max_examples=60)
u8, u16 = st.integers(0, 255), st.integers(0, 65535)

TWO_FRAMES = "01 0002 0005 0006 0001 0002 0100 0101 02 0002"
LOOP = Sequence(frames=((256, 1), (257, 2)), durations=(5, 6), loop_length=2)
# Payloads are zeros, so a wrong size ends the read before the frames.
OTHER_OPCODES = {
    "any revision": "03 02 0000 04 05 00 06 0000 07 0000 08 00 09 00 0a 00 0b 00 0c 01 00000000 11 01 00 12 4100 13",
    "before 220": "0d 02 000000 000000 0e ffffffff 0f 0001 0000 000000 10 00000000",
    "220 to 225": "0d 01 0000000000 0e ffffffff 0f 0001 0000 0000000000 10 00000000",
    "from 226": "0d ffffffff 0e 0001 0000 000000000000 0f 00000000 10 00",
    "wrapped count before 220": "0d 01" + "000000" * 257,
    "wrapped count from 220": "0d 01" + "0000000000" * 257,
}


@pytest.mark.parametrize("layout", OTHER_OPCODES)
def test_frames_are_found_after_the_opcodes_of(layout):
    assert decode_sequence(bytes.fromhex(OTHER_OPCODES[layout] + TWO_FRAMES + "00")) == LOOP


@pytest.mark.parametrize("trouble", ["", "63 00", "01 ffff 00"])
def test_trouble_in_a_sequence_keeps_what_came_before(trouble):
    assert decode_sequence(bytes.fromhex(OTHER_OPCODES["from 226"] + TWO_FRAMES + trouble), layout=2) == LOOP


@pytest.mark.parametrize(("stored", "layout"), [("0e 01020304 10 0002 0042", 0), ("0d 01020304 0f 0002 0042", 2)])
def test_a_skeletal_sequence_names_its_clip_before_and_from_226(stored, layout):
    expected = Sequence(loop_length=64, clip=(258, 772), clip_ticks=64)
    assert decode_sequence(bytes.fromhex(stored + "02 0040 00"), layout) == expected
    assert decode_sequence(encode_sequence(expected)) == expected


@pytest.mark.parametrize(("layout", "number"), [("before 220", 0), ("220 to 225", 1), ("from 226", 2)])
def test_the_layout_is_told_from_all_the_files(layout, number):
    files = [OTHER_OPCODES["before 220"], *[OTHER_OPCODES[layout] + TWO_FRAMES] * 3]
    assert layout_of_sequences({id_: bytes.fromhex(file + "00") for id_, file in enumerate(files)}) == number


def test_a_file_that_reads_two_ways_follows_its_cache():
    data = bytes.fromhex("0d 0004 0404 0f 0000 0404 00")  # before 226: no sounds, and "stretches" five times
    assert decode_sequence(data, layout=0) == Sequence()
    assert decode_sequence(data, layout=2) == Sequence(clip=(4, 1028), clip_ticks=1028)


@examples
@given(st.lists(st.tuples(st.tuples(u16, u16), u16)), st.integers(-1, 65535))
def test_sequences_round_trip(steps, loop_length):
    sequence = Sequence(tuple(frame for frame, _ in steps), tuple(ticks for _, ticks in steps), loop_length)
    assert decode_sequence(encode_sequence(sequence)) == sequence


def test_a_sequence_needs_a_duration_for_each_frame():
    with pytest.raises(TilewrightError, match="duration"):
        encode_sequence(Sequence(((1, 2),), ()))


@pytest.mark.parametrize("skeleton", ["", "0000", "0001 01 ffff"])
def test_a_base_ignores_its_skeleton(skeleton):
    assert decode_base(bytes.fromhex("02 00 03 01 02 07 08 09" + skeleton)) == Base((0, 3), ((7,), (8, 9)))


def base_of(*types):
    return Base(types, ((),) * len(types))


@pytest.mark.parametrize(
    ("types", "stored", "applied"),
    [
        ((1, 3, 1), "02 05 02 00 c040 3f", {0: (-64, 0, 64), 1: (128, -1, 128)}),
        ((0, 0, 1, 2), "04 00 00 00 01 41", {1: (0, 0, 0), 3: (1, 0, 0)}),
        ((0, 2, 2), "03 00 01 01 41 42", {0: (0, 0, 0), 1: (1, 0, 0), 2: (2, 0, 0)}),
        ((0, 0, 2), "03 00 01 01 41 42", {1: (1, 0, 0), 2: (2, 0, 0)}),
        ((0, 1, 0), "03 00 00 00", {}),
    ],
    ids=["defaults", "nearest pivot implied", "implied once", "none behind an applied pivot", "nothing applied"],
)
def test_applied_slots(types, stored, applied):
    data = bytes.fromhex("0102" + stored)
    assert frame_base_id(data) == 258
    assert decode_frame(data, base_of(*types)) == Frame(258, tuple(applied), tuple(applied.values()))


@pytest.mark.parametrize("stored", ["00", "0000 02 00 00", "0000 01 03 40", "0000 01 01 c0", "0000 01 01 40 40"])
def test_malformed_frames_are_refused(stored):
    with pytest.raises(TilewrightError):
        decode_frame(bytes.fromhex(stored), base_of(1))


components = st.sampled_from([0, 128, -65, -64, 63, 64]) | st.integers(-16384, 16383)
slots = st.tuples(st.sampled_from([0, 1, 2, 3, 5]), st.lists(u8, max_size=3).map(tuple), st.booleans())


@examples
@given(st.lists(slots, max_size=10), u16, st.data())
def test_bases_and_frames_round_trip(slots, base_id, data):
    base = Base(tuple(kind for kind, _, _ in slots), tuple(labels for _, labels, _ in slots))
    assert decode_base(encode_base(base)) == base
    # With every pivot applied, none is implied.
    applied = tuple(slot for slot, (kind, _, used) in enumerate(slots) if used or kind == 0)
    frame = Frame(base_id, applied, tuple(data.draw(st.tuples(components, components, components)) for _ in applied))
    assert decode_frame(encode_frame(frame, base), base) == frame


@pytest.mark.parametrize(
    "frame",
    [
        Frame(0, (2,), ((0, 0, 0),)),
        Frame(0, (1, 0), ((0, 0, 0),) * 2),
        Frame(0, (0,), ()),
        Frame(0, (0,), ((16384,) * 3,)),
    ],
)
def test_frames_that_cannot_be_stored_are_refused(frame):
    with pytest.raises(TilewrightError):
        encode_frame(frame, base_of(1, 1))
