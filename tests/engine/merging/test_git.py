"""The merge driver, run by git itself."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.block_maps import block_map, contents
from support.branches import both, branch, conflicts_of, edited, project_on, put
from support.tiny_world import OAK
from tilewright.engine import make_mesh
from tilewright.engine.tools import add_underlay, import_model
from tilewright.engine.world.merging.settling import settle

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
DRIVER = f"{shlex.quote(Path(sys.executable).as_posix())} -P -m tilewright.editor merge %O %A %B -o %A"


def git_merge(repository, path, ours, theirs):
    """Commits the repository, edits the world at `path` on two branches, and merges them."""

    def git(*args, check=True):
        settings = ("user.name=A", "user.email=a@example.com", f"merge.tilewright.driver={DRIVER}")
        command = ["git", *(part for each in settings for part in ("-c", each)), *args]
        environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        return subprocess.run(command, cwd=repository, env=environment, check=check, capture_output=True, text=True)

    def commit():
        git("add", "-A")
        git("commit", "-m", "Work")

    git("init", "-b", "main")
    commit()
    for step, work in ((("-b", "theirs"), theirs), (("main",), ours)):
        git("checkout", *step)
        edited(path, work)
        commit()
    return git("merge", "theirs", "--no-edit", check=False)


def test_two_people_who_add_things_with_the_same_ids_to_one_region_merge_cleanly(base, opened):
    def adding(x, height):
        def work(world):
            mesh = make_mesh([(0, 0, 0), (1, 0, 0), (0, height, 1)], [(0, 1, 2)], 0x808080FF)
            world.place(import_model(world, mesh, "Wedge").object, x, 3201)
            world.underlays[0, x, 3201] = add_underlay(world, x)
            models[x] = world.definitions.model_file(4)

        return work

    models, project = {}, project_on(base)
    done = git_merge(project, project, adding(3201, 1), adding(3202, 2))
    assert done.returncode == 0, done
    for _ in ("as merged", "as saved again"):
        world = opened(project)
        for x, model in models.items():
            (placed,) = world.objects(box=(x, 3201, x + 1, 3202))
            assert world.definitions.model_file(world.definitions.objects[placed.id].models[0]) == model
            assert world.definitions.underlays[int(world.underlays[0, x, 3201])].rgb == x
        assert len(set(models.values())) == 2 and not conflicts_of(world)
        world.save()


def test_a_conflict_stops_git_and_waits_in_the_project(base, opened):
    project = project_on(base, work=both(put("flags", (0, 3203, 3201), 1), lambda world: world.place(OAK, 3204, 3204)))
    theirs = both(
        put("heights", (0, 3201, 3201), 560),
        put("flags", (0, 3203, 3201), 0),
        lambda world: world.remove(world.objects(box=(3204, 3204, 3205, 3205))[0]),
    )
    done = git_merge(project, project, put("heights", (0, 3201, 3201), 480), theirs)
    assert done.returncode == 1 and "Height at 3201, 3201, 0" in done.stdout
    world = opened(project)
    assert conflicts_of(world) == [("height", (3201, 3201, 0))] and world.heights[0, 3201, 3201] == 480
    assert world.flags[0, 3203, 3201] == 0 and not world.objects(box=(3204, 3204, 3205, 3205))
    with world.edit("Settle"):
        settle(world.ledger, world.store.values["conflicts"], "theirs")
    assert world.heights[0, 3201, 3201] == 560


def test_two_people_who_add_and_place_tiles_merge_cleanly(tmp_path, opened):
    def adding(name, x):
        def work(world):
            world.set_tileset(world.tileset.with_added([{"name": name, "cube": True, "light": x}]))
            world.tiles[x, 0, 0] = name

        return work

    (tmp_path / ".gitattributes").write_text("*.json merge=tilewright\n", encoding="utf-8")
    with block_map(tmp_path / "levels") as world:
        world.tileset.save(overwrite=True)
    done = git_merge(tmp_path, world.path, adding("ember", 3), adding("star", 9))
    assert done.returncode == 0, done
    world = opened(world.path)
    assert [(world.name_of(world.tiles[x, 0, 0]), world.tile_light[x, 0, 0]) for x in (3, 9)] == [
        ("ember", 3),
        ("star", 9),
    ]
    assert not world.warnings


def test_a_map_in_a_subfolder_merges_with_its_links(tmp_path, opened):
    (tmp_path / ".gitattributes").write_text("*.map.json merge=tilewright\n", encoding="utf-8")
    with block_map(tmp_path / "levels") as world:
        with world.edit("Hut"):
            world.tiles[0:2, 0, 0:2] = "stone"
            world.place("lamp", 0, 0, 0)
            world.copy((0, 0, 0, 2, 1, 2)).save(tmp_path / "levels" / "hut.prefab.json")
            world.link("hut.prefab.json", (4, 0, 4))
        world.save()
    ours = both(put("tiles", (4, 0, 5), 0), lambda world: world.put_tiles([(12, 0, 3)], "tree"))
    theirs = both(
        put("tiles", (5, 0, 5), 0),
        lambda world: world.remove(world.objects(box=(4, 0, 4, 5, 1, 5))[0]),
        lambda world: world.link("hut.prefab.json", (8, 0, 8)),
        lambda world: world.put_tiles([(2, 0, 12)], "table"),
    )
    expected = branch(world.path, "expected.map.json", both(ours, theirs))
    done = git_merge(tmp_path, world.path, ours, theirs)
    assert done.returncode == 0, done
    assert contents(opened(world.path)) == contents(opened(expected))
    assert world.path.read_text(encoding="utf-8") == expected.read_text(encoding="utf-8")
