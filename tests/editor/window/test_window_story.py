"""The real program in a real window, driven by real input: fly, sculpt, place, undo and save the demo village."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from tilewright.editor.demo import write_demo
from tilewright.engine import open_world

PATIENCE = 120  # seconds for each step; only a failure waits that long
BOX = (3200, 3200, 3264, 3264)
# A plugin that only looks. It tells the test what the editor is doing, so that no step waits on a clock.
WITNESS = """
import json, os, esper
from imgui_bundle import imgui
from tilewright.editor.naming import describe_pick
from tilewright.editor.palette import Palette
from tilewright.editor.toolbox import Toolbox

class Witness(esper.Processor):
    def __init__(self, app):
        self.app = app

    def process(self, dt):
        app, toolbox = self.app, self.app.state(Toolbox)
        document, history, view = app.document, app.world.history, app.document.view
        held = document.state(Palette).object_id
        facts = dict(
            loaded=bool(view.frames_drawn) and not view.busy, playing=view.playing, east=view.camera.eye[0] > 3232.5,
            mouse=list(imgui.get_mouse_pos()), named=describe_pick(document, view.hovered) is not None,
            tool=toolbox.tool(app).name, dragging=toolbox.dragging, typing=imgui.get_io().want_text_input,
            held=None if held is None else app.world.name_of(held), modified=app.world.modified,
            edits=[edit.name for edit in history.edits[: history.position]],
        )
        with open(__file__ + ".new", "w") as file:
            json.dump(facts, file)
        os.replace(__file__ + ".new", __file__ + ".json")

def register(app):
    app.add_system(Witness(app), "ui")
"""

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs the programs Xvfb and xdotool"
)


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "900x560x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()


class User:
    def __init__(self, process, environment, facts):
        self._process, self._environment, self._facts = process, environment, facts

    def do(self, command, **expected):
        """Runs xdotool, then waits until the editor says these things of itself."""
        if command:
            subprocess.run(["xdotool", *command.split()], env=self._environment, check=True, timeout=PATIENCE)
        deadline, facts = time.monotonic() + PATIENCE, {}
        while not expected.items() <= facts.items():
            assert self._process.poll() is None, "The editor has stopped."
            assert time.monotonic() < deadline, f"After {command!r}, expected {expected} but saw {facts}."
            time.sleep(0.02)
            facts = json.loads(self._facts.read_text()) if self._facts.exists() else {}


def survey(path):
    with open_world(path) as world:
        return world.heights[0, 3200:3264, 3200:3264], set(world.objects(box=BOX))


def test_the_demo_is_sculpted_planted_and_saved(display, tmp_path):
    village, witness = tmp_path / "Village", tmp_path / "witness.py"
    write_demo("osrs", village)
    heights, objects = survey(village)
    witness.write_text(WITNESS)
    environment = {**os.environ, "DISPLAY": display, "TILEWRIGHT_HOME": str(tmp_path), "TILEWRIGHT_SCALE": "1"}
    command = [sys.executable, "-m", "tilewright.editor", "--radius", "0", "--plugin", str(witness)]
    with (tmp_path / "errors").open("w") as errors:
        process = subprocess.Popen(command, env=environment, stderr=errors, cwd=tmp_path)
    user, both = User(process, environment, tmp_path / "witness.py.json"), ["Raise ground", "Place Oak"]
    try:
        user.do("", loaded=True, playing=True)
        user.do("search --name Village.-.Tilewright windowmove --sync 0 0 windowfocus --sync key p", playing=False)
        user.do("keydown d", east=True)
        user.do("keyup d mousemove 450 400", mouse=[450, 400], named=False)  # the start screen is in the way
        user.do("key Escape", named=True)
        user.do("key 2", tool="Sculpt")
        user.do("mousedown 1", dragging=True)
        user.do("mousemove 500 400", mouse=[500, 400])
        user.do("mouseup 1", edits=both[:1], loaded=True)
        user.do("key 4", tool="Place", typing=True)
        user.do("type oak", held="Oak")
        user.do("key Return", typing=False)
        user.do("click 1", edits=both)
        user.do("key ctrl+z", edits=both[:1])
        user.do("key ctrl+z", edits=[], modified=False)
        user.do("key ctrl+y ctrl+y", edits=both, modified=True)
        user.do("key ctrl+s", modified=False)
        user.do("key ctrl+q")
        assert process.wait(PATIENCE) == 0
    finally:
        process.kill()
        process.wait()

    saved_heights, saved_objects = survey(village)
    assert (saved_heights >= heights).all() and 30 < (saved_heights > heights).sum() < 400
    (oak,) = saved_objects - objects
    assert oak.name == "Oak" and objects <= saved_objects
    assert saved_heights[oak.x - 3200 + 1, oak.y - 3200 + 1] > heights[oak.x - 3200 + 1, oak.y - 3200 + 1]
    assert "Traceback" not in (tmp_path / "errors").read_text()
    assert json.loads((tmp_path / "settings.json").read_text())["recent"][0]["path"] == str(village)
