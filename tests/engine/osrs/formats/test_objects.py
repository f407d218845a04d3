import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.objects import ObjectDefinition, decode_object, encode_object, has_long_sounds

MIRROR_AND_END = bytes([62, 0])
SHORT_SOUND = bytes.fromhex("4e 0102 03 00")
LONG_SOUND = bytes.fromhex("4e 0102 03 00 00")


@pytest.mark.parametrize(
    ("stored", "fields"),
    [
        ("", {}),
        ("01 02 0102 00 0304 09", {"models": (258, 772), "shapes": (0, 9)}),
        ("06 01 00010000 16", {"models": (65536,), "shapes": (22,)}),
        ("07 01 00010000", {"models": (65536,)}),
        ("05 01 0007 01 01 0008 00", {"models": (7,)}),
        ("01 00 05 01 0007", {"models": (7,)}),
        ("02 80 e9 81 00", {"name": "€é?"}),
        ("20 4300 1e 4100 1f 48696464656e00", {"actions": ("A", "C")}),
        ("0e 02 0f 03 1c 20", {"width": 2, "length": 3, "wall_thickness": 32}),
        ("11", {"walk_mode": 0, "blocks_projectiles": False}),
        ("12 1b", {"walk_mode": 1, "blocks_projectiles": False}),
        ("4a 1b", {"walk_mode": 0, "blocks_projectiles": False}),
        ("15", {"follow_ground": 0}),
        ("51 00", {"follow_ground": 0}),
        ("51 80", {"follow_ground": 128}),
        ("16 40 59", {"shares_light": True, "casts_shadow": False, "random_start": False}),
        ("18 0100", {"sequence": 256}),
        ("18 ffff", {}),
        ("13 00 3c 0102 44 0003", {"interactive": False, "map_icon": 258, "map_scene": 3}),
        ("52 0102", {"map_element": 258}),
        ("1d f6 27 fe", {"ambient": -10, "contrast": -50}),
        ("28 01 0001 0002 29 01 0003 0004", {"recolour": ((1, 2),), "retexture": ((3, 4),)}),
        ("42 0040 48 ffc4", {"scale": (128, 64, 128), "offset": (0, 0, -60)}),
        ("4d 0005 ffff 01 ffff 0009", {"varbit": 5, "states": (-1, 9, -1)}),
        ("5c ffff 0006 0007 00 0009", {"varp": 6, "states": (9, 7)}),
    ],
)
def test_opcodes_that_set_fields(stored, fields):
    assert decode_object(bytes.fromhex(stored) + b"\0") == ObjectDefinition(**fields)


@pytest.mark.parametrize(
    ("opcodes", "payload", "long_sounds"),
    [
        ((23, 73, 90, 94), "", False),
        ((69, 75, 91, 95, 96), "00", False),
        ((61,), "0000", False),
        ((78,), "0000 00", False),
        ((78,), "0000 00 00", True),
        ((79,), "0000 0000 00 02 0000 0000", False),
        ((79,), "0000 0000 00 00 02 0000 0000", True),
        ((93,), "00 0000 00 0000", True),
        ((100,), "00 00 4100", True),
        ((101,), "00 0000 0000 00000000 00000000 4100", True),
        ((102,), "00 0000 0000 0000 00000000 00000000 4100", True),
        ((249,), "03 00 000000 00000000 01 000000 4100 02 000000 0000000000000000", True),
    ],
)
def test_other_opcodes_are_skipped_exactly(opcodes, payload, long_sounds):
    for opcode in opcodes:
        data = bytes([opcode]) + bytes.fromhex(payload) + MIRROR_AND_END
        assert decode_object(data, long_sounds) == ObjectDefinition(mirror=True)


@pytest.mark.parametrize(
    "trouble", ["", "c8 3e 00", "05 02 0001 00", "02 4142", "4e 00", "4d 0001 0002 05 00", "00 3e"]
)
def test_trouble_keeps_what_came_before(trouble):
    assert decode_object(bytes.fromhex("0e 02" + trouble)) == ObjectDefinition(width=2, complete=False)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([], False),
        ([b"\2No sound\0\0"], False),
        ([LONG_SOUND], True),
        ([SHORT_SOUND] + [LONG_SOUND] * 20, True),
        ([LONG_SOUND] + [SHORT_SOUND] * 20, False),
    ],
)
def test_the_sound_layout_goes_by_majority(files, expected):
    assert has_long_sounds(dict(enumerate(files))) is expected


def tuples_of(items, least=0, most=4):
    return st.lists(items, min_size=least, max_size=most).map(tuple)


u8, u16, s16, id16 = st.integers(0, 255), st.integers(0, 65535), st.integers(-32768, 32767), st.integers(-1, 65534)
texts = st.text("Ab €é'", min_size=1, max_size=8)


@st.composite
def definitions(draw):
    models = draw(tuples_of(u16 | st.integers(0, 2**31 - 1)))
    walk_mode = draw(st.integers(0, 2))
    states = draw(st.just(()) | tuples_of(id16, least=2))
    return ObjectDefinition(
        models=models,
        shapes=draw(st.none() | tuples_of(u8, len(models), len(models))) if models else None,
        walk_mode=walk_mode,
        blocks_projectiles=walk_mode != 0 and draw(st.booleans()),
        states=states,
        name=draw(texts),
        actions=draw(tuples_of(texts, most=5)),
        follow_ground=draw(st.integers(-1, 255)),
        interactive=draw(st.none() | st.booleans()),
        **{name: draw(id16) for name in ("sequence", "map_scene", "map_icon", "map_element")},
        ambient=draw(st.integers(-128, 127)),
        contrast=25 * draw(st.integers(-128, 127)),
        scale=draw(st.tuples(u16, u16, u16)),
        offset=draw(st.tuples(s16, s16, s16)),
        **{name: draw(id16) if states else -1 for name in ("varbit", "varp")},
        **{name: draw(u8) for name in ("width", "length", "wall_thickness")},
        **{name: draw(tuples_of(st.tuples(u16, u16))) for name in ("recolour", "retexture")},
        **{name: draw(st.booleans()) for name in ("shares_light", "mirror", "casts_shadow", "random_start")},
    )


@settings(derandomize=True, deadline=None)
@given(definitions())
def test_round_trip(definition):
    assert decode_object(encode_object(definition)) == definition


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, False),
        ({"actions": ("Open",)}, True),
        ({"models": (1,)}, True),
        ({"models": (1, 2), "shapes": (10, 0)}, True),
        ({"models": (1, 2), "shapes": (0, 10)}, False),
        ({"actions": ("Open",), "interactive": False}, False),
        ({"interactive": True}, True),
    ],
)
def test_what_counts_as_interactive(fields, expected):
    assert ObjectDefinition(**fields).is_interactive is expected


def test_defaults_are_not_written():
    assert encode_object(ObjectDefinition()) == b"\0"


@pytest.mark.parametrize(
    "fields",
    [
        {"complete": False},
        {"width": 256},
        {"contrast": 10},
        {"walk_mode": 3},
        {"sequence": 65535},
        {"name": "木"},
        {"name": "a\0b"},
        {"actions": ("a",) * 6},
        {"models": (1, 2), "shapes": (0,)},
        {"states": (1,)},
    ],
)
def test_what_the_format_cannot_hold_is_refused(fields):
    with pytest.raises(TilewrightError):
        encode_object(ObjectDefinition(**fields))
