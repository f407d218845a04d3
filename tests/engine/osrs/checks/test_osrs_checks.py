import random

import numpy as np
import pytest

from support.real_data import real
from support.tiny_cache import box_model
from support.tiny_world import CRATE, EAST, HOME, OAK, WALL, state
from tilewright.engine.osrs.formats.models.model import Model
from tilewright.engine.world.checks.live import LiveProblems

BOX = (3200, 3200, 3264, 3260)  # clear of the cliffs between the fixture's other regions


def found(world, box=BOX, **options):
    return [(problem.kind, problem.severity, problem.at) for problem in world.problems(box, **options)]


def mend(world, box=BOX):
    """Applies every fix, and checks that this cures all and can be undone."""
    before, problems = state(world), world.problems(box)
    with world.edit("Fix"):
        for problem in problems:
            problem.fix.apply(world)
    assert world.problems(box) == []
    after = state(world)
    world.undo()
    assert (state(world), world.problems(box)) == (before, problems)
    world.redo()
    return after


def test_definitions_models_and_shapes(tiny, opened):
    lost = tiny.object(models=(99,))
    only_wall = tiny.object(models=(0,), shapes=(0,))
    later = tiny.object(varp=1, states=(OAK, lost, -1))
    for x, id_ in enumerate((500, lost, only_wall, later, tiny.object()), 3240):
        tiny.place(id_, x, 3240)
    world = opened(tiny)
    assert found(world) == [
        ("missing-definition", "error", (3240, 3240, 0)),
        ("missing-model", "error", (3241, 3240, 0)),
        ("missing-model", "error", (3243, 3240, 0)),
        ("shape-without-model", "warning", (3242, 3240, 0)),
    ]
    assert (only_wall, 3242, 3240, 0, 0, 0) in mend(world)["objects"]


def test_models_at_and_past_the_limits(tiny, opened):
    def faces(count):
        return tiny.model(Model.plain([(0, 0, 0), (9, 0, 0), (0, 0, 9)], [(0, 1, 2)] * count, 0))

    # A pole of height h is h across, to within its width.
    poles = [tiny.model(box_model((2, height, 2))) for height in (1590, 1610)]
    looks = [(faces(6500),), (faces(6501),), (faces(3251),) * 2, poles[:1], poles[1:]]
    for x, models in enumerate(looks, 3240):
        tiny.place(tiny.object(models=tuple(models)), x, 3240)
    tiny.place(tiny.object(models=(poles[1],), scale=(128, 64, 128)), 3245, 3240)
    assert [each[1:] for each in found(opened(tiny))] == [
        ("error", (3241, 3240, 0)),
        ("error", (3242, 3240, 0)),
        ("warning", (3244, 3240, 0)),
    ]


def test_slots_and_the_sixth_object(tiny, opened):
    wide = tiny.box_object(width=3)
    for id_, shape in ((WALL, 0), (OAK, 2), (OAK, 22), (OAK, 4)):
        tiny.place(id_, 3240, 3240, shape=shape)
    for x in (3250, 3255):
        for _ in range(5):
            tiny.place(CRATE, x, 3240)
    tiny.place(wide, 3248, 3240)
    tiny.place(wide, 3253, 3240, rotation=1)  # turned away from the full tile
    world = opened(tiny)
    assert found(world) == [("crowded-tile", "warning", (3248, 3240, 0)), ("shared-slot", "warning", (3240, 3240, 0))]
    assert (WALL, 3240, 3240, 0, 0, 0) in mend(world)["objects"]  # the higher id is the one that shows


def test_decorations_need_a_wall_on_either_side(world):
    with world.edit("Hang"):
        world.place(WALL, 3240, 3240, shape=0, rotation=2)
        for x, rotation in ((3240, 2), (3241, 0), (3239, 2)):
            world.place(OAK, x, 3240, shape=4, rotation=rotation)
    assert found(world) == [("decoration-without-wall", "warning", (3239, 3240, 0))]
    mend(world)


def test_bridge_flags(world):
    with world.edit("Flags"):
        world.flags[0, 3201:3203, 3201] = 3
        world.underlays[1, 3201:3203, 3201] = 0
        world.flags[1, 3220, 3220] = world.flags[2, 3240, 3240] = 2
    assert [at for *_, at in found(world)] == [(3201, 3201, 0), (3240, 3240, 2)]
    mend(world)
    assert world.flags[:, 3201, 3201].tolist() == [1, 2, 0, 0]
    assert not world.flags[:, 3240, 3240].any()


def test_a_cliff_counts_only_on_a_border(world):
    box = (3200, 3200, 3328, 3250)
    with world.edit("Raise"):
        world.heights[0, 3264:3290, 3216:3232] += 240
    (problem,) = world.problems(box)
    assert (problem.kind, problem.at[0]) == ("border-cliff", 3264)
    assert f"240 between regions {HOME} and {EAST}" in problem.message
    mend(world, box)
    assert np.abs(np.diff(world.heights[0, 3250:3280, 3220])).max() <= 24


def test_a_missing_key(tiny, opened, tmp_path):
    world = opened(tiny.write(tmp_path / "locked", key_file=False))
    assert found(world) == [("missing-key", "error", (3232, 3232, 0))]
    assert found(world, edits_only=True) == []


def test_spawns_on_blocked_tiles(world):
    with world.edit("Spawns"):
        world.markers.add("spawn", (3210, 3210, 0), name="Player")
        world.markers.add("spawn", (3230, 3230, 0), npc=1)
        world.markers.add("zone", (3230, 3230, 0))
    assert found(world, edits_only=True) == [
        ("blocked-spawn", "error", (3210, 3210, 0)),
        ("blocked-spawn", "warning", (3230, 3230, 0)),
    ]
    mend(world)
    assert np.abs(np.subtract(world.markers["Player"].at, (3210, 3210, 0))).sum() == 1


def test_reach_goes_through_doors_and_up_ladders(tiny, opened):
    booth, door, up, down = (tiny.box_object(actions=(a,)) for a in ("Bank", "Open", "Climb-up", "Climb-down"))
    sides = [(x, y, side) for x in (3240, 3241, 3242) for y, side in ((3239, 1), (3241, 3))]
    for x, y, side in ((3240, 3240, 0), (3242, 3240, 2), *sides):
        tiny.place(WALL, x, y, shape=0, rotation=side)
    tiny.place(booth, 3242, 3240)
    tiny.place(booth, 3220, 3220, plane=1)
    world = opened(tiny)
    assert found(world) == []  # there is no start
    with world.edit("Start"):
        world.markers.add("spawn", (3205, 3205, 0))
    assert [at for *_, at in found(world)] == [(3220, 3220, 1), (3242, 3240, 0)]
    assert found(world, edits_only=True) == []
    with world.edit("Ways in"):
        world.remove(*world.objects(box=(3240, 3240, 3241, 3241)))
        world.place(door, 3240, 3240, shape=0)
        world.place(up, 3215, 3215)
        world.place(down, 3215, 3215, plane=1)
    assert found(world) == []


def test_only_what_edits_caused_even_after_a_save(tiny, opened):
    tiny.place(OAK, 3240, 3240, shape=4)
    world = opened(tiny)
    with world.edit("Hang"):
        world.place(OAK, 3241, 3240, shape=4)
    for _ in range(2):
        assert found(world, None, edits_only=True) == [("decoration-without-wall", "warning", (3241, 3240, 0))]
        world.save()


@pytest.mark.parametrize("seed", range(3))
def test_the_live_list_equals_a_fresh_check(tiny, opened, seed):
    large = tiny.box_object(width=4, length=3, actions=("Search",))
    world, choose = opened(tiny), random.Random(seed)
    live, kinds = LiveProblems(world), set()
    for step in range(40):
        x, y = choose.randrange(3262, 3266), choose.randrange(3262, 3266)
        if choose.random() < 0.2:
            world.undo()
        else:
            with world.edit("Anything"):
                for _ in range(4):
                    world.place(
                        choose.choice((OAK, large)), x, y, 0, choose.choice((0, 4, 10, 10)), choose.randrange(4)
                    )
                world.flags[choose.randrange(2), x, y] = choose.randrange(4)
                world.heights[0, 3264:3270, y - 20 : y - 10] = choose.randrange(800)
                if step % 9 == 0:
                    world.markers.add("spawn", (x - step % 2 * 9, y, 0))
        live.follow()
        live.work(1e-4 if step % 2 else 99)  # every other edit interrupts the work
        if step % 4 == 0:
            assert live.problems() == world.problems(edits_only=True)
            kinds.update(problem.kind for problem in live.problems())
    assert len(kinds) >= 5


def test_the_games_own_maps_have_no_errors(opened):
    problems = opened(real("rev1")).problems((3136, 3136, 3328, 3328))
    assert {problem.severity for problem in problems} <= {"warning"}
    assert len(problems) < 20
