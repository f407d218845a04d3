import json
import shutil

import numpy as np
import pytest

from support import real_data
from support.branches import both, branch, conflicts_of, edited, files_in, project_on, put
from support.cache_layouts import to_flat_files, write_numbered
from support.kills import Disk, failing, states_during
from support.tiny_world import CRATE, EAST, HOME, NORTH, OAK, SHORE, rows, state
from tilewright.engine import ChangedOnDiskError, TilewrightError, make_mesh, open_world
from tilewright.engine.merging import merge_onto_disk
from tilewright.engine.tools import add_underlay, clone_object, edit_object, import_model

ISLAND = 12852
EVERYTHING = (3200, 3200, 3264, 3392)


def wedge(height=1.0):
    return make_mesh([(0, 0, 0), (1, 0, 0), (0, height, 1)], [(0, 1, 2)], 0x808080FF)


def all_sorts(world):
    world.heights[0, 3205, 3206] = 480
    world.underlays[0, 3270, 3201] = add_underlay(world, 0x112233)
    world.remove(world.objects(id=CRATE)[0])
    world.place(import_model(world, wedge(), "Wedge").object, 3206, 3206)
    edit_object(world, OAK, name="Old oak")
    world.create_region(ISLAND, height=80)
    world.delete_region(SHORE)
    world.markers.add("spawn", (3207, 3207, 0), name="Bob", properties={"level": 1.0})


def check_all_sorts(world):
    assert world.regions == [HOME, NORTH, ISLAND, EAST]
    assert (world.heights[0, 3205, 3206], world.heights[0, 3210, 3350]) == (480, 80)
    assert world.definitions.underlays[int(world.underlays[0, 3270, 3201])].rgb == 0x112233
    (placed,) = world.objects(name="Wedge")
    assert (placed.x, placed.y) == (3206, 3206) and not world.objects(id=CRATE)
    assert world.name_of(OAK) == "Old oak"
    assert type(world.markers["Bob"].properties["level"]) is float
    return placed.id


def test_a_project_holds_only_the_differences_as_text(base, run, tmp_path):
    before = files_in(base)
    assert run("project", "work", "--base", "base").status == 0
    edited(tmp_path / "work", both(put("heights", (0, 3205, 3206), 480), lambda w: w.place(CRATE, 3210, 3210)))
    files = files_in(tmp_path / "work")
    assert list(files) == [".gitattributes", "regions/12850.jsonl", "tilewright-project.json"]
    assert json.loads(files["tilewright-project.json"]) == {
        "format": "tilewright-project",
        "version": 1,
        "base": "../base",
    }
    assert [json.loads(line) for line in files["regions/12850.jsonl"].splitlines()[1:]] == [
        {"tile": [3205, 3206, 0], "height_bytes": [400 // 8, 480 // 8]},
        {"add": [3210, 3210, 0], "id": CRATE, "shape": 10, "rotation": 0},
        {"beside": [3210, 3210, 0], "id": OAK, "shape": 10, "rotation": 0},
    ]
    assert files_in(base) == before
    assert json.loads(run("info", "work", "--json").out)["objects"] == 7


def test_edits_of_every_sort_reopen_and_build_to_the_same_bytes(base, run, opened, tmp_path):
    before, project = files_in(base), project_on(base, work=all_sorts)
    assert files_in(project) == files_in(project_on(base, "again", all_sorts))
    check_all_sorts(opened(project))
    assert [run("build", project, "-o", name).status for name in ("one", "two")] == [0, 0]
    assert files_in(tmp_path / "one") == files_in(tmp_path / "two")
    assert not (tmp_path / "one" / "tilewright-saves").exists()
    check_all_sorts(built := opened(tmp_path / "one"))
    assert state(built, EVERYTHING) == state(opened(branch(base, "direct", all_sorts)), EVERYTHING)
    assert run("diff", project, "one").status == 0
    assert "in use" in run("build", project, "-o", "one").refusal
    assert "never touches" in run("build", project, "-o", base / "inside").refusal
    assert files_in(base) == before


@pytest.mark.parametrize("layout", ["flat files", "revision 237"])
def test_other_layouts_build_to_the_same_bytes_too(tiny, run, opened, tmp_path, layout):
    base = tmp_path / "base"
    to_flat_files(tiny.write(base)) if layout == "flat files" else write_numbered(tiny, base)
    project = project_on(base, work=all_sorts)
    assert [run("build", project, "-o", name).status for name in ("one", "two")] == [0, 0]
    assert files_in(tmp_path / "one") == files_in(tmp_path / "two")
    check_all_sorts(opened(tmp_path / "one"))


def test_undoing_past_a_save_leaves_an_empty_project(base, opened):
    empty = files_in(project := project_on(base))
    world = opened(project)
    with world.edit("All"):
        all_sorts(world)
    world.save()
    world.undo()
    world.save()
    assert files_in(project) == empty


def test_edits_to_a_cache_are_saved_as_a_project_and_can_still_be_undone(base, opened, tmp_path):
    before, world = files_in(base), opened(base)
    with world.edit("All"):
        all_sorts(world)
    world.save_as_project(tmp_path / "work")
    assert not world.modified and files_in(base) == before
    check_all_sorts(opened(tmp_path / "work"))
    world.save_as(tmp_path / "copy")
    assert files_in(tmp_path / "copy") == files_in(tmp_path / "work")
    world.undo()
    world.save()
    assert state(opened(tmp_path / "copy")) == state(opened(base))


def update(world):
    """It takes the ids that `all_sorts` takes."""
    world.underlays[0, 3300, 3201] = add_underlay(world, 0xFF0000)
    world.place(import_model(world, wedge(2), "Statue").object, 3240, 3240)


def test_building_on_a_newer_cache_moves_new_ids_and_lists_what_it_also_changed(base, run, opened, tmp_path):
    project, newer = project_on(base, work=all_sorts), branch(base, "newer", update)
    wedge_model = (world := opened(project)).definitions.model_file(4)
    assert check_all_sorts(world) == 4
    world.close()
    shutil.rmtree(base)
    outcome = run("build", project, "-o", "out", "--base", newer)
    assert outcome.status == 0 and "region 12850" in outcome.out and "region 13106" in outcome.out
    assert "the id 4 was taken, so the new one is now 5" in outcome.out and "12851" not in outcome.out
    built = opened(tmp_path / "out")
    assert check_all_sorts(built) == 5 and built.objects(name="Statue")[0].id == 4
    assert built.definitions.objects[5].models == (5,) and built.definitions.model_file(5) == wedge_model
    assert built.underlays[0, 3300, 3201] == 1 and built.underlays[0, 3270, 3201] == 2


def test_where_the_update_changed_the_same_thing_the_project_wins_and_says_so(base, run, opened, tmp_path):
    def clashing(world):
        world.heights[0, 3205, 3206] = 800
        world.place(CRATE, 3206, 3206)
        edit_object(world, OAK, name="Elm")
        world.flags[0, 3300, 3300] = 1
        world.create_region(ISLAND, height=800)

    project = project_on(base, work=all_sorts)
    outcome = run("build", project, "-o", "out", "--base", branch(base, "newer", clashing))
    assert outcome.status == 1
    for words in (
        "Height at 3205, 3206, 0",
        "Objects at 3206, 3206, 0",
        "Definitions: 0",
        "made region 12852",
        "13107",
    ):
        assert words in outcome.out
    check_all_sorts(opened(tmp_path / "out"))


def test_a_base_that_is_updated_in_place_gives_conflicts_and_loses_no_file(base, opened):
    project = project_on(base, work=both(put("heights", (0, 3205, 3206), 480), put("flags", (0, 3300, 3300), 1)))
    kept = files_in(project)["regions/13107.jsonl"]
    edited(base, both(put("heights", (0, 3205, 3206), 800), lambda world: world.delete_region(SHORE)))
    world = opened(project)
    assert conflicts_of(world) == [("height", (3205, 3206, 0))] and "13107" in world.warnings[0]
    world.save()
    assert files_in(project)["regions/13107.jsonl"] == kept
    assert conflicts_of(opened(project)) == [("height", (3205, 3206, 0))]


def test_a_moved_base_is_asked_for_and_the_answer_stays_out_of_the_shared_files(base, run, opened):
    before = files_in(project := project_on(base, work=all_sorts))
    assert "already" in run("project", project, "--base", base).refusal
    moved = base.rename(base.with_name("moved"))
    assert "Where is it now?" in run("info", project).refusal
    assert "does not exist" in run("project", project, "--base", "nowhere").refusal
    assert run("project", project, "--base", moved).status == 0
    check_all_sorts(opened(project))
    assert files_in(project) == before


def test_objects_are_not_edited_blindly_where_the_key_is_missing(base):
    project = project_on(base, work=lambda world: world.place(CRATE, 3201, 3201))
    (base / "xteas.json").unlink()
    with pytest.raises(TilewrightError, match="12850 are locked"):
        open_world(project)


def unsaved_in_several_files(base, opened):
    project = project_on(base, work=put("flags", (0, 3201, 3300), 1))
    world = opened(project)
    with world.edit("Several files"):
        world.flags[0, 3201, 3300] = 0
        world.place(clone_object(world, OAK, name="Elm"), 3201, 3201)
        world.flags[0, 3270, 3201] = 1
    return project, world


def summary(path):
    with open_world(path) as world:
        return int(world.flags[0, 3201, 3300]), len(world.objects(name="Elm")), int(world.flags[0, 3270, 3201])


def test_a_save_that_is_killed_at_any_moment_reopens_as_old_or_new(base, opened):
    project, world = unsaved_in_several_files(base, opened)
    states = states_during(world.save, project, tear=False)
    found = [summary(folder) for folder in states]
    assert set(found) == {(1, 0, 0), (0, 1, 1)} and found == sorted(found, reverse=True)
    cut_off = states[found.index((0, 1, 1))]
    edited(cut_off, lambda world: world.markers.add("spawn", (3200, 3200, 0)))
    assert files_in(cut_off).items() > files_in(project).items()


def test_a_full_disk_leaves_old_or_new_and_the_save_can_be_repeated(base, opened):
    for moment in (0, 3, 6, 9, 11, 13):
        shutil.rmtree(base.with_name("project"), ignore_errors=True)
        project, world = unsaved_in_several_files(base, opened)
        with pytest.MonkeyPatch.context() as patch, pytest.raises(TilewrightError, match="No space"):
            Disk(patch, failing(moment, 999, OSError(28, "No space left on device")), tear=False)
            world.save()
        assert summary(project) in ((1, 0, 0), (0, 1, 1))
        world.save()
        assert summary(project) == (0, 1, 1)


@pytest.mark.parametrize("form", ["cache", "project"])
def test_edits_are_merged_onto_what_another_editor_has_saved(base, opened, form):
    path = base if form == "cache" else project_on(base, work=put("flags", (0, 3220, 3220), 1))
    mine = opened(path)
    with mine.edit("Saved earlier"):
        mine.flags[0, 3221, 3221] = 1
    mine.save()
    with mine.edit("Mine"):
        all_sorts(mine)
    edited(path, both(update, put("heights", np.s_[0, 3205:3207, 3206], 800), put("flags", (0, 3221, 3221), 4)))
    with pytest.raises(ChangedOnDiskError):
        mine.save()
    merged, _ = merge_onto_disk(mine)
    with merged:
        merged.save()
    world = opened(path)
    assert check_all_sorts(world) == 5 and rows(world.objects(name="Statue")) == [(4, 3240, 3240, 0, 10, 0)]
    assert (world.heights[0, 3206, 3206], world.flags[0, 3221, 3221]) == (800, 4)
    assert conflicts_of(world) == [("height", (3205, 3206, 0))]


def test_a_project_on_a_real_cache_builds_what_saving_into_it_gives(run, opened, tmp_path):
    def work(world):
        world.heights[0, 3195:3210, 3200:3210] += 64
        world.overlays[0, 3222, 3222] = 4
        world.remove(world.objects(region=12850, name="oak")[0])
        world.place(1276, 3205, 3205)

    real = real_data.writable_copy("rev1", tmp_path / "real")
    assert run("build", project_on(real, work=work), "-o", "out").status == 0
    edited(real, work)
    saved = {name: data for name, data in files_in(real).items() if "tilewright-saves" not in name}
    assert files_in(tmp_path / "out") == saved
