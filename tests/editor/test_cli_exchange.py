"""`tilewright export` and `tilewright import`, with a plugin's format and with prefabs."""

import json

import pytest

from support.commands import run
from support.tiny_world import CRATE, EAST, HOME, OAK, rows, tiny
from tilewright.engine import create_world, open_world

__all__ = ["run", "tiny"]

PLUGIN = """
from tilewright.engine import Format, Option

def write(job):
    print("chatter")
    job.path.write_text("".join(f"{row['id']}{job.options['gap']}{row['x']}\\n" for row in job.rows()))
    job.path.with_suffix(".side").write_text("new")
    1 / (not job.options["fail"])
    return {"rows": len(job.rows())}

def read(job):
    for line in job.path.read_text().split():
        job.world.place(int(line), *job.at)

def register(app):
    options = Option("gap", ","), Option("fail", False)
    app.add_format(Format("list", "List", ".list", kinds="osrs", write=write, read=read, write_options=options))
"""
WITH = "--plugin", "lists.py"


@pytest.fixture
def cache(tiny, tmp_path):
    (tmp_path / "lists.py").write_text(PLUGIN)
    return tiny.write(tmp_path / "cache")


def test_a_plugin_exports_the_chosen_block(run, cache, tmp_path):
    done = run("export", cache, "-o", "out/east.LIST", "--at", EAST, "--set", "gap=;", "--json", *WITH)
    assert json.loads(done.out)["rows"] == 1
    assert (tmp_path / "out/east.LIST").read_text() == f"{OAK};3264\n"
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["east.LIST", "east.side"]


def test_a_failed_export_leaves_the_previous_output(run, cache, tmp_path):
    (out := tmp_path / "out").mkdir()
    for name in ("a.list", "a.side"):
        (out / name).write_text("old")
    assert "lists.py, line 8" in run("export", cache, "-o", "out/a.list", "--set", "fail=yes", *WITH).err
    assert {path.name: path.read_text() for path in out.iterdir()} == {"a.list": "old", "a.side": "old"}
    (out / "a.side").unlink()
    (out / "a.side").mkdir()
    assert run("export", cache, "-o", "out/a.list", *WITH).status == 2
    assert (out / "a.list").read_text() == "old"


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (("-o", "a.xyz"), "does not say which format"),
        (("-o", "a", "--format", "xyz"), "no format 'xyz'"),
        (("-o", "a.list", "--set", "gup=1"), "It has: gap, fail"),
        (("-o", "a.list", "--set", "fail=perhaps"), "yes or no"),
        (("-o", "a.list", "--set", "fail"), "with = between"),
        (("-o", "cache", "--format", "list"), "the world itself"),
        (("-o", "cache/main_file_cache.dat2", "--format", "list"), "a cache's own file"),
        (("-o", "lists.py/a.list"), "Cannot write"),
    ],
)
def test_bad_exports_are_refused(run, cache, args, words):
    assert words in run("export", cache, *args, *WITH).refusal


def test_an_import_is_saved_and_a_failed_one_changes_nothing(run, cache, tmp_path):
    for name, text, status in (("bad", f"{CRATE} oak", 2), ("empty", "", 2), ("good", f"{CRATE}", 0)):
        (tmp_path / f"{name}.list").write_text(text)
        assert run("import", f"{name}.list", cache, "--at", "3201,3202", *WITH).status == status
    with open_world(cache) as world:
        assert rows(world.objects(box=(3201, 3202, 3202, 3203))) == [(CRATE, 3201, 3202, 0, 10, 0)]


def test_a_prefab_goes_to_the_corner_of_a_region(run, cache, tmp_path):
    with open_world(cache) as world:
        world.copy((3229, 3228, 3232, 3232)).save(tmp_path / "flag.prefab.json")
    done = run("import", "flag.prefab.json", cache, "--at", HOME, "--replace", f"3={OAK}", "--json")
    assert json.loads(done.out)["at"] == [3200, 3200]
    with open_world(cache) as world:
        assert rows(world.objects(box=(3200, 3200, 3204, 3204))) == [(OAK, 3201, 3202, 0, 10, 0)]


def test_a_model_and_a_map_go_into_a_block_map(run, tmp_path):
    (tmp_path / "wedge.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n")
    (tmp_path / "bad.glb").write_text("glTF")
    for name, side in (("hut", 2), ("town", 8)):
        create_world(tmp_path / f"maps/{name}.map.json", size=(side, side, side)).close()
    before = set(tmp_path.rglob("*"))
    assert "bad.glb" in run("import", "bad.glb", "maps/hut.map.json").refusal
    assert "not inside" in run("import", "wedge.obj", "maps/hut.map.json", "--at", "5,0,0").refusal
    assert set(tmp_path.rglob("*")) == before
    tile = json.loads(run("import", "wedge.obj", "maps/hut.map.json", "--at", "1,0,1", "--json").out)["tile"]
    assert "lacks tile wedge" in run("import", "maps/hut.map.json", "maps/town.map.json").refusal
    exchanged = "--replace", f"{tile}=2"
    assert run("import", "maps/hut.map.json", "maps/town.map.json", "--at", "3,1,3", *exchanged).status == 0
    with open_world(tmp_path / "maps/town.map.json") as town:
        assert town.tiles[4, 1, 4] == 2
