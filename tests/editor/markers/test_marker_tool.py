import numpy as np
import pytest
from imgui_bundle import imgui

from tilewright.editor.markers.marking import Marking
from tilewright.editor.shell.viewport import Viewport
from tilewright.engine import Colour


def placed(editor):
    return [(marker.name, marker.at, marker.size) for marker in editor.world.markers]


def corner(editor, x, y):
    return editor.tile(x - 0.5, y - 0.5)


def red_pixels(editor):
    """Their middle on the screen, or None."""
    editor.step(4)
    red, green, blue = np.moveaxis(editor.document.view.target.read_colours()[..., :3].astype(int), 2, 0)
    found = np.argwhere((red > 2 * green + 20) & (red > 2 * blue + 20))
    return found.mean(0)[::-1] if len(found) else None


def test_a_spawn_is_previewed_placed_turned_moved_and_deleted(editor):
    editor.move(editor.tile(3230, 3230))
    editor.keys("R")
    draft = editor.document.state(Marking).draft
    assert not editor.world.markers
    editor.click()
    assert list(editor.world.markers) == [draft] and (draft.at, draft.rotation) == ((3230, 3230, 0), 3)
    editor.keys("R")
    assert editor.world.markers["Spawn"].rotation == 0
    editor.drag(editor.tile(3230, 3230), editor.tile(3233, 3231), editor.tile(3235, 3228))
    assert placed(editor) == [("Spawn", (3235, 3228, 0), (1, 1, 1))]
    editor.press(editor.tile(3235, 3228))
    editor.move(editor.tile(3225, 3225))
    editor.keys("Esc")
    editor.release()
    assert placed(editor) == [("Spawn", (3235, 3228, 0), (1, 1, 1))]
    editor.keys("Delete")
    assert editor.history == ["Add Spawn", "Turn Spawn", "Move Spawn", "Delete Spawn"] and not placed(editor)
    editor.keys("Ctrl+Z", "1", "Delete")
    assert placed(editor), "Delete belongs to the tool in hand"


def test_a_zone_is_drawn_resized_by_a_corner_and_moved_by_its_rim(editor):
    editor.click("Zone")
    editor.drag(editor.tile(3236, 3226), editor.tile(3228, 3234))
    assert placed(editor) == [("Zone", (3228, 3226, 0), (9, 9, 1))]
    editor.click(corner(editor, 3237, 3226))
    editor.drag(corner(editor, 3228, 3226), editor.tile(3226, 3224))
    assert placed(editor) == [("Zone", (3226, 3224, 0), (11, 11, 1))]
    editor.drag(editor.tile(3231, 3224), editor.tile(3232, 3226))
    assert placed(editor) == [("Zone", (3227, 3226, 0), (11, 11, 1))]
    editor.click("Trigger")
    editor.click(editor.tile(3230, 3228))
    with editor.holding("Ctrl"):
        editor.click(editor.tile(3230, 3228))
    assert editor.history == ["Add Zone", "Resize Zone", "Move Zone", "Add Trigger", "Add Trigger 2"]


def test_an_npc_is_found_faces_its_way_and_plays_its_idle_animation(editor):
    editor.click("NPC")
    editor.type("imp")
    editor.keys("Enter")
    editor.move(editor.tile(3232, 3226))
    previewed = red_pixels(editor)
    editor.click()
    assert editor.world.markers["Imp"].npc == 0 and (red_pixels(editor) == previewed).all()
    places = []
    for _ in range(4):
        places.append(red_pixels(editor))
        editor.keys("R")
    south, west, north, east = places
    assert west[0] + 10 < south[0] < east[0] - 10 and north[1] + 10 < south[1]
    editor.document.view.seconds = (editor.document.view.seconds or 0) + 0.1
    assert abs(red_pixels(editor)[1] - south[1]) > 8
    editor.menu("View", "Show spawns, zones and triggers")
    assert red_pixels(editor) is None
    editor.menu("View", "Show spawns, zones and triggers")
    assert red_pixels(editor) is not None
    editor.keys("Delete")
    assert red_pixels(editor) is None


def test_npcs_that_cannot_be_read_still_show_and_outlast_save_as(editor, tmp_path):
    with editor.world.edit("Given"):
        editor.world.markers.add("spawn", (3230, 3230, 0), npc=1)
        editor.world.markers.add("spawn", (3232, 3230, 3), npc=777)
        editor.world.markers.add("spawn", (10, 10, 0), npc=0)
    editor.settle()
    editor.world.save_as(tmp_path / "copy")
    with editor.world.edit("Given"):
        editor.world.markers.add("spawn", (3234, 3230, 0), npc=0)
    editor.settle()
    assert red_pixels(editor) is not None


def test_the_panel_edits_names_places_and_properties_of_each_type(editor):
    editor.click(editor.tile(3230, 3230))
    editor.fill("Name", "Gate ##1 %s")
    editor.fill("At", 3231)
    editor.menu("The way it faces", "West")
    for kind, text in (("Whole number", "9007199254740"), ("Number", "0.1"), ("Text", "hi")):
        editor.menu("Add a property", kind)
        last = sorted(editor.world.markers.all[0].properties).index(kind.lower())
        fields = [item for item in editor.seen.items if item.name == "Property value"]
        editor.click(fields[last].point())
        editor.keys("Ctrl+A")
        editor.type(text)
        editor.keys("Enter")
    editor.fill("Property name", "text")
    assert editor.shows("already has a property")
    editor.fill("Property name", "count")
    (marker,) = editor.world.markers
    assert (marker.name, marker.at, marker.rotation) == ("Gate ##1 %s", (3231, 3230, 0), 3)
    assert marker.properties == {"count": 9007199254740, "number": 0.1, "text": "hi"}
    for _ in range(3):
        editor.click("Remove the property")
    editor.menu("Add a property", "Colour", "Add a property", "Yes or no", "Property value")
    assert editor.world.markers.all[0].properties == {"colour": Colour("#ffffff"), "yes or no": True}
    editor.fill("At", -5)
    assert editor.shows("reaches outside the world")
    editor.keys(*["Ctrl+Z"] * (len(editor.history) - 1))
    assert editor.document.state(Marking).chosen(editor.document).name == "Spawn"


def test_the_list_is_searched_and_leads_to_a_marker(editor):
    with editor.world.edit("Given"):
        editor.world.markers.add("zone", (3204, 3255, 0), (2, 2, 1), name="Bank ", properties={" music": "Harmony"})
        editor.world.markers.add("spawn", (3230, 3230, 0), name="Guard")
    editor.settle()
    editor.fill("Find marker", "harm ZONE")
    assert not editor.shows("Guard")
    editor.click("Bank", times=2)
    assert editor.document.state(Marking).chosen(editor.document).name == "Bank "
    assert editor.history == ["Given"], "looking changes nothing"
    viewport = editor.app.state(Viewport)
    assert corner(editor, 3205, 3256) == pytest.approx(np.divide(viewport.size, 2) + viewport.corner, abs=10)


def test_a_frame_draws_no_more_for_a_thousand_markers_than_for_five_hundred(editor):
    editor.keys("1")
    drawn = []
    for _ in range(2):
        with editor.world.edit("Given"):
            for n in range(500):
                editor.world.markers.add("spawn", (3215 + n % 32, 3225 + n // 32, 0), name=f"{len(drawn)} {n}")
        editor.settle()
        drawn.append(imgui.get_draw_data().total_vtx_count)
    assert drawn[1] < 1.15 * drawn[0]


def test_the_same_tool_works_in_a_block_map(site):
    site.put("stone", [(3, 0, 3)])
    site.tap((3.5, 1, 3.5))
    site.click("Zone")
    site.sweep((5.5, 0, 5.5), (8.5, 0, 9.5))
    assert placed(site) == [("Spawn", (3, 1, 3), (1, 1, 1)), ("Zone", (5, 0, 5), (4, 3, 5))]
    site.sweep((9, 0, 10), (10.5, 0, 10.5))
    assert placed(site)[1] == ("Zone", (5, 0, 5), (6, 3, 6))
    site.sweep((7.5, 0, 10.5), (11.5, 0, 10.5))
    assert placed(site)[1] == ("Zone", (6, 0, 5), (6, 3, 6)), "it stops at the edge"
    site.hover((-1.5, 0, 5.5))
    assert site.shows("no room for a marker")
    site.click()
    site.tap((3.5, 1.5, 3.5))
    site.keys("Delete")
    assert site.history[1:] == ["Add Spawn", "Add Zone", "Resize Zone", "Move Zone", "Delete Spawn"]
