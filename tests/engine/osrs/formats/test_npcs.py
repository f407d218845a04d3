from contextlib import closing

import pytest

from support.real_data import digest, facts, real
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.definitions import NPCS, Definitions
from tilewright.engine.osrs.formats.npcs import NpcDefinition, decode_npc, has_icon_lists

ONE_ICON, ICON_LIST = bytes.fromhex("66 0003 00"), bytes.fromhex("66 01 01b8 03 00")


@pytest.mark.parametrize(
    ("stored", "fields"),
    [
        ("", {}),
        ("01 02 0102 0304", {"models": (258, 772)}),
        ("3d 01 00010000", {"models": (65536,)}),
        ("02 496d7000 0c 02 5f 0007", {"name": "Imp", "size": 2, "combat_level": 7}),
        ("0d 0100 0e 0101", {"idle": 256, "walk": 257}),
        ("0d ffff 11 0001 0002 0003 0004", {"walk": 1}),
        ("28 01 0001 0002 29 01 0003 0004", {"recolour": ((1, 2),), "retexture": ((3, 4),)}),
        ("61 0040 62 0100", {"width_scale": 64, "height_scale": 256}),
        ("64 f6 65 fe", {"ambient": -10, "contrast": -10}),
        ("6a 0005 ffff 01 ffff 0009", {"varbit": 5, "states": (-1, 9, -1)}),
        ("76 ffff 0006 0007 00 0009", {"varp": 6, "states": (9, 7)}),
    ],
)
def test_opcodes_that_set_fields(stored, fields):
    assert decode_npc(bytes.fromhex(stored) + b"\0") == NpcDefinition(**fields)


@pytest.mark.parametrize(
    ("opcodes", "payload", "icon_lists"),
    [
        ((93, 99, 107, 109, 111, 122, 123, 129, 130, 145, 147), "", True),
        ((112, 149, 151), "00", True),
        ((15, 16, 18, 74, 75, 76, 77, 78, 79, 102, 103, 114, 116, 124, 126, 146), "0000", False),
        ((115, 117), "0000 0000 0000 0000", True),
        ((30, 31, 32, 33, 34), "4100", True),
        ((60,), "02 0000 0000", True),
        ((62,), "01 00000000", True),
        ((102,), "00", True),
        ((102,), "05 0000 00 80000000 8000", True),
        ((148,), "0000 00 00", True),
        ((150,), "00 0000 00 0000", True),
        ((152,), "0000 0000 00 00 02 0000 0000", True),
        ((249,), "03 00 000000 00000000 01 000000 4100 02 000000 0000000000000000", True),
        ((251,), "00 00 4100", True),
        ((252,), "00 0000 0000 00000000 00000000 4100", True),
        ((253,), "00 0000 0000 0000 00000000 00000000 4100", True),
    ],
)
def test_other_opcodes_are_skipped_exactly(opcodes, payload, icon_lists):
    for opcode in opcodes:
        assert decode_npc(bytes([opcode]) + bytes.fromhex(payload + "0c 03 00"), icon_lists) == NpcDefinition(size=3)


@pytest.mark.parametrize("trouble", ["", "c8 0c 05 00", "01 02 0001 00", "66 ff 00"])
def test_trouble_keeps_what_came_before(trouble):
    assert decode_npc(bytes.fromhex("0c 02" + trouble), True) == NpcDefinition(size=2, complete=False)


@pytest.mark.parametrize(
    ("files", "expected"), [([], False), ([ICON_LIST, ONE_ICON, ONE_ICON], False), ([ONE_ICON, *[ICON_LIST] * 2], True)]
)
def test_the_head_icon_layout_goes_by_majority(files, expected):
    assert has_icon_lists(dict(enumerate(files))) is expected


def test_every_real_npc_is_read_as_rs_map_viewer_reads_it():
    with closing(Cache(real("rev1"))) as cache:
        group = Definitions(cache).npcs
        npcs = [group[id_] for id_ in group.files]
    assert sum(npc.complete for npc in npcs) == facts("rev1")["config_files"][str(NPCS)]
    rows = [(n.size, n.idle, n.walk, n.width_scale, n.height_scale, n.ambient, n.contrast, *n.models) for n in npcs]
    assert digest(rows) == "1cef069631d519b9b58b01b95dc7c70c6a2d82587d2bd452980375f5b5eb9b05"
