"""What must hold after any sequence of edits."""

import random
from contextlib import suppress

import numpy as np
import pytest

from support.block_maps import BENCH, TABLE, TREE, block_map, contents
from tilewright.engine import TilewrightError, open_world
from tilewright.engine.world.box import Box

ALL = np.s_[:, :, :]
SHAPES = {TREE: (3, 4, 3), BENCH: (3, 1, 1), TABLE: (2, 1, 2)}


def random_edit(level, chance, *, reshaping=True, linking=False):
    def cell():
        return tuple(chance.randrange(side) for side in level.size)

    def box():
        low = cell()
        return Box.of_shape(tuple(chance.randint(1, 5) for _ in low), low).overlap(level.bounds)

    def assign(layer, highest):
        area = box()
        values = np.random.default_rng(chance.randrange(99)).integers(0, highest + 1, area.shape)
        layer[area.within(level.bounds)] = chance.choice([values, chance.randint(0, highest)])

    def held():
        return chance.choice(np.argwhere(level.tiles[ALL]).tolist() or [cell()])

    def link():
        path = level.path.parent / f"{len(list(level.path.parent.iterdir()))}.prefab.json"
        level.copy(box()).save(path)
        level.link(path, box().low, turn(), coin(), skip_empty=coin())

    def turn():
        return chance.randrange(4)

    def coin():
        return chance.random() < 0.5

    steps = [
        lambda: assign(level.tiles, 6),
        lambda: assign(level.rotations, 3),
        lambda: assign(level.tints, 0xFFFFFFFF),
        lambda: assign(level.flags, 0xFFFF),
        *[lambda: level.put_tiles([cell()], chance.randint(7, 9), turn())] * 5,
        lambda: level.put_tiles([held(), cell()], chance.randint(0, 6), turn()),
        lambda: level.move_tile(held(), cell()),
        lambda: level.turn_tile(held(), turn()),
        lambda: level.place(chance.randint(1, 9), *cell(), [chance.uniform(-1, 1) for _ in "xyz"], turn()),
        lambda: [level.remove(obj) for obj in level.objects(box=box())],
        lambda: level.paste(level.copy(box()), cell(), turn(), coin(), skip_empty=coin()),
        link,
        link,
        lambda: level.links and level.move_link(chance.choice(level.links), cell(), turn(), coin()),
        lambda: level.links and chance.choice([level.unlink, level.remove_link])(chance.choice(level.links)),
    ]
    if reshaping:
        steps.append(lambda: level.resize([side + 1 for side in level.size], [chance.randint(0, 1) for _ in "xyz"]))
    with suppress(TilewrightError):
        (link if linking else chance.choice(steps))()


def assert_large_tiles_are_whole(level):
    tiles = level.tiles[ALL]
    assert not level.store.read("offsets", level.bounds, np.uint32(0))[tiles < TREE].any()
    left = tiles >= TREE
    while left.any():
        cell = tuple(np.argwhere(left)[0].tolist())
        box, shape = level.tile_box(cell), SHAPES[tiles[cell]]
        within = box.within(level.bounds)
        if box.volume == 1:
            assert any("no room" in warning for warning in level.warnings)
        else:
            assert box.shape == (shape[::-1] if level.rotations[cell] % 2 else shape)
        assert all(np.ptp(layer[within]) == 0 for layer in (level.tiles, level.rotations, level.tints))
        assert left[within].all()
        left[within] = False


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_can_be_saved_undone_and_redone(tmp_path, seed):
    chance, level = random.Random(seed), block_map(tmp_path, (12, 6, 10), chunk=(4, 5, 8))
    states, fresh = [contents(level)], level.path.read_bytes()
    for step in range(40):
        with level.edit("Step"):
            random_edit(level, chance), random_edit(level, chance)
        states[level.history.position :] = [contents(level)]
        if step % 10 == 9:
            assert_large_tiles_are_whole(level)
            level.save()
            saved = level.path.read_bytes()
            with open_world(level.path) as again:
                assert contents(again) == states[-1]
                again.save()
            assert level.path.read_bytes() == saved
    while level.undo():
        assert contents(level) == states[level.history.position]
    level.save()
    assert level.path.read_bytes() == fresh
    while level.redo():
        assert contents(level) == states[level.history.position]


@pytest.mark.parametrize("seed", range(4))
def test_four_turns_or_two_mirrors_give_the_original(tmp_path, seed):
    chance, level = random.Random(seed), block_map(tmp_path, (10, 6, 10))
    with level.edit("Build"):
        for _ in range(50):
            random_edit(level, chance, reshaping=False)
        level.put_tiles([(0, 5, 0)], 5, 1)
    original = contents(level)
    for turns, mirror, times in ((1, False, 4), (3, False, 4), (0, True, 2), (1, True, 2)):
        with level.edit("Round"):
            for done in range(times):
                assert (contents(level) == original) == (done == 0)
                level.paste(level.copy(level.bounds), (0, 0, 0), turns, mirror)
                assert_large_tiles_are_whole(level)
        assert contents(level) == original


@pytest.mark.parametrize("seed", range(3))
def test_reloading_changed_prefabs_equals_reopening(tmp_path, seed):
    chance, level = random.Random(seed), block_map(tmp_path, (12, 6, 10), chunk=(4, 5, 8))
    with level.edit("Build"):
        for _ in range(30):
            random_edit(level, chance, reshaping=False)
        while len(level.links) < 4:
            random_edit(level, chance, linking=True)
    level.save()
    for path in sorted({link.path for link in level.links}):
        with open_world(path) as prefab:
            with prefab.edit("Change"):
                prefab.tiles[0, 0, 0] = 1 + (prefab.tiles[0, 0, 0] == 1)
                for _ in range(6):
                    random_edit(prefab, chance, reshaping=False)
            prefab.save()
    assert level.reload_changed()
    assert_large_tiles_are_whole(level)
    assert contents(level) == contents(open_world(level.path))
