"""Each example, run as its first lines say."""

import csv
import runpy
from collections import Counter
from pathlib import Path

import numpy as np
import pyglet
import pytest

from support.commands import read_png, run  # noqa: F401
from support.driver import drive  # noqa: F401
from support.real_data import real
from support.tiny_cache import TinyCache
from support.tiny_world import HOME, OAK, PLACED, opened, tiny  # noqa: F401
from support.village import BARS, SOLID, village, village_folder  # noqa: F401
from tilewright.editor.plugins.manager import Plugins
from tilewright.editor.scripting.script import ScriptApp
from tilewright.engine import Look, Npc, Spawned, open_world, workers

# ruff: noqa: F811
EXAMPLES = Path(__file__).parents[1] / "examples"


def test_every_example_is_run_and_listed_in_the_manual():
    manual = (EXAMPLES.parent / "docs" / "plugins.md").read_text(encoding="utf-8")
    tests = "".join(file.read_text(encoding="utf-8") for file in Path(__file__).parent.rglob("*.py"))
    for file in EXAMPLES.glob("*.py"):
        assert file.name in tests and file.name in manual


def test_midnight_is_noon_times_the_colour_of_night(run, tiny, tmp_path):
    tiny.write(tmp_path / "cache")
    for name, seconds in (("noon", 0), ("night", 30)):
        options = "--view", "top", "--radius", 0, "--size", "64x64", "--time", seconds
        assert (
            run("render", "cache", "-o", f"{name}.png", *options, "--plugin", EXAMPLES / "day_and_night.py").status == 0
        )
    noon, night = read_png("noon.png"), read_png("night.png")
    assert noon.mean() > 30 and np.abs(night - noon * np.array([80, 95, 160]) / 255).max() <= 1


@pytest.mark.parametrize("where", ["village", "rev1"])
def test_wanderers_never_cross_a_wall_or_enter_a_blocked_tile(request, opened, where):
    world = request.getfixturevalue(where) if where == "village" else opened(real(where))
    (app := ScriptApp()).state(Plugins).start(app, [str(EXAMPLES / "wanderers.py")])
    app.tell("opened", world)
    words, crowd, steps = world.collision[0, 3200:3264, 3200:3264], world.columns(Look, Spawned), 0
    assert len(crowd) == 24 and (crowd.entities[0].get(Spawned).model == Npc(1)) == (where == "rev1")
    for _ in range(60):
        before = crowd[Look].position[:, :2].astype(int) - 3200
        with world.entities.current():
            app.systems[-1][0].process(0.25)
        for start, end in zip(before, crowd[Look].position[:, :2].astype(int) - 3200, strict=True):
            assert not words[tuple(end)] & SOLID
            if (start != end).any():
                assert not words[tuple(start)] & BARS[tuple(end - start)]
                steps += 1
    assert steps > 100 and not world.modified


def test_erosion_wears_a_cliff_down_in_one_step_and_keeps_its_earth(drive, opened):
    cliff = TinyCache()
    cliff.region(HOME, 400)
    with (world := opened(cliff)).edit("Cliff"):
        world.heights[0, 3232:3264, 3200:3264] += 256
    before = world.heights[0, 3200:3264, 3200:3264]
    editor = drive(world, plugins=[str(EXAMPLES / "erosion_brush.py"), str(EXAMPLES / "day_and_night.py")])
    editor.click("Erode")
    editor.press(editor.tile(3232, 3232))
    editor.step(3, seconds=0.25)
    editor.release()
    after = world.heights[0, 3200:3264, 3200:3264]
    assert after.sum() == before.sum() and np.diff(after[:, 32]).max() < 128
    assert editor.history == ["Cliff", "Erode"] and editor.shows("Time of day")


def test_the_maze_is_a_tree_that_joins_its_two_gates(tmp_path):
    runpy.run_path(str(EXAMPLES / "maze.py"))["main"](tmp_path / "maze.map.json", "7")
    with open_world(tmp_path / "maze.map.json") as level:
        free = {(x, z) for x, z in np.argwhere(level.tiles[:, 1, :] == 0).tolist()}
        start, goal = (level.markers[name].at[::2] for name in ("Start", "Goal"))
    reached = [start]
    for x, z in reached:
        reached += free.intersection([(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)]).difference(reached)
    joins = sum(((x + 1, z) in free) + ((x, z + 1) in free) for x, z in free)
    assert set(reached) == free and goal in free and joins == len(free) - 1 == 2 * 15 * 15


def test_the_exporter_writes_a_table_in_which_names_stay_text(run, tiny, tmp_path):
    tiny.place(tiny.box_object(name='=1;"x"'), 3201, 3202)
    tiny.write(tmp_path / "cache")
    done = run(
        "export", "cache", "-o", "a.csv", "--set", "separator=semicolon", "--plugin", EXAMPLES / "csv_exporter.py"
    )
    assert done.status == 0, done.err
    head, *rows = csv.reader((tmp_path / "a.csv").read_text(encoding="utf-8").splitlines(), delimiter=";")
    assert head == ["name", "id", "x", "y", "plane", "shape", "rotation"] and rows[-1][0] == '\'=1;"x"'
    assert [tuple(map(int, row[1:])) for row in rows[:-1]] == sorted(PLACED)


def test_every_oak_becomes_a_willow(run, tiny, opened, tmp_path):
    tiny.place(willow := tiny.box_object(name="Willow"), 3201, 3202)
    cache = tiny.write(tmp_path / "cache")
    done = run("run", EXAMPLES / "replace_everywhere.py", cache, "--save")
    assert (done.status, done.out) == (0, "Replaced 3 of 3 in 2 regions.\n"), done.err
    expected = Counter(willow if row[0] == OAK else row[0] for row in PLACED) + Counter([willow])
    assert Counter(obj.id for obj in opened(cache).objects()) == expected


def test_the_viewer_shows_in_its_own_window_what_render_draws(run, tiny, opened, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "MOST_WORKERS", 0)
    world = opened(tiny)
    window = runpy.run_path(str(EXAMPLES / "viewer.py"))["ViewerWindow"](world, (160, 120))
    try:
        window.viewer.camera.eye = 3212, 12, -3200
        window.viewer.camera.look_at((3210, 3, -3210))
        window.on_refresh(0)
        while window.viewer.loading:
            window.on_refresh(0)
        data = pyglet.image.get_buffer_manager().get_color_buffer().get_image_data().get_bytes("RGBA", 160 * 4)
    finally:
        window.on_close()
    run("render", world.path, "-o", "a.png", "--size", "160x120", "--eye", "3212,3200,12", "--look", "3210,3210,3")
    shown, expected = np.frombuffer(data, np.uint8).reshape(120, 160, 4)[::-1, :, :3], read_png("a.png")
    assert expected.std() > 10 and np.abs(shown - expected).max() <= 8  # a window may have 5 bits a colour
