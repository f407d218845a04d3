"""Commands on areas so large that they show their progress. Here every area counts as one, at a write a frame."""

from contextlib import nullcontext

import numpy as np
import pytest

from support.block_maps import contents
from support.tiny_world import FLAG, state
from tilewright.editor.shell import waiting
from tilewright.editor.tools import progress


@pytest.fixture(autouse=True)
def _all_is_slow(monkeypatch, a_turn_a_frame):
    monkeypatch.setattr(progress, "MOST_QUICK_CHUNKS", 0)


def start(editor, chord):
    """And goes on until the edit is open."""
    editor.settle, settle = editor.step, editor.settle
    editor.keys(chord)
    while not editor.world.store.editing:
        editor.step()
    editor.settle = settle


def test_a_move_is_cancelled_whole_or_ends_as_one_step(editor):
    world, before = editor.world, state(editor.world)
    editor.drag(editor.tile(3229, 3229), editor.tile(3231, 3231))
    start(editor, "Ctrl+Right")
    assert editor.dialog == "Move" and world.store.editing
    editor.keys("Esc")
    assert state(world) == before and editor.history == [] and not world.store.editing
    editor.keys("Ctrl+Right")
    assert [(each.x, each.y) for each in world.objects(id=FLAG, region=12850)] == [(3231, 3230)]
    editor.keys("Ctrl+C", "Ctrl+V")
    editor.click(editor.tile(3238, 3230))
    assert editor.history == ["Move 3 x 3 tiles", "Paste"] and len(world.objects(id=FLAG, region=12850)) == 2
    editor.keys("Esc", "Ctrl+Z", "Ctrl+Z")
    assert state(world) == before and editor.document.selection.box.low == (0, 3229, 3229)


def test_a_refusal_on_the_way_changes_nothing(site):
    site.put("stone", np.argwhere(np.ones((12, 1, 3))))
    before = contents(site.world)
    site.keys("Ctrl+A", "Ctrl+Right")
    assert contents(site.world) == before and site.dialog == "Not done"
    site.keys("Esc", "Ctrl+Down")
    assert {z for _, _, z in site.cells("stone")} == {1, 2, 3} and len(site.history) == 2


def fail_elsewhere(editor):
    editor.expect_errors = True
    editor.app.later(lambda: 1 / 0)
    editor.settle()


@pytest.mark.parametrize("turns", [0, 3])
def test_an_error_elsewhere_cancels_a_long_command(editor, turns):
    world, before = editor.world, state(editor.world)
    editor.drag(editor.tile(3229, 3229), editor.tile(3231, 3231))
    start(editor, "Ctrl+Right")
    editor.step(turns)
    fail_elsewhere(editor)
    assert state(world) == before and editor.history == [] and editor.dialog is None
    assert editor.app.notices[-1].text == "Cancelled. Nothing was changed."


@pytest.mark.parametrize("frames", [0, 3])
@pytest.mark.parametrize("own_edits", [False, True])
def test_an_error_elsewhere_cancels_an_edit_in_steps(editor, monkeypatch, frames, own_edits):
    world, before, finished = editor.world, state(editor.world), []
    monkeypatch.setattr(waiting, "UNSEEN", 0)

    def steps():
        for x in range(10):
            with world.edit("Part") if own_edits else nullcontext():
                world.flags[0, 3200 + x, 3200] = 1
            yield x / 10

    progress.edit_in_steps(editor.app, "Block", steps(), lambda: finished.append(True))
    editor.step(frames)
    fail_elsewhere(editor)
    assert state(world) == before and editor.history == [] and editor.dialog is None and not finished
    assert editor.app.notices[-1].text == "Cancelled. Nothing was changed."
