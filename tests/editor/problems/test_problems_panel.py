import json

from support.tiny_world import HOME, OAK
from tilewright.editor.problems.listing import Listing, listed

PLUGIN = """
from tilewright.engine import Fix, Problem

def oaks(world, box):
    print("looking")
    for oak in world.objects(box=box, name="oak"):
        fell = Fix("Fell it", lambda world, oak=oak: world.remove(oak))
        yield Problem("oak", "error", (oak.x, oak.y, oak.plane), "No oaks ## 100%s", fell)

def register(app):
    app.add_check("Oaks", oaks, kinds=["osrs"])
"""


def checked(editor):
    editor.step()
    while editor.document.state(Listing).live.busy:
        editor.step()
    editor.step()
    return [(problem.kind, problem.at) for problem in listed(editor.document)]


def test_an_edit_is_listed_visited_fixed_and_unfixed(drive, opened, tiny, tmp_path):
    (plugin := tmp_path / "oaks.py").write_text(PLUGIN)
    editor = drive(opened(tiny), at=[HOME], size=(1200, 720), plugins=[str(plugin)])
    assert checked(editor) == []
    with editor.world.edit("Plant"):
        editor.world.place(OAK, 3250, 3205, plane=1)
        editor.world.place(1, 3240, 3240, shape=4)
    mine = [("oak", (3250, 3205, 1)), ("decoration-without-wall", (3240, 3240, 0))]
    assert checked(editor) == mine
    editor.keys("F8")
    assert editor.shows("1 error, 1 warning")
    assert (editor.document.selection.tile, editor.document.plane) == ((1, 3250, 3205), 1)
    assert editor.tile(3250, 3205)
    editor.menu("Fix", "Remove the object")
    assert (checked(editor), editor.history) == (mine[:1], ["Plant", "Remove the object"])
    editor.keys("Ctrl+Z")
    assert checked(editor) == mine
    editor.click("All")
    assert ("oak", (3210, 3210, 0)) in checked(editor)
    editor.click("Set a start")
    assert editor.world.markers["Start"].at == (3250, 3205, 1)


def test_a_failing_check_takes_only_its_plugin_with_it(drive, opened, tiny, tmp_path):
    (plugin := tmp_path / "bad.py").write_text("def register(app):\n    app.add_check('Bad', lambda *_: [1])")
    editor = drive(opened(tiny), at=[HOME], plugins=[str(plugin)], expect_errors=True)
    with editor.world.edit("Hang"):
        editor.world.place(1, 3240, 3240, shape=4)
    assert checked(editor) == [("decoration-without-wall", (3240, 3240, 0))]
    assert "The plugin bad failed" in editor.app.notices[-1].text


def test_the_command_fails_only_for_errors(run, tiny, tmp_path):
    tiny.place(OAK + 1, 3240, 3240, shape=4)
    cache = tiny.write(tmp_path / "cache")
    outcome = run("check", cache, "--at", HOME, "--json")
    (problem,) = json.loads(outcome.out)["problems"]
    assert outcome.status == 0
    assert problem.pop("message").startswith("Oak crate (1)")
    assert problem == {"kind": "decoration-without-wall", "severity": "warning", "at": [3240, 3240, 0]}

    (tmp_path / "oaks.py").write_text(PLUGIN)
    outcome = run("check", cache, "--json", "--plugin", "oaks.py")
    assert outcome.status == 1
    assert sum(problem["kind"] == "oak" for problem in json.loads(outcome.out)["problems"]) == 3
    assert run("check", cache, "--at", HOME, "--plugin", "oaks.py").out.endswith("2 errors, 1 warning\n")

    (tmp_path / "bad.py").write_text("def register(app):\n    app.add_check('Bad', lambda *_: 1 / 0)")
    assert "bad.py, line 2" in run("check", cache, "--plugin", "bad.py").refusal
    assert "does not exist" in run("check", cache, "--at", 5).refusal


def test_a_project_answers_only_for_its_own_edits(run, opened, tiny, tmp_path):
    tiny.place(500, 3240, 3240)
    run("project", "mine", "--base", tiny.write(tmp_path / "base"))
    with (world := opened(tmp_path / "mine")).edit("Hang"):
        world.place(OAK, 3241, 3240, shape=4)
    world.save()
    outcome = run("check", "mine", "--json")
    assert (outcome.status, [each["at"] for each in json.loads(outcome.out)["problems"]]) == (0, [[3241, 3240, 0]])
    assert run("check", "mine", "--all").status == 1
