"""What must work while the window is kept waiting."""

import pytest
from pyglet.event import EventDispatcher
from pyglet.window import key

from support.archive_server import wait_for
from support.cache_layouts import to_archive
from support.tiny_world import HOME
from tilewright.engine.osrs.cache.unpacked import archives_folder


@pytest.mark.parametrize(("symbol", "modifiers", "found"), [(key.G, key.MOD_CTRL, "Region 13106"), (key._4, 0, "1 of")])
def test_text_typed_before_a_slow_frame_reaches_the_field_that_a_key_opens(drive, world, symbol, modifiers, found):
    editor, text = drive(world, at=[HOME]), "13106" if modifiers else "crate"
    events = [("on_key_press", symbol, modifiers), ("on_key_release", symbol, modifiers)]
    for letter in text:
        events += ("on_key_press", ord(letter), 0), ("on_text", letter), ("on_key_release", ord(letter), 0)
    for event in events:
        EventDispatcher.dispatch_event(editor.window, *event)
    editor.settle()
    assert editor.document.camera.extent is None, "No letter was taken for a command."
    assert editor.shows(found)


def test_an_archive_unpacks_behind_a_dialog_that_can_be_cancelled(drive, world, tiny, tmp_path):
    archive = to_archive(tiny.write(tmp_path / "packed"), ".zip")
    editor = drive(world, at=[HOME])
    editor.drop(archive)
    assert editor.dialog == "Unpacking"
    editor.keys("Esc")
    assert editor.dialog is None and len(editor.app.documents) == 1
    editor.drop(archive)
    wait_for(lambda: editor.world.path == archive, editor.step)
    assert len(list(archives_folder().iterdir())) == 1

    (cut := tmp_path / "cut.zip").write_bytes(archive.read_bytes()[:500])
    editor.drop(cut)
    wait_for(lambda: editor.dialog == "Not opened", editor.step)
    editor.settle()
    assert editor.shows("cut short") and len(list(archives_folder().iterdir())) == 1
