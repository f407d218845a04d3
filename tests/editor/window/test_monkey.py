"""Random input breaks nothing. MONKEY_EVENTS and MONKEY_SEED set a longer or another run."""

import os
import shutil

import pytest

from support.block_maps import contents
from support.monkey import Monkey
from support.rendering import difference
from support.tiny_world import state
from tilewright.editor import camera_moves
from tilewright.editor.app import App
from tilewright.editor.demo import write_demo
from tilewright.editor.headless import register
from tilewright.engine import open_world
from tilewright.engine.camera import Camera
from tilewright.engine.gpu.shot import Shot

EVENTS, SEED = int(os.environ.get("MONKEY_EVENTS", 400)), int(os.environ.get("MONKEY_SEED", 1))


def everything(world):
    if world.kind == "osrs":
        return state(world, (3136, 3136, 3328, 3328)), dict(world.store.values)
    # A save gives the tile set a new identity, so it is compared by what it defines.
    return contents(world), {**world.store.values, "pieces": list(map(world.tileset.definition, world.tileset.names))}


@pytest.mark.parametrize("kind", ["osrs", "blocks"])
def test_undoing_a_monkeys_work_gives_the_first_world_and_picture(drive, tmp_path, kind):
    write_demo(kind, tmp_path / "world")
    shutil.copytree(tmp_path / "world", tmp_path / "first")
    editor = drive(tmp_path / "world", size=(900, 520))
    document, world, first = editor.document, editor.world, everything(editor.world)
    block = document.view.stream.block
    Monkey(editor, SEED).play(EVENTS)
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
    assert difference(*pictures) == 0
