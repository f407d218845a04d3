"""Edits, rollback, undo and redo, and what a closed world does."""

import random
from contextlib import suppress

import pytest

from support.tiny_world import LAYERS, OAK, state
from tilewright.engine import Placement, TilewrightError, open_world


class AbandonedError(Exception):
    pass


def change_everything(world):
    for name in LAYERS:
        getattr(world, name)[0, 3260:3270, 3260:3270] = 80 if name == "heights" else 2
    world.remove(world.objects()[0])
    world.place(OAK, 3300, 3300)


def change_at_random(world, rng):
    x, y, plane = rng.randrange(3256, 3268), rng.randrange(3256, 3268), rng.randrange(4)
    cells = plane, slice(x, x + rng.randint(1, 9)), slice(y, y + rng.randint(1, 9))
    kind, objects = rng.choice([*LAYERS, "place", "place", "remove", "move"]), world.objects()
    if kind == "heights":
        with suppress(TilewrightError):
            world.heights[cells] += rng.randint(-100, 200)
    elif kind in LAYERS:
        getattr(world, kind)[cells] = rng.randint(-1 if kind.endswith("lays") else 0, 3)
    elif kind == "place" or not objects:
        for _ in range(rng.randint(1, 2)):
            world.place(rng.randrange(4), x, y, plane, rng.randrange(23), rng.randrange(4))
    elif kind == "remove":
        world.remove(rng.choice(objects))
    else:
        rng.choice(objects).entity.get(Placement).x = x


def test_an_edit_is_one_step(world):
    before = state(world)
    with world.edit("Everything"):
        change_everything(world)
    after = state(world)
    assert all(after[part] != before[part] for part in before)
    assert (world.undo(), world.undo(), world.modified, state(world)) == (True, False, False, before)
    assert (world.redo(), world.redo(), world.modified, state(world)) == (True, False, True, after)


@pytest.mark.parametrize("error", [AbandonedError, KeyboardInterrupt])
def test_an_exception_rolls_back_and_keeps_redo(world, error):
    with world.edit("Undone"):
        world.flags[0, 3200, 3200] = 1
    world.undo()
    before = state(world)
    with suppress(error), world.edit("Abandoned"):
        change_everything(world)
        raise error
    assert (state(world), world.modified) == (before, False)
    assert world.redo()
    assert world.flags[0, 3200, 3200] == 1


def test_an_inner_edit_fails_alone_or_joins_the_outer(world):
    before = state(world)
    with world.edit("Outer"):
        world.flags[0, 3260, 3260] = 1
        with world.edit("Kept"):
            world.place(OAK, 3201, 3201)
        kept = state(world)
        with suppress(AbandonedError), world.edit("Abandoned"):
            change_everything(world)
            raise AbandonedError
    assert state(world) == kept != before
    assert [edit.name for edit in world.history.edits] == ["Outer"]
    world.undo()
    assert state(world) == before


def test_an_edit_that_ends_as_it_began_is_no_step(world):
    with world.edit("Nothing"):
        world.flags[0, 3200, 3200] = 1
        world.flags[0, 3200, 3200] = 0
        world.remove(world.place(OAK, 3200, 3200))
    assert not world.modified
    assert not world.undo()


@pytest.mark.parametrize("action", ["undo", "redo", "save"])
def test_not_inside_an_edit(world, action):
    with world.edit("Open"), pytest.raises(TilewrightError, match=f"Cannot {action} inside an edit"):
        getattr(world, action)()


@pytest.mark.parametrize("seed", range(8))
def test_random_sequences_walk_a_list_of_states(world, opened, seed):
    rng = random.Random(seed)
    states, at, saved = [state(world)], 0, state(world)
    for action in rng.choices(["edit", "abandon", "undo", "redo", "save"], [8, 2, 6, 4, 1], k=40):
        if action == "undo":
            assert world.undo() == (at > 0)
            at = max(at - 1, 0)
        elif action == "redo":
            assert world.redo() == (at < len(states) - 1)
            at = min(at + 1, len(states) - 1)
        elif action == "save":
            world.save()
            saved = states[at]
            assert state(opened(world.path)) == saved
        else:
            with suppress(AbandonedError), world.edit(action):
                for _ in range(rng.randint(1, 4)):
                    change_at_random(world, rng)
                if action == "abandon":
                    raise AbandonedError
            if action == "edit" and world.history.position > at:
                at += 1
                states[at:] = [state(world)]
        assert state(world) == states[at]
        assert world.modified or states[at] == saved
    while world.undo():
        pass
    world.save()
    assert state(opened(world.path)) == states[0]


CALLS = {
    "read": lambda world, _: world.heights[0, 3200, 3200],
    "edit": lambda world, _: world.edit("Late").__enter__(),
    "place": lambda world, _: world.place(OAK, 3200, 3200),
    "remove": lambda world, obj: world.remove(obj),
    "objects": lambda world, _: world.objects(),
    "query": lambda world, _: world.query(Placement),
    "entity": lambda _, obj: obj.entity,
    "undo": lambda world, _: world.undo(),
    "redo": lambda world, _: world.redo(),
    "save": lambda world, _: world.save(),
    "save_as": lambda world, _: world.save_as(world.path.with_name("copy")),
}


@pytest.mark.parametrize("call", CALLS)
def test_a_closed_world_says_so(world, call):
    obj = world.objects()[0]
    world.close()
    with pytest.raises(TilewrightError, match="has been closed"):
        CALLS[call](world, obj)


def test_leaving_the_block_closes_without_saving_and_snapshots_live_on(tiny, tmp_path, opened):
    with open_world(str(tiny.write(tmp_path / "cache"))) as world:
        (oak,) = world.objects(shape=11)
        with world.edit("Dropped"):
            world.flags[0, 3200, 3200] = 1
    assert world.closed
    assert oak.name == "Oak"
    assert opened(world.path).flags[0, 3200, 3200] == 0
