"""The Build tool, used as a person uses it, on the demo's meadow."""

import pytest

from support.tiny_world import state
from support.village import MEADOW, reachable, tiles_of, village, village_folder
from tilewright.editor import camera_moves
from tilewright.engine.world.box import Box

__all__ = ["village", "village_folder"]

X, Y = MEADOW
BOX = (X - 6, Y - 6, X + 18, Y + 18)


@pytest.fixture
def builder(village, drive):
    editor = drive(village, at=MEADOW, size=(900, 520))
    meadow = Box((0, X, Y), (1, X + 12, Y + 10))  # it lies in two regions
    editor.document.show_box(meadow)
    camera_moves.look_at_box(editor.document, meadow.grown((0, 2, 2)))
    editor.settle()
    editor.keys("6")
    return editor


def test_the_first_drag_previews_and_builds_a_house_that_grows_a_wing_and_a_door(builder):
    world, before = builder.world, state(builder.world, BOX)
    builder.press(builder.tile(X, Y))
    builder.move(builder.tile(X + 7, Y + 7))
    assert builder.shows("8 x 8") and state(world, BOX) != before
    builder.keys("Escape")
    builder.release()
    assert state(world, BOX) == before and builder.history == []

    builder.press(builder.tile(X, Y))
    builder.move(builder.tile(X + 5, Y + 4))
    previewed = state(world, BOX)
    builder.release()
    assert state(world, BOX) == previewed and builder.history == ["Build house"]
    room, wing = (X, Y, X + 6, Y + 5), (X + 6, Y + 2, X + 10, Y + 5)
    assert reachable(world, (X + 1, Y + 1)) == tiles_of(room)

    builder.drag(builder.tile(X + 9, Y + 2), builder.tile(X + 4, Y - 3))
    builder.keys("Ctrl+Z")  # a wing that was undone does not come back with the next
    builder.drag(builder.tile(X + 9, Y + 2), builder.tile(X + 6, Y + 4))
    assert reachable(world, (X + 1, Y + 1)) == tiles_of(room, wing)

    builder.click("Door")
    builder.move(builder.tile(X + 7, Y + 1.5, above=0.4))
    assert len(world.objects(box=BOX, name="door")) == 2 and builder.history[-1] == "Build house"
    builder.click()
    builder.move("Room")
    assert (X + 7, Y + 2) in [(door.x, door.y) for door in world.objects(box=BOX, name="door")]
    builder.keys(*["Ctrl+Z"] * 3)
    assert state(world, BOX) == before


def test_a_picked_style_draws_a_diagonal_wall_and_a_house_of_two_storeys(builder):
    world = builder.world
    builder.drag(builder.tile(X, Y + 6), builder.tile(X + 3, Y + 9))
    (wall,) = {each.id for each in world.objects(box=BOX, shape=2)}
    with world.edit("Fence"):
        fence = world.place(
            world.objects(name="low wall", box=(3200, 3200, 3264, 3264))[0].id, X + 8, Y + 8, shape=0, rotation=3
        )
    builder.settle()
    builder.menu("House", "2")
    builder.keys("Escape")
    builder.drag(builder.tile(X + 8, Y), builder.tile(X + 11, Y + 3))
    assert reachable(world, (X + 9, Y + 1), plane=1) == tiles_of((X + 8, Y, X + 12, Y + 4))
    builder.keys("Ctrl+Z")
    with builder.holding("Ctrl"):
        builder.click(builder.tile(X + 8, Y + 7.5, above=0.2))
    builder.click("Wall")
    builder.drag(builder.tile(X + 0.5, Y - 0.5), builder.tile(X + 4.7, Y + 3.3))
    diagonals = world.objects(box=BOX, shape=9)
    assert sorted((each.x, each.y) for each in diagonals) == [(X + 1 + step, Y + step) for step in range(4)]
    assert {each.id for each in diagonals} == {fence.id} != {wall}
