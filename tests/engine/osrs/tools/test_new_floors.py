import os

import pytest

from support.cache_layouts import LAYOUTS, READ_ONLY
from support.tiny_cache import TinyCache
from support.tiny_world import HOME
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.tools.floors import add_overlay, add_underlay

ODD_OVERLAY = b"\x05\x01\x10\x20\x30\x08\x00"  # with opcodes that writing it again would lose


def stored(folder, group):
    cache = Cache(folder)
    files = dict(cache.files(2, group))
    cache.close()
    return files


@pytest.mark.parametrize("copy", [False, True])
def test_new_floors_are_saved_and_the_others_keep_their_bytes(tiny, opened, tmp_path, copy):
    tiny.overlays.append(ODD_OVERLAY)
    world = opened(tiny)
    with world.edit("Floors"):
        assert (add_underlay(world, 0xABCDEF), add_overlay(world, 0x010203)) == (1, 1)
    world.save_as(tmp_path / "copy") if copy else world.save()
    assert stored(world.path, 1) == {0: tiny.underlays[0], 1: b"\x01\xab\xcd\xef\x00"}
    assert stored(world.path, 4) == {0: ODD_OVERLAY, 1: b"\x01\x01\x02\x03\x00"}
    files = {path: path.read_bytes() for path in world.path.glob("main_file*")}
    world.save()
    assert files == {path: path.read_bytes() for path in world.path.glob("main_file*")}


def test_an_undone_floor_is_gone_and_its_id_is_free(world):
    with world.edit("Floor"):
        add_overlay(world, 0x111111)
    assert world.definitions.overlays[0].rgb == 0x111111
    world.undo()
    assert world.definitions.overlays[0] is None
    with world.edit("Floor"):
        add_overlay(world, 0x222222)
    world.save()
    assert stored(world.path, 4) == {0: b"\x01\x22\x22\x22\x00"}


@pytest.mark.parametrize(("wide", "refused"), [(False, True), (True, False)])
def test_ids_stay_within_the_era(opened, wide, refused):
    tiny = TinyCache(wide)
    tiny.region(HOME)
    tiny.underlays *= 173
    world = opened(tiny)
    with world.edit("Floors"):
        assert add_underlay(world, 1) == 173
        if refused:
            with pytest.raises(TilewrightError, match="up to 173"):
                add_underlay(world, 2)
        else:
            assert add_underlay(world, 2) == 174


@pytest.mark.parametrize(("arguments", "words"), [((1 << 24,), "0xRRGGBB"), ((0, 7), "no texture 7")])
def test_what_cannot_be_defined_is_refused(world, arguments, words):
    with world.edit("Floor"), pytest.raises(TilewrightError, match=words):
        add_overlay(world, *arguments)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_keeps_a_new_floor_with_its_tiles_or_refuses_it(tiny, opened, tmp_path, monkeypatch, layout):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr(os, "sync", lambda: None, raising=False)
    world = opened(LAYOUTS[layout](tiny, tmp_path / "user" / "cache"))
    if "317" in layout:
        with world.edit("Floor"), pytest.raises(TilewrightError, match="317 store"):
            add_underlay(world, 0xABCDEF)
        return
    with world.edit("Floor"):
        world.underlays[0, 3270, 3210] = add_underlay(world, 0xABCDEF)
    world.save_as(tmp_path / "copy") if layout in READ_ONLY else world.save()
    again = opened(world.path)
    assert again.definitions.underlays[int(again.underlays[0, 3270, 3210])].rgb == 0xABCDEF
