import pytest

from support.tiny_world import FLAG, rows
from tilewright.editor.prefabs import files, shelf
from tilewright.editor.prefabs.osrs import Readings
from tilewright.engine import TilewrightError, load_prefab
from tilewright.engine.world.box import Box

AROUND_THE_FLAG = (3229, 3229, 3232, 3232)


def command(editor, prefab, *items):
    editor.click(prefab, button="right")
    editor.menu(*items)


def relist(editor, monkeypatch):
    monkeypatch.setattr(shelf, "LOOK_SECONDS", -1)
    editor.step(8)


def test_an_osrs_prefab_is_saved_filed_stamped_and_deleted(editor, tmp_path):
    library = tmp_path / "home" / "Library" / "osrs"
    editor.document.selection.set(box=Box((0, 3229, 3229), (4, 3232, 3232)))
    editor.fill("Prefab name", "Mât ##1 %s")
    assert load_prefab(library / "Mât ##1 %s.prefab.json").rows["id"].tolist() == [FLAG]
    command(editor, "Mât # #1 %s", "Rename...")
    editor.type("../out")
    editor.keys("Enter")
    assert editor.dialog and editor.shows("Give a name")
    editor.fill("New name", "Mast")
    editor.click("New folder")
    editor.type("Harbour")
    editor.keys("Enter")
    editor.menu("Prefab folder", "All prefabs")
    command(editor, "Mast", "Move to", "My library / Harbour")
    assert list(library.rglob("*.json")) == [library / "Harbour" / "Mast.prefab.json"]

    editor.click("Mast")
    editor.click(editor.tile(3236, 3226))
    assert rows(editor.world.objects(box=(3234, 3224, 3239, 3229))) == [(FLAG, 3236, 3226, 0, 10, 0)]
    assert editor.history == ["Stamp Mast"]
    command(editor, "Mast", "Delete...", "Cancel")
    assert len(list(library.rglob("*.json"))) == 1
    command(editor, "Mast", "Delete...", "Delete")
    editor.menu("Prefab folder", "My library / Harbour", "Remove this folder")
    assert list(library.iterdir()) == [] and editor.tool.name == "Select"


def test_a_thumbnail_shows_objects_and_ground_and_a_damaged_file_costs_only_itself(editor, tmp_path, monkeypatch):
    editor.world.copy(AROUND_THE_FLAG).save(tmp_path / "prefabs" / "Flag.prefab.json")
    editor.world.copy((3240, 3240, 3243, 3243)).save(tmp_path / "prefabs" / "Lawn.prefab.json")
    (tmp_path / "prefabs" / "Bad.prefab.json").write_text("{")
    relist(editor, monkeypatch)
    screen = editor.screenshot().astype(int)

    def colours(name):
        card = editor.find(name, "Prefabs")
        (left, top), (right, bottom) = (map(int, corner) for corner in (card.low, card.high))
        red, green, blue = screen[top:bottom, left:right].T
        return (red > 2 * green + 20).sum() > 20, ((green > red + 10) & (green > blue + 10)).sum() > 200

    assert (colours("Flag"), colours("Lawn")) == ((True, True), (False, True))
    editor.click("Bad")
    assert editor.shows("Bad.prefab.json is damaged") and editor.tool.name == "Select"


def test_of_hundreds_only_those_in_view_are_read(editor, tmp_path, monkeypatch):
    editor.world.copy(AROUND_THE_FLAG).save(first := tmp_path / "prefabs" / "Towers" / "Keep.prefab.json")
    for number in range(300):
        (tmp_path / "prefabs" / f"House {number}.prefab.json").write_bytes(first.read_bytes())
    relist(editor, monkeypatch)
    editor.step(20)
    assert 0 < len(editor.document.state(Readings).looks) <= 12
    editor.fill("Find a prefab", "TOWER kee")
    assert editor.shows("Keep") and not editor.shows("House")


@pytest.mark.parametrize("name", ["", " ", ".", "..", "../up", "a/b", "a\\b", "/root", "C:x", "a\0b", "x" * 300])
def test_names_stay_in_their_folder(tmp_path, name):
    for make in (files.prefab_path, files.make_folder):
        with pytest.raises(TilewrightError, match="name"):
            make(tmp_path / "library", name)
    assert list(tmp_path.iterdir()) == []


def test_a_rename_never_overwrites(site):
    folder = site.world.path.parent / "prefabs"
    command(site, "Hut", "Rename...")
    (folder / "Barn.prefab.json").write_text("mine")  # any sooner, its card could slide under the click
    site.fill("New name", "Barn")
    assert site.shows("already exists") and (folder / "Barn.prefab.json").read_text() == "mine"


def test_links_are_not_broken_unasked_even_in_a_map_that_is_closed(site):
    path = site.world.links[0].path
    command(site, "Hut", "Rename...")
    site.fill("New name", "Shed")
    assert site.shows("linked placements in site.map.json")
    site.click("Cancel")
    site.world.save()
    site.world.path.with_name("other.map.json").write_bytes(site.world.path.read_bytes())
    site.keys("Ctrl+Z", "Ctrl+S")
    command(site, "Hut", "Delete...")
    assert site.shows("linked placements in other.map.json.") and path.exists()


def test_a_block_prefab_moved_to_the_library_keeps_its_tile_set_and_stamps_as_a_copy(site, tmp_path):
    site.keys("Ctrl+Z")
    command(site, "Hut", "Move to", "My library")
    moved = tmp_path / "home" / "Library" / "blocks" / "Hut.prefab.json"
    assert list(tmp_path.rglob("*.prefab.json")) == [moved] and load_prefab(moved).filled.sum() == 2
    site.click("Hut")
    site.tap((6, 0, 8.5))
    assert not site.world.links and len(site.cells("stone")) == 4
