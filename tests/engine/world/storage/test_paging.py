"""A world under a memory budget behaves as one that holds everything."""

import errno
import random
import tempfile
import weakref

import numpy as np
import pytest

from support.tiny_world import CRATE, EAST, HOME, NORTH, OAK, SHORE, rows, state
from tilewright.engine import Placement, TilewrightError
from tilewright.engine.osrs.grid import region_box, region_key
from tilewright.engine.world.batch import Known
from tilewright.engine.world.storage.chunks import Chunk
from tilewright.engine.world.storage.spill import SpillFile

REGIONS = HOME, EAST, NORTH, SHORE
FREE = 12594, 12595
HOME_KEY, EAST_KEY, NORTH_KEY, SHORE_KEY = map(region_key, REGIONS)
LAYER_BYTES = 4 * 64 * 64 * 9  # three layers of two bytes, and three of one


def evict(world, keep=()):
    """A trim may stop after one chunk."""
    budget, world.store.budget = world.store.budget, 0
    for _ in range(len(world.store.chunks)):
        world.store.trim(keep)
    world.store.budget = budget


def raise_tile(world, x=3205, y=3205):
    with world.edit("Raise"):
        world.heights[0, x, y] += 64


def everything(world):
    boxes = {region: region_box(region) for region in world.regions}
    return {region: state(world, (*box.low[1:], *box.high[1:])) for region, box in boxes.items()}


def fill_disk(monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)


def test_the_least_recently_used_chunk_that_is_not_kept_goes_first(world):
    for key in HOME_KEY, EAST_KEY, NORTH_KEY, SHORE_KEY, EAST_KEY:
        world.store.chunk(key)
    layer = weakref.ref(world.store.chunks[NORTH_KEY].layers["flags"])
    world.store.trim(())
    assert len(world.store.chunks) == len(world.query(Chunk)) == 4
    world.store.budget = world.store.held_bytes - 1
    world.store.trim({HOME_KEY})
    assert set(world.store.chunks) == {chunk.key for _, (chunk,) in world.query(Chunk)}
    assert set(world.store.chunks) == {HOME_KEY, EAST_KEY, SHORE_KEY} and layer() is None


def test_a_script_stays_near_the_budget_without_trimming(world):
    world.store.budget = 2 * LAYER_BYTES
    for x, y in (3205, 3205), (3270, 3205), (3205, 3270), (3270, 3270):
        raise_tile(world, x, y)
        assert len(world.store.chunks) <= 2
    assert (world.heights[0, 3205, 3205], world.heights[0, 3270, 3270]) == (464, 64)


def test_handles_and_entities_outlast_their_chunk(world):
    crate, oak = world.objects(id=CRATE)[0], world.objects(region=EAST)[0]
    with world.edit("Move"):
        crate.entity.get(Placement).y = 3270
    before = [obj.handle for obj in world.objects()]
    evict(world)
    assert not world.store.chunks and world.store.held_bytes == 0
    assert (crate.entity.get(Placement).y, oak.entity.get(Placement).x) == (3270, 3264)
    evict(world)
    assert [obj.handle for obj in world.objects()] == before
    evict(world)
    world.undo()
    assert crate.entity.get(Placement).y == 3210


def test_a_handle_never_names_another_object_after_the_files_changed(world, opened):
    oak = world.objects(region=EAST)[0]
    other = opened(world.path)
    with other.edit("Swap"):
        other.remove(other.objects(region=EAST)[0])
        other.place(CRATE, 3300, 3230)
    other.save()
    raise_tile(world)
    world.save(overwrite=True)
    evict(world)
    with pytest.raises(TilewrightError, match="not in this world"), world.edit("Remove"):
        world.remove(oak)
    assert [obj.id for obj in world.objects(region=EAST)] == [CRATE]


def test_a_late_decode_never_replaces_a_spilled_edit(world):
    outcome = world.scenery.job(HOME_KEY, region_box(HOME), Known())({})
    raise_tile(world)
    handles = {obj.handle for obj in world.objects(region=HOME)}
    evict(world)
    assert set(world.scenery.accept(outcome).instances["handle"].tolist()) == handles
    assert world.heights[0, 3205, 3205] == 464
    evict(world)
    assert world.scenery.job(HOME_KEY, region_box(HOME), Known()).edited[HOME_KEY].layers["height_bytes"][0, 5, 5] == 58


def test_chunks_in_an_open_edit_stay(world):
    before = state(world)
    world.begin_edit("Drag")
    world.flags[0, 3205, 3205] = 1
    with world.edit("Inner"):
        world.place(OAK, 3300, 3205)
        evict(world)
    assert set(world.store.chunks) == {HOME_KEY, EAST_KEY}
    world.cancel_edit()
    assert state(world) == before


def test_a_full_disk_loses_nothing(world, monkeypatch):
    state(world)
    world.history.budget = 0
    with monkeypatch.context() as patch:
        fill_disk(patch)
        raise_tile(world)
        evict(world)
        assert set(world.store.chunks) == {HOME_KEY} and world.history.held_bytes > 0
    raise_tile(world)
    evict(world)
    assert not world.store.chunks and world.history.held_bytes == 0
    assert world.heights[0, 3205, 3205] == 528
    assert world.undo() and world.undo() and world.heights[0, 3205, 3205] == 400


def test_a_write_that_is_cut_short_spoils_nothing(monkeypatch):
    file = SpillFile()
    first, write = file.put(b"a" * 1000), file._file.write
    with monkeypatch.context() as patch:
        patch.setattr(file._file, "write", lambda data: write(data[:10]))
        assert file.put(b"b" * 1000) is None
    assert (file.put(b"c" * 1000).read(), first.read()) == (b"c" * 1000, b"a" * 1000)


def test_the_spill_file_uses_its_places_again():
    file = SpillFile()
    kept = [file.put(bytes([number]) * 1000) for number in range(3)]
    for number in range(3, 100):
        kept[number % 3] = file.put(bytes([number]) * 1000)
    assert [each.read()[0] for each in kept] == [99, 97, 98] and file.size <= 4 * 1300


def act(world, seed, placed):
    """One step, which depends only on the seed and on what the world holds."""
    chance = random.Random(seed)
    region, other = chance.choice(world.regions), chance.choice([*REGIONS, *FREE])
    x, y = (low + chance.choice([1, 30, 62]) for low in region_box(region).low[1:])
    action = chance.choice(
        ["paint", "lift", "place", "remove", "move", "create", "copy", "delete"] + ["undo"] * 3 + ["redo", "save"] * 2
    )
    if action in ("undo", "redo", "save"):
        return getattr(world, action)()
    try:
        with world.edit(action):
            if action == "paint":
                world.underlays[0, x : x + 4, y : y + 4] = chance.randrange(100)
            elif action == "lift":
                world.heights[chance.randrange(2), x : x + 4, y] += 16
            elif action == "place":
                placed.append(world.place(OAK, x, y))
            elif action == "remove":
                world.remove(chance.choice(placed))
            elif action == "move" and (placement := chance.choice(placed).entity.get(Placement)):
                placement.x, placement.y = x, y
            elif action == "create":
                world.create_region(other, height=80)
            elif action == "copy":
                world.copy_region(region, other)
            elif action == "delete":
                world.delete_region(region)
            if chance.random() < 0.1:
                raise TilewrightError("Cancelled")
    except TilewrightError:
        return "refused"
    return world.history.position


@pytest.mark.parametrize("seed", range(4))
def test_random_work_under_a_tiny_budget_equals_work_under_none(tiny, opened, seed):
    roomy, tight = opened(tiny), opened(tiny)
    tight.store.budget, tight.history.budget = seed % 2 * 2 * LAYER_BYTES, seed // 2 * 5000
    start, placed = everything(roomy), {world: world.objects() for world in (roomy, tight)}
    for step in range(seed * 100, seed * 100 + 50):
        assert act(tight, step, placed[tight]) == act(roomy, step, placed[roomy])
        tight.store.trim({EAST_KEY} if step % 3 else ())
        assert tight.history.held_bytes <= tight.history.budget and tight.modified == roomy.modified
        if step % 10 == 0:
            assert everything(tight) == everything(roomy)
    found = [world.rows_of(np.array([obj.handle for obj in objects])) for world, objects in placed.items()]
    assert sorted(row[1:] for row in found[0].tolist()) == sorted(row[1:] for row in found[1].tolist())
    tight.save()
    assert everything(opened(tight.path)) == everything(roomy)
    while tight.undo():
        pass
    tight.save()
    assert everything(opened(tight.path)) == everything(tight) == start
    assert rows(tight.objects()) == rows(placed[roomy][:6])
