from support.building_site import Site, new_site
from tilewright.editor.blocks import dragging
from tilewright.engine import load_prefab


def show(site, panel):
    site.app.panels[panel].wants_focus = True
    site.settle()


def top_of(site, card):
    """The window is too low for all of it."""
    return tuple(at + 12 for at in site.find(card).low)


def stamped_twice(site):
    site.put("stone", (1, 0, 1), (2, 0, 1), (3, 0, 1), (1, 0, 3))
    site.keys("Ctrl+A")
    show(site, "Prefabs")
    site.fill("Prefab name", "Hütte 1")
    site.click("Hütte 1")
    site.tap((3.5, 0, 8.5))
    site.keys("R")
    site.tap((8.5, 0, 8.5))
    return site.world.path.parent / "prefabs" / "Hütte 1.prefab.json"


def test_a_prefab_edited_in_a_tab_changes_its_placements(site):
    path, first = stamped_twice(site), site.document
    assert [(link.path, link.at, link.turns) for link in site.world.links] == [
        (path, (2, 0, 7), 0),
        (path, (7, 0, 7), 1),
    ]
    site.click("Copy")
    site.tap((8.5, 0, 3.5))
    site.click(top_of(site, "Hütte 1"), button="right")
    site.click("Edit in a tab")
    assert site.world.path == path
    site.put("wood", (1, 0, 1))
    site.keys("Ctrl+S", "Ctrl+W")
    site.step(seconds=2)
    assert site.document is first and site.cells("wood") == [(3, 0, 8), (8, 0, 8)]


def test_a_placement_is_written_back_moved_unlinked_and_removed(site):
    path = stamped_twice(site)
    site.put("wood", (3, 0, 8))
    site.menu("Linked here (2)", "Hütte 1")
    assert site.document.selection.box.low == (7, 0, 7)
    site.keys("Ctrl+Right", "R")
    assert (site.world.links[-1].at, site.world.links[-1].turns) == ((8, 0, 7), 2)
    site.tap((3.5, 1, 8.5))
    site.menu("Write back", "Overwrite")
    assert site.cells("wood") == [(3, 0, 8), (9, 0, 8)] and load_prefab(path).filled.sum() == 5
    site.click("Unlink")
    site.tap((9.5, 1, 8.5))
    site.click("Remove")
    assert not site.world.links and site.cells("wood") == [(3, 0, 8)] and len(site.cells("stone")) == 8


def test_a_prefab_is_not_replaced_unasked_and_bad_ones_say_why(site):
    path = stamped_twice(site)
    before = path.read_bytes()
    site.keys("1")
    site.tap((1.5, 1, 1.5))
    site.fill("Prefab name", "a/b")
    assert site.shows("Give a name")
    site.fill("Prefab name", "Hütte 1")
    site.click("Cancel")
    assert path.read_bytes() == before
    path.with_name("Bad.prefab.json").write_text("{")
    site.fill("Prefab name", "Stone")
    site.click(top_of(site, "Bad"))
    assert site.shows("Bad.prefab.json") and site.tool.name == "Select"


def test_light_settings_are_one_step_a_drag_and_daylight_is_none(site, monkeypatch):
    monkeypatch.setattr(dragging, "CHEAP", float("inf"))
    show(site, "Map")
    sky = site.find("Sky")
    site.press(sky.point(0.9))
    site.move(sky.point(0.5))
    assert site.world.sky_light[0, 0, 0] in (7, 8)
    site.move(sky.point(-0.1))
    site.release()
    site.click(site.find("Daylight").point(0.5))
    site.menu("Flat", "Mode", "Sky only")
    assert site.history == ["Set sky light", "Set light mode"]
    assert (site.world.light_settings.sky, site.world.light_settings.mode) == (0, "sky")
    assert 0.4 < site.document.view.shot.daylight < 0.6 and not site.document.view.shot.smooth_light


def test_resizing_says_what_is_lost_and_keeps_the_level_inside(drive, tmp_path):
    site = Site(drive(new_site(tmp_path / "site"), size=(1000, 720)))
    site.put("stone", (1, 0, 1), (1, 4, 1), (1, 5, 1))
    site.keys("Ctrl+A")
    site.document.set_planes(5, show_above=True)
    show(site, "Map")
    site.click(site.find("Cells").point())
    site.type("0")
    assert site.shows("A map cannot be 12 x 0 x 12")
    site.type("3")
    site.keys("Enter")
    assert site.shows("This cuts off 2 filled cells.")
    site.click("Resize")
    assert site.world.size == (12, 3, 12) and site.document.plane == 2 and site.cells("stone") == [(1, 0, 1)]


def test_naming_a_flag(drive, tmp_path):
    editor = drive(new_site(tmp_path / "site"), size=(1000, 720))
    show(editor, "Map")
    editor.fill("Bit 2", "Lava ##hot")
    assert editor.world.flag_names[2] == "Lava ##hot" and editor.shows("Bit 4")
