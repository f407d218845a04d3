import json

import pytest

from support.tiny_world import EAST, HOME
from tilewright.editor.world_map.bookmarks import add_bookmark, bookmark_file, read_bookmarks
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.grid import region_at, region_key
from tilewright.engine.osrs.world_map.places import TOWNS, Place

WELL = Place("Well", 3300, 3210)


@pytest.fixture(autouse=True)
def _home(tmp_path, monkeypatch):
    monkeypatch.setenv("TILEWRIGHT_HOME", str(tmp_path / "home"))


def ask(editor, text, *keys):
    editor.keys("Ctrl+G")
    editor.type(text)
    editor.keys(*keys, "Enter")


def looks_at(editor, x, y):
    in_middle = editor.tile(x, y) == pytest.approx(editor.find("world").point(), abs=12)
    return in_middle and region_key(region_at(x, y)) in editor.document.view.stream.shown


@pytest.mark.parametrize("keys", [(), ("T",), ("Shift+M",)])
def test_a_region_and_a_tile_from_any_view(editor, keys):
    editor.keys(*keys)
    ask(editor, str(EAST))
    assert looks_at(editor, 3296, 3232)
    ask(editor, " (3210, 3270) ")
    assert looks_at(editor, 3210, 3270)


def test_a_place_that_does_not_exist_says_why_and_changes_nothing(editor):
    eye = editor.document.camera.eye
    for text, message in (("12000", "Region 12000 does not exist"), ("Varrock", "No place"), ("1,99999", "0 to 16383")):
        ask(editor, text)
        assert editor.shows(message) and editor.dialog == "Go to"
        editor.keys("Esc")
    assert editor.document.camera.eye == eye and editor.dialog is None


def test_a_well_known_place_by_name_and_arrow_keys(tiny, opened, drive):
    for at in TOWNS.values():
        if region_at(*at) not in tiny.terrains:
            tiny.region(region_at(*at))
    editor = drive(opened(tiny), at=[HOME])
    ask(editor, "ardou", "Down")
    assert looks_at(editor, *TOWNS["West Ardougne"])


def test_a_bookmark_outlasts_the_window_and_can_be_removed(tiny, drive, tmp_path):
    editor = drive(folder := tiny.write(tmp_path / "cache"), at=[HOME])
    ask(editor, "3300,3210,1")
    editor.keys("Ctrl+B")
    editor.type("Café ## 100%s")
    editor.keys("Enter")
    editor = drive(folder, at=[HOME])
    editor.keys("Ctrl+G")
    editor.click("Café ## 100%s")
    assert editor.document.plane == 1 and editor.document.view.stream.shown == {region_key(EAST)}
    assert read_bookmarks(folder)[0].x == pytest.approx(3300, abs=1) and not read_bookmarks(tmp_path)
    editor.keys("Ctrl+G")
    editor.click("Remove this bookmark")
    assert not read_bookmarks(folder) and editor.dialog == "Go to" and not editor.shows("Café")


def test_a_name_used_again_moves_its_bookmark(tmp_path):
    for place in (WELL, Place("Gate", 1, 2), Place("WELL", 5, 6, 3)):
        add_bookmark(tmp_path, place)
    assert read_bookmarks(tmp_path / "x" / "..") == [Place("Gate", 1, 2), Place("WELL", 5, 6, 3)]


def test_a_file_edited_by_hand_reads(tmp_path):
    add_bookmark(tmp_path, Place("Gate", 1, 2))
    text = '\ufeff{"version": 1, // mine\r\n"bookmarks": [{"name": "Well", "x": 3300, "y": 3210},]}'
    bookmark_file(tmp_path).write_bytes(text.encode())
    assert read_bookmarks(tmp_path) == [WELL]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"version": 2, "bookmarks": 7}', "newer Tilewright"),
        (json.dumps({"version": 1, "bookmarks": [{"name": "A", "x": -1, "y": 0}]}), "cannot be read"),
        ('{"version": 1, "book', r"\.json"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_as_it_is(tmp_path, text, message):
    add_bookmark(tmp_path, WELL)
    bookmark_file(tmp_path).write_text(text)
    with pytest.raises(TilewrightError, match=message):
        add_bookmark(tmp_path, WELL)
    assert bookmark_file(tmp_path).read_text() == text
