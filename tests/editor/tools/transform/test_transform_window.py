import numpy as np

from support.building_site import Site, new_site
from support.tiny_cache import TinyCache
from support.tiny_world import FLAG, OAK, WALL, rows, state
from tilewright.editor import camera_moves
from tilewright.editor.shell import overlay
from tilewright.editor.tools.transform import gizmo
from tilewright.editor.tools.transform.osrs import stamp as osrs_stamp
from tilewright.engine import create_world
from tilewright.engine.tools import draw_joined

NEAR = (3215, 3215, 3250, 3250)


def select(editor, objects=(), box=None):
    editor.document.selection.set([obj.handle for obj in objects], box=box and editor.world.box_of(box))
    editor.settle()


def drag_knob(editor, axis, by):
    knob = gizmo.arms(editor.app)[axis][1]
    editor.drag(editor.project(knob), editor.project(knob + by))


def test_tiles_are_copied_turned_mirrored_and_pasted_as_previewed(editor):
    world = editor.world
    with world.edit("Given"):
        world.place(WALL, 3229, 3229, shape=0)
        world.heights[0, 3234:3246, 3222:3240] = 560
    before = state(world)
    editor.drag(editor.tile(3229, 3229), editor.tile(3231, 3231))
    editor.keys("Ctrl+C", "Ctrl+V")
    editor.move(editor.tile(3239, 3230))
    editor.keys("Esc")
    assert state(world) == before and editor.tool.name == "Select"

    editor.keys("Ctrl+V", "R", "M")
    previewed = state(world)
    editor.click()
    editor.keys("Esc")
    assert state(world) == previewed and editor.history == ["Given", "Paste"]
    # The south-west corner's west wall turns to the north-west's north, and mirrors to the north-east's north.
    assert rows(world.objects(box=(3235, 3225, 3245, 3235)))[0] == (WALL, 3240, 3231, 0, 0, 1)
    assert world.heights[0, 3239, 3230] == 560
    editor.keys("Ctrl+Z")
    assert state(world) == before


def test_a_paste_shows_where_it_meets_a_limit(editor):
    world = editor.world
    with world.edit("Given"):
        world.heights[0, 3230, 3230] = 320
        world.heights[0, 3234:3246, 3222:3240] = 0
    select(editor, box=(3228, 3228, 3233, 3233))
    editor.keys("Ctrl+X", "Ctrl+V")
    editor.move(editor.tile(3239, 3230))
    assert editor.shows("Lifted by 80")
    camera_moves.go_to(editor.document, (3204, 3230))
    editor.settle()
    editor.click(editor.tile(3200, 3230))
    assert editor.shows("Region 12594 does not exist") and editor.history == ["Given", "Cut 5 x 5 tiles"]


def test_a_very_large_paste_is_previewed_once_the_cursor_rests(editor, monkeypatch):
    monkeypatch.setattr(osrs_stamp, "LARGE", 8)
    select(editor, box=(3229, 3229, 3232, 3232))
    editor.keys("Ctrl+C", "Ctrl+V")
    editor.move(editor.tile(3239, 3230))
    assert len(editor.world.objects(id=FLAG)) == 1
    editor.step(8, seconds=0.05)
    assert len(editor.world.objects(id=FLAG)) == 2


def test_an_object_moves_by_dragging_gizmo_and_keys(editor):
    world = editor.world
    select(editor, world.objects(id=FLAG))
    editor.press(editor.tile(3230, 3230, 0.2))
    editor.move(editor.tile(3235, 3228, 0.2))
    assert editor.shows("5 east, 2 south")
    editor.keys("Esc")
    editor.release()
    assert not world.modified and rows(world.objects(id=FLAG)) == [(FLAG, 3230, 3230, 0, 10, 0)]

    editor.drag(editor.tile(3230, 3230, 0.2), editor.tile(3227, 3231, 0.2))
    drag_knob(editor, 2, (0, 0, -2))
    drag_knob(editor, 1, (0, 1.9, 0))
    editor.keys("Ctrl+Right", "Ctrl+R")
    assert rows(world.objects(id=FLAG)) == [(FLAG, 3229, 3233, 1, 10, 0)] and editor.history == ["Move Flag"] * 5


def test_the_name_under_the_cursor_keeps_off_the_knobs(editor, monkeypatch):
    select(editor, editor.world.objects(id=FLAG))
    plates = []
    monkeypatch.setattr(overlay, "plate", lambda _, at, text, colour, wrap: plates.append((at, text)))
    monkeypatch.setattr(type(editor.tool), "overlay", labelled_gizmo)
    knobs = [editor.project(arm[1]) for arm in gizmo.arms(editor.app).values()]
    assert len(knobs) > 1
    for x, y in knobs:
        editor.move((x - 30, y - 30))
        left, top = next(at for at, text in reversed(plates) if text == "A long name")
        assert not any(0 <= x - left <= 90 and 0 <= y - top <= 28 for x, y in knobs)


def labelled_gizmo(tool, app, canvas):
    gizmo.draw(app, canvas)
    canvas.label("A long name", (1, 1, 1, 1))


def test_a_clone_and_its_placing_repeat_and_undo_takes_the_selection_back(editor):
    world = editor.world
    select(editor, box=(3230, 3230, 3232, 3231))
    editor.keys("Ctrl+D", "Ctrl+Up", "Ctrl+R")
    assert sorted((obj.x, obj.y) for obj in world.objects(id=FLAG)) == [(3230, 3230), (3232, 3231), (3234, 3232)]
    editor.keys("Ctrl+Z", "M")
    assert sorted((obj.x, obj.y) for obj in world.objects(id=FLAG)) == [(3230, 3230), (3233, 3231)]
    editor.keys("R", "Delete")
    assert len(world.objects(id=FLAG)) == 1 and editor.history[-2:] == ["Turn 2 x 1 tiles", "Delete 1 x 2 tiles"]


def test_the_clipboard_crosses_worlds_and_asks_about_what_is_lacking(editor, opened):
    with editor.world.edit("Given"):
        editor.world.place(WALL, 3230, 3230, shape=0)
    select(editor, editor.world.objects(box=NEAR))
    editor.keys("Ctrl+C")
    bare = TinyCache()
    bare.region()
    bare.box_object(name="Oak")
    editor.app.adopt(opened(bare), None, 0)
    editor.settle()
    editor.keys("Ctrl+V")
    assert editor.dialog == "This world lacks some of it" and editor.shows("Object: Flag (3)")
    editor.click("In place of 2")
    editor.click("Oak (0)")
    editor.click("Go on")
    editor.click(editor.tile(3225, 3230))
    editor.keys("Esc")
    assert rows(editor.world.objects()) == [(OAK, 3225, 3230, 0, 10, 0)]


def test_a_box_of_blocks_is_mirrored_cloned_lifted_and_pasted_into_another_map(site, tmp_path):
    site.put("stone", (2, 0, 6))
    site.put("wood", (3, 0, 6))
    site.document.selection.set(box=site.world.box_of((2, 0, 6, 4, 1, 7)))
    site.keys("M", "Ctrl+D", "Ctrl+R")
    drag_knob(site, 1, (0, 2, 0))
    assert site.cells("stone") == [(3, 0, 6), (5, 0, 6), (7, 2, 6)] and len(site.history) == 6

    site.keys("Ctrl+C")
    site.app.adopt(new_site(tmp_path / "other", cubes=("stone", "clay")), None, 0)
    site.look()
    site.keys("Ctrl+V")
    assert site.shows("Tile: wood")
    site.click("In place of 1")
    site.click("clay")
    site.click("Go on")
    site.settle()
    site.tap((6, 0, 6.5))
    assert np.argwhere(site.world.tiles[:, :, :]).tolist() == [[5, 0, 6], [6, 0, 6]] and site.cells("clay") == [
        (5, 0, 6)
    ]


def marks(world):
    return {marker.name: (marker.at, marker.size, marker.rotation) for marker in world.markers}


def test_the_markers_on_an_area_go_with_it(editor):
    world = editor.world
    with world.edit("Given"):
        world.markers.add("spawn", (3230, 3230, 0), name="Guard", rotation=1)  # on the flag, facing east
        world.markers.add("zone", (3229, 3229, 1), (3, 1, 1), name="Balcony")
        world.markers.add("zone", (3229, 3229, 0), (9, 9, 1), name="Town")  # it reaches out of the area
    before = marks(world)
    select(editor, box=(3229, 3229, 3233, 3231))
    editor.keys("M", "R", "Ctrl+Up")
    (flag,) = world.objects(id=FLAG)
    # The area is now x 3230 and 3231, y 3229 to 3232. Its south side has become its west, and its east end its south.
    assert (flag.x, flag.y) == (3231, 3230)
    moved = {"Guard": ((3231, 3230, 0), (1, 1, 1), 0), "Balcony": ((3230, 3229, 1), (1, 3, 1), 1)}
    assert marks(world) == before | moved

    editor.keys("Ctrl+D")
    assert marks(world)["Guard 2"][0] == (3233, 3230, 0) and marks(world)["Guard"] == moved["Guard"]
    editor.keys("Ctrl+X")
    assert marks(world) == before | moved
    editor.keys("Ctrl+V", "R")
    editor.click(editor.tile(3240, 3230))
    editor.keys("Esc")
    pasted = max((flag.x, flag.y, 0) for flag in world.objects(id=FLAG))
    assert pasted[0] > 3236 and marks(world)["Guard 2"] == (pasted, (1, 1, 1), 1)
    editor.keys(*["Ctrl+Z"] * 6)
    assert marks(world) == before


def test_fences_join_after_a_move_and_a_spawn_rides_on_its_floor(drive, tmp_path):
    world = create_world(tmp_path / "yard.map.json", size=(12, 4, 12))
    with world.edit("Given"):
        world.tiles[:, 0, :] = "grass"
        draw_joined(world, [(x, 1, 5) for x in range(2, 7)], "fence")
        world.markers.add("spawn", (9, 1, 9), name="Start")
    site = Site(drive(world, size=(1000, 560)))

    def row(z):
        return [world.name_of(number) for number in world.tiles[:, 1, z] if number]

    site.document.selection.set(box=world.box_of((5, 1, 5, 7, 2, 6)))
    site.keys("Ctrl+Down", "Ctrl+Down")
    assert (row(5), row(7)) == (["fence end", "fence", "fence end"], ["fence end"] * 2)
    site.keys("Ctrl+X", "Ctrl+V")
    site.tap((6, 1, 5.5))
    assert (row(5), row(7)) == (["fence end", *["fence"] * 3, "fence end"], [])

    site.keys("Esc")
    site.document.selection.set(box=world.box_of((9, 0, 9, 11, 1, 10)))
    site.keys("M")
    assert world.markers["Start"].at == (10, 1, 9)
