"""Random input breaks and leaks nothing. MONKEY_EVENTS and MONKEY_SEED set a longer or another run."""

import os
import shutil

import numpy as np
import pytest

from support.block_maps import contents
from support.monkey import Monkey
from support.rendering import difference
from support.tiny_world import state
from tilewright.editor import camera_moves
from tilewright.editor.app import App
from tilewright.editor.demo import write_demo
from tilewright.editor.headless import register
from tilewright.editor.shell.resting import Rest
from tilewright.engine import open_world
from tilewright.engine.camera import Camera
from tilewright.engine.gpu.runs import USERS
from tilewright.engine.gpu.shot import Shot

EVENTS, SEED = int(os.environ.get("MONKEY_EVENTS", 400)), int(os.environ.get("MONKEY_SEED", 1))


def everything(world):
    if world.kind == "osrs":
        return state(world, (3136, 3136, 3328, 3328)), dict(world.store.values)
    # A save gives the tile set a new identity, so it is compared by what it defines.
    return contents(world), {**world.store.values, "pieces": list(map(world.tileset.definition, world.tileset.names))}


def leaked(scene):
    """The records of each arena, and then the users of each stream, that belong to no section."""
    sections = scene.sections.values()
    owned = sum(np.diff(section.upload.edges)[:, section.number] for section in sections)
    ranges = [arena.ranges for arena in (scene.instances, scene.clusters, scene.ground)]
    held = [each.end - sum(end - start for start, end in each._gaps) for each in ranges] - np.array([1, 1, 2])
    users = [stream._table[USERS].clip(0).sum() - 1 for stream in scene.streams.values()]  # one is of the empty run
    return [*(held - owned), *(users - owned[0])]


@pytest.mark.parametrize("kind", ["osrs", "blocks"])
def test_undoing_a_monkeys_work_gives_the_first_world_and_picture(drive, tmp_path, kind):
    write_demo(kind, tmp_path / "world")
    shutil.copytree(tmp_path / "world", tmp_path / "first")
    editor = drive(tmp_path / "world", size=(900, 520))
    document, world, first = editor.document, editor.world, everything(editor.world)
    block = document.view.stream.block
    monkey = Monkey(editor, SEED)
    for resting, until in ((True, EVENTS // 2), (False, EVENTS)):
        editor.app.state(Rest).allowed = resting
        monkey.play(until)
    editor.keys("Esc", "Esc", "Esc", "Esc", "1")
    while not editor.history and monkey.events < 10 * EVENTS:  # it may have undone all that it did
        monkey.play(monkey.events + 50)
        editor.keys("Esc", "Esc", "Esc", "Esc", "1")
    assert editor.app.documents == [document] and not world.store.editing and editor.history
    while world.undo():
        pass
    assert everything(world) == first

    (fresh := App()).workers = 0
    register(fresh)
    if kind == "osrs":
        document.show_box(block)
    pictures = []
    for each in (document, fresh.adopt(open_world(tmp_path / "first"), None, 0)):
        view = each.view
        view.shot, view.size, view.seconds, view.playing = Shot(Camera(), lost_pixels=0), (320, 200), 0, False
        camera_moves.look_first(each)
        each.catch_up(draw=True)
        pictures.append(view.target.read_colours())
    fresh.close_all()
    assert leaked(document.view.scene) == [0] * 7
    assert difference(*pictures) == 0
