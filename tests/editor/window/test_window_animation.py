"""The timeline, the model viewer, and the states of objects."""

import numpy as np
import pytest

from support.rendering import extent_of
from support.skeletal_files import add_slider
from support.tiny_cache import TinyCache, box_model
from tilewright.editor.palette import Palette
from tilewright.editor.shell.turntable import Turntable
from tilewright.engine import create_world
from tilewright.engine.osrs.scene.builder import SECTION_TILES
from tilewright.engine.workers import Workers

GREEN, BLUE = 21 << 10 | 7 << 7 | 64, 43 << 10 | 7 << 7 | 64
REDDISH, GREENISH, BLUISH = range(3)
SEEDLING, TREE, PATCH, SECRET, FENCE, BROKEN = range(6)


@pytest.fixture
def farm(opened):
    tiny = TinyCache()
    tiny.region()
    tiny.box_object(box_model(colour=GREEN), name="Seedling")
    tiny.box_object(box_model((96, 256, 96), colour=BLUE), name="Tree")
    tiny.object(states=(SEEDLING, TREE, -1), varbit=tiny.varbit(7, 4, 5))
    tiny.object(states=(-1, TREE, -1), varbit=tiny.varbit(7, 4, 4))
    tiny.object(name="Fence", models=(tiny.model(box_model()), 0), shapes=(0, 9))
    tiny.object(name="Broken", models=(999,))
    tiny.sequence([(0, 0, 0), (0, -64, 0)], [3, 4])
    model, _ = add_slider(tiny, box_model((128, 128, 128)), 4)
    tiny.other_groups[2, 9] = [bytes.fromhex(f"01 01 {model:04x} 02 496d7000 0d 0000 0e 0001 00")]
    for placed in [(PATCH, 3230, 3230), (PATCH, 3236, 3230), (SECRET, 3226, 3234), (SEEDLING, 3250, 3250)]:
        tiny.place(*placed)
    return opened(tiny)


@pytest.fixture
def farmer(drive, farm):
    return drive(farm, at=[12850], size=(1000, 760))


def specimen(editor):
    """The viewer's picture, and which of its pixels are the model's."""
    editor.step(2)
    picture = editor.document.view.showcase.target.read_colours().astype(int)
    return picture, np.abs(picture - picture[0, 0]).sum(2) > 12


def hue(editor):
    picture, covered = specimen(editor)
    return picture[covered].mean(0).argmax()


def view(editor, kind, text):
    editor.menu("Subject", kind)
    editor.fill(f"Find {kind if kind == 'NPC' else kind.lower()}", text)


@pytest.mark.parametrize("kind", ["osrs", "blocks"])
def test_the_timeline_plays_steps_scrubs_and_slows_the_clock(drive, farm, tmp_path, kind):
    if kind == "blocks":
        (tmp_path / "tiles.json").write_text('{"tiles": [{"name": "Stone", "cube": true}]}')
        farm = create_world(tmp_path / "keep.map.json", tileset=tmp_path / "tiles.json", size=(8, 8, 8))
    editor = drive(farm)
    clock = editor.document.view
    editor.keys("Ctrl+T")
    editor.click(editor.find("Scrub").point(0.5))
    assert clock.seconds == pytest.approx(5, abs=0.03)
    editor.click("Back to the start")
    editor.keys("Period", "Period", "Period")
    editor.click("Step back (comma)")
    assert clock.shot.ticks == 2 and editor.shows("0:00.04")
    editor.keys("Comma", "Comma", "Comma")
    editor.scroll(12, "Scrub")
    assert editor.shows("0:12.00")
    editor.drag(editor.find("Scrub").point(0.9), (0, 0))
    assert clock.seconds == 10
    editor.menu("Speed", "0.25x")
    editor.click("Play (P)")
    before = clock.seconds
    editor.step(seconds=0.2)
    assert clock.seconds == pytest.approx(before + 0.05)
    editor.keys("Period")
    assert not clock.playing and editor.history == []
    editor.click("Timeline (Ctrl+T)")
    assert not editor.shows("Scrub")


def test_an_npc_is_found_by_name_and_plays_its_own_sequences_or_any_other(farmer):
    view(farmer, "NPC", "imp")
    assert farmer.shows("Frame")
    farmer.menu("Sequence", "Walk")
    scene, lefts = farmer.document.view.scene, []
    uploaded = scene.uploaded_bytes
    for across in (0.02, 0.35, 0.65, 0.98):
        farmer.click(farmer.find("Frame").point(across))
        lefts.append(extent_of(specimen(farmer)[1])[0])
    farmer.keys("Period")
    assert lefts == sorted(set(lefts)) and extent_of(specimen(farmer)[1])[0] == lefts[0]
    assert scene.uploaded_bytes == uploaded

    farmer.click("Sequence")
    farmer.fill("Find sequence", 0)
    farmer.click(farmer.find("Frame").point(0.98))
    assert farmer.document.view.shot.ticks % 7 == 3
    farmer.menu("Sequence", "Rest pose")
    assert not farmer.shows("Frame")


def test_the_viewer_shows_shapes_states_models_and_wireframe(farmer):
    view(farmer, "Object", "fence")
    assert hue(farmer) == REDDISH
    farmer.menu("Shown shape", "9  Diagonal wall")
    assert hue(farmer) == GREENISH and farmer.document.state(Palette).shape == 9
    view(farmer, "Object", SECRET)
    assert hue(farmer) == BLUISH
    farmer.menu("Shown state", "0  Nothing")
    assert not specimen(farmer)[1].any() and farmer.shows("nothing to draw")
    view(farmer, "Object", "broken")
    assert farmer.shows("missing or damaged")
    view(farmer, "Model", 1)
    assert hue(farmer) == BLUISH
    solid = specimen(farmer)[1].mean()
    farmer.click("Wireframe")
    assert 0 < specimen(farmer)[1].mean() < solid / 2
    farmer.fill("search", "seedling", enter=False)
    assert hue(farmer) == GREENISH and farmer.world.definitions.varps == {}


def test_a_sequence_that_cannot_be_played_says_so_and_shows_the_rest_pose(drive, opened):
    tiny = TinyCache()
    tiny.region()
    tiny.box_object(name="Flag", sequence=40)
    editor = drive(opened(tiny))
    view(editor, "Object", "flag")
    assert editor.shows("Sequence 40 cannot be played") and hue(editor) == REDDISH
    editor.menu("Subject", "NPC")
    assert editor.shows("This cache has no NPCs")


def test_the_viewer_fits_the_smallest_window_and_opens_its_lists_when_enlarged(drive, farm):
    editor = drive(farm, size=(800, 480))
    view(editor, "Object", PATCH)
    controls = [editor.find(name) for name in ("Subject", "Wireframe", "Sequence", "Shown shape", "Shown state")]
    assert all(item.whole and item.in_view for item in controls)
    editor.click("Enlarge")
    editor.fill("Find object", "fence")
    assert hue(editor) == REDDISH and len(specimen(editor)[0]) > 250
    editor.click("Back to the dock")
    assert not editor.shows("Model viewer") and editor.shows("Subject")


@pytest.mark.parametrize("workers", [0, 1])
def test_the_inspector_shows_a_state_in_the_world_without_editing_it(farmer, workers):
    shown, world = farmer.document.view, farmer.world
    shown.workers = Workers(workers)

    def is_tall(x, y):
        left, top = farmer.find("world").low
        column, row = farmer.tile(x, y, above=1.8)
        return bool(
            len(world.rows_of(shown.target.read_picks()[int(row - top), int(column - left)][None] & 0x7FFFFFFF))
        )

    places = [(3230, 3230), (3236, 3230), (3226, 3234)]
    assert not any(is_tall(*place) for place in places)
    untouched = shown.scene.sections[0, 3250 // SECTION_TILES, 3250 // SECTION_TILES]
    farmer.click(farmer.tile(3230, 3230, above=0.5))
    farmer.menu("Shown state", f"1  Tree ({TREE})")
    farmer.document.catch_up()
    farmer.step()
    assert all(is_tall(*place) for place in places) and world.definitions.varps == {7: 16}
    assert shown.scene.sections[0, 3250 // SECTION_TILES, 3250 // SECTION_TILES] is untouched
    assert farmer.history == [] and not world.modified


def test_a_wide_piece_fits_the_viewer_with_a_corner_to_the_edge(drive, opened):
    tiny = TinyCache()
    tiny.region()
    tiny.box_object(box_model((1024, 8, 1024)), name="Raft")
    editor = drive(opened(tiny), at=[12850], size=(1000, 760))
    view(editor, "Object", "Raft")
    turntable = editor.document.state(Turntable)
    turntable.yaw, turntable.pitch = np.pi / 4, 1.4
    covered = specimen(editor)[1]
    assert covered.mean() > 0.1 and not covered[[0, -1]].any() and not covered[:, [0, -1]].any()
