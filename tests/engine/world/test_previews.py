"""A preview shows in the world, and never reaches the history or the files."""

import pytest

from support.tiny_world import OAK, state
from tilewright.engine import TilewrightError, open_world


def test_each_preview_replaces_the_last(world):
    before = state(world)
    for x in (3240, 3241):
        world.preview(lambda x=x: world.place(OAK, x, 3240))
        assert [obj.x for obj in world.objects(box=(3240, 3240, 3250, 3241))] == [x]
    world.drop_preview()
    assert (state(world), world.modified) == (before, False)


def test_edits_undo_and_saves_take_it_back_first(world):
    world.preview(lambda: world.place(OAK, 3240, 3240))
    with world.edit("Flag"):
        world.flags[0, 3240, 3240] = 1
        world.preview(lambda: world.place(OAK, 3241, 3240))
    edited = state(world)
    assert not world.objects(box=(3240, 3240, 3250, 3241))
    for step in (world.undo, world.redo, world.save):
        world.preview(lambda: world.place(OAK, 3242, 3240))
        step()
    with open_world(world.path) as saved:
        assert state(saved) == state(world) == edited


def test_a_refused_preview_leaves_nothing(world):
    before = state(world)
    with pytest.raises(TilewrightError):
        world.preview(lambda: (world.place(OAK, 3240, 3240), world.place(OAK, 0, 0)))
    assert (state(world), world.store.editing) == (before, False)
