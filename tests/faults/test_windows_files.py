"""Saving, restoring and compacting where an open file cannot be replaced."""

import errno
import os
import stat
import sys
import threading

import pytest

from support.cache_layouts import LAYOUTS
from support.tiny_world import HOME
from support.windows_files import windows_files  # noqa: F401
from tilewright.editor.naming import file_stem
from tilewright.engine import TilewrightError, files, open_world
from tilewright.engine.osrs.cache import saves

pytestmark = pytest.mark.usefixtures("windows_files")


def raise_ground(world, height):
    with world.edit("Raise"):
        world.heights[0, 3230, 3230] = height
    world.save()


@pytest.fixture
def saved_twice(tiny, tmp_path):
    with open_world(tiny.write(tmp_path / "cache")) as world:
        raise_ground(world, 480)
        raise_ground(world, 560)
    return world.path


def test_a_save_waits_for_a_scanner_to_let_go(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "PATIENCE_SECONDS", 60)
    (path := tmp_path / "a.json").write_bytes(b"old")
    threading.Timer(0.3, path.open("rb").close).start()
    files.write_file(path, b"new")
    assert path.read_bytes() == b"new"


def test_a_file_that_stays_open_is_named_and_kept(tmp_path):
    (folder := tmp_path / "maps").mkdir()
    (path := folder / "a.json").write_bytes(b"old")
    with path.open("rb"), pytest.raises(TilewrightError, match=r"a\.json: it is open in another program"):
        files.write_file(path, b"new")
    assert [each.read_bytes() for each in folder.iterdir()] == [b"old"]


def test_compacting_a_cache_that_a_server_holds_keeps_its_earlier_saves(saved_twice):
    with (saved_twice / "main_file_cache.dat2").open("rb"), pytest.raises(TilewrightError, match="another program"):
        saves.compact(saved_twice)
    saves.restore(saved_twice)
    with open_world(saved_twice) as world:
        assert world.heights[0, 3230, 3230] == 480


@pytest.mark.parametrize("layout", ["disk store", "flat files from 237"])
def test_nothing_of_ours_is_in_the_way_once_a_shown_world_is_closed(app, tiny, tmp_path, layout):
    app.workers = 1
    folder = LAYOUTS[layout](tiny, tmp_path / "cache")
    document = app.open(folder, None, [HOME], 0)
    document.catch_up()
    raise_ground(document.world, 480)
    raise_ground(document.world, 560)
    document.world.problems(edits_only=True)
    document.world.save_as(tmp_path / "copy")
    app.close(document)
    for each in (folder, tmp_path / "copy"):
        saves.compact(each)
        with open_world(each.rename(each.with_suffix(".moved"))) as world:
            assert world.heights[0, 3230, 3230] == 560


@pytest.mark.skipif(sys.platform == "win32", reason="Windows never flushes a folder")
def test_a_drive_that_cannot_flush_a_folder_is_still_saved_to(tmp_path, monkeypatch):
    def fsync(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", fsync)
    files.write_file(tmp_path / "a.json", b"new")
    assert (tmp_path / "a.json").read_bytes() == b"new"


def test_the_name_of_a_device_is_refused():
    for name in ("con", "Aux.map.json", "NUL.old", "com1"):
        with pytest.raises(TilewrightError, match="Windows keeps"):
            file_stem(name, ".map.json")
    assert [file_stem(name, ".map.json") for name in ("console", "com10")] == ["console", "com10"]
