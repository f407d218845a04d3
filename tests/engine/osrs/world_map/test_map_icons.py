"""The pictures of later revisions, from files built here by the format's description."""

from contextlib import closing
from struct import pack

import numpy as np
import pytest

from support.tiny_cache import TinyCache
from tilewright.engine.osrs.cache import Cache, GroupWrite
from tilewright.engine.osrs.formats.map_elements import decode_element_sprite
from tilewright.engine.osrs.grid import region_box

POLYGON = b"\x0f\x02" + bytes(8) + bytes(4) + b"\x01" + bytes(4) + bytes(2)


@pytest.mark.parametrize(
    ("data", "sprite"),
    [
        (b"\x01\x05\xa8\0", 1448),
        (b"\x03Bank\0\x04abc\x06\x01\x13ab\x10\x15abcd\x02\x80\0\0\1" + POLYGON + b"\x01\x80\x01\0\0\0", 65536),
        (b"\x01\x7f\xff\0", -1),
        (b"\x01\0\x07\xfa", 7),
        (b"\x01\0", -1),
    ],
)
def test_an_element_names_its_sprite(data, sprite):
    assert decode_element_sprite(data) == sprite


def test_elements_and_the_default_scenes_are_drawn(opened, tmp_path):
    tiny = TinyCache()
    tiny.region()
    tiny.sprite([np.full((4, 4), 0x111111)], "mapfunction")
    icon, scenes = tiny.sprite([np.full((4, 4), 0x123456)]), tiny.sprite([np.full((4, 4), 0x654321)])
    looks = [
        {"map_element": 3, "map_icon": 0},
        {"map_scene": 0},
        {"map_icon": 0},
        {"map_element": 1},
        {"map_element": 9},
    ]
    for x, look in enumerate(looks):
        tiny.place(tiny.box_object(**look), 3200 + x, 3263, shape=22)
    defaults = b"\x01abc\x02" + pack(">11H", 32767, 32767, scenes, *[32767] * 8) + b"\0"
    with closing(Cache(folder := tiny.write(tmp_path / "cache"))) as cache:
        cache.write([GroupWrite(2, 35, {3: pack(">BHB", 1, icon, 0)}), GroupWrite(17, 3, {0: defaults})])
    row = [bytes(pixel).hex() for pixel in opened(folder).scenery.minimap(region_box(12850), 0)[1, 1:24:4]]
    assert row == ["123456", "654321", "111111", *[row[-1]] * 3]
