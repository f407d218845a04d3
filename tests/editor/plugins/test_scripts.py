"""`tilewright run`."""

import re

import pytest

from support.commands import run_apart
from tilewright.engine import open_world

RAISE = "world.heights[0, 3230, 3230] = 800\n"
IMGUI = "from imgui_bundle import imgui; print(imgui.button('Press'))"
HEIGHT = "print(world.heights[0, 3230, 3230])\n"


@pytest.fixture
def cache(tiny, tmp_path):
    tiny.place(tiny.box_object(name="Tree"), 3240, 3241, 0, 10, 3)
    return tiny.write(tmp_path / "village")


def files(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_the_manuals_script_is_saved_only_when_asked(write, samples, run, cache):
    script, before = write("replant.py", "\ufeff" + samples("scripts.md")[0].replace("\n", "\r\n")), files(cache)
    tried = run("run", script, cache)
    assert tried[:2] == (0, "Replanted 1 trees.\n") and "--save" in tried.err and files(cache) == before
    assert run("run", script, cache, "--save") == (0, "Replanted 1 trees.\n", "")
    with open_world(cache) as world:
        assert [(obj.name, obj.rotation) for obj in world.objects(box=(3240, 3241, 3241, 3242))] == [("Oak", 3)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[][1]", "IndexError"),
        ("world.heights[0, 3230] = 1", "three indexes"),
        ("import json; json.loads('{')", "JSONDecodeError"),
        ("raise ValueError('two\\nlines')", "ValueError: two lines"),
        ("import sys; sys.exit(3)", "SystemExit: 3"),
        ("if True print()", "SyntaxError"),
        ("with world.edit('Inner'): world.undo()", "inside an edit"),
    ],
)
def test_a_failing_script_changes_nothing_and_shows_its_own_line(write, run, cache, line, cause):
    script = write("bad.py", f"with world.edit('Good'):\n    {RAISE}world.place(0, 3231, 3231)\n{line}\n")
    before = files(cache)
    first, second = run("run", script, cache, "--save").refusal.splitlines()
    assert re.match(f"tilewright: bad.py, line 4: .*{cause}", first) and second.strip() == line
    assert files(cache) == before


def test_what_is_no_script_is_refused(write, run, cache, tmp_path):
    (tmp_path / "wide.py").write_text("print(1)", encoding="utf-16")
    assert "wide.py" in run("run", "wide.py", cache).refusal
    assert "no script missing.py" in run("run", "missing.py", cache).refusal
    assert "SCRIPT PATH" in run("run", cache, write("fine.py", "")).refusal


def test_a_script_may_undo_save_and_exit_as_any_program_does(write, run, cache):
    block = "with world.edit('Block'):\n    world.heights[0, 3230, 3230] = 880\n"
    steps = (
        f"{RAISE}{block}world.undo()\n{HEIGHT}world.undo()\n{HEIGHT}world.redo()\nworld.save()\n{block}raise SystemExit"
    )
    assert run("run", write("steps.py", steps), cache)[:2] == (0, "800\n400\n")
    assert run("run", write("read.py", HEIGHT), cache) == (0, "800\n", "")


def test_plugins_hear_a_scripts_world(write, run, cache):
    events = '("opened", "edited", "saved", "closed")'
    plugin = f"def register(app):\n    for event in {events}:\n        app.on(event, lambda *_, e=event: print(e))"
    outcome = run(
        "run",
        write("raise.py", RAISE + "print(app.world is world, bool(selection))"),
        cache,
        "--save",
        "--plugin",
        write("mine.py", plugin),
    )
    assert outcome.out.splitlines() == ["opened", "True False", "edited", "saved", "closed"]


@pytest.mark.parametrize(
    ("plugin", "script"),
    [
        (f"{IMGUI}\ndef register(app): pass", ""),
        (f"def register(app): {IMGUI}", ""),
        ("def register(app): pass", IMGUI),
    ],
)
def test_imgui_may_be_called_with_no_window_wherever_it_is_imported(write, cache, tmp_path, plugin, script):
    arguments = write("script.py", script), cache, "--plugin", write("mine.py", plugin)
    assert run_apart("run", *arguments, folder=tmp_path) == (0, "False\n", "")


def test_a_script_needs_no_graphics_and_its_neighbours_stand_in_for_nothing(write, cache, tmp_path):
    write("village/helper.py", "NAME = 'helped'")
    write("village/colorsys.py", "raise SystemError")
    loaded = "[name for name in ('imgui_bundle', 'pyglet.gl', 'pyglet.window') if name in sys.modules]"
    script = write("village/mine.py", f"import sys, colorsys, helper\nprint(__name__, helper.NAME, {loaded})")
    assert run_apart("run", script, cache, folder=tmp_path) == (0, "__main__ helped []\n", "")
