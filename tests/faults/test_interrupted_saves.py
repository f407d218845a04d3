"""However a save ends, the world reopens as the old one or the new one. Each save runs in a real child process."""

import errno
import itertools
import os
import random
import shutil
import signal
import tempfile
from pathlib import Path

import pytest

from support.block_maps import contents
from support.cache_layouts import LAYOUTS
from support.kills import Disk, failing, states_during
from support.tiny_world import CRATE, EAST, state
from tilewright.engine import ChangedOnDiskError, TilewrightError, open_world
from tilewright.engine.osrs.changed import saved_changes

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]
KINDS = ["disk store", "flat files from 237", "317 store", "block map", "project"]
SAVED, REFUSED, CHANGED, KILLED = 0, 2, 3, -9
NOBODY = 65534


@pytest.fixture(params=KINDS)
def path(request, tiny):
    """In a folder that another user can reach, since nothing is read-only to root."""
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)
        if request.param == "block map":
            level = request.getfixturevalue("level")
            yield shutil.copytree(level.path.parent, folder / "level") / level.path.name
        elif request.param == "project":
            with open_world(tiny.write(folder / "base")) as world:
                world.save_as_project(folder / "project")
            yield folder / "project"
        else:
            yield LAYOUTS[request.param](tiny, folder / "cache")


@pytest.fixture
def change(annotate):
    def change(world, chance):
        """Reaches each file of the world, as a rule."""
        number = chance.randrange(1 << 20)
        with world.edit("Change"):
            if world.kind == "osrs":
                world.heights[0, 3260:3268, 3200 + number % 9] = 8 * (number % 200)
                world.place(CRATE, 3200 + number % 128, 3210)
                if number % 3 == 0:
                    new = EAST + 256
                    world.delete_region(new) if new in world.regions else world.create_region(new, 80, 0)
            else:
                world.set_tileset(world.tileset.with_added([{"name": f"new {number}", "cube": True}]))
                world.tiles[number % 6, 5, :] = f"new {number}"
            annotate(world, (1, 1, 1), f"Marker {number}")

    return change


def seen(world):
    notes = world.markers.all, world.store.values["components"], world.warnings
    if world.kind == "osrs":
        return world.regions, state(world, (3200, 3200, 3328, 3264)), notes
    return contents(world), world.tileset.names, notes


def on_disk(path):
    with open_world(path) as world:
        return seen(world)


def start_saving(world, prepare):
    if child := os.fork():
        return child
    status = 1
    try:
        prepare()
        world.save()
        status = SAVED
    except TilewrightError as error:
        status = CHANGED if isinstance(error, ChangedOnDiskError) else REFUSED
    finally:
        os._exit(status)


def outcome(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def kill_at(moment):
    calls = itertools.count()
    Disk(pytest.MonkeyPatch(), lambda: next(calls) == moment and os.kill(os.getpid(), signal.SIGKILL), tear=True)


def test_kills_at_random_points_of_forty_saves_running(path, change):
    chance, moments, new_ones = random.Random(path.name), itertools.count(), []
    with open_world(path) as world, pytest.MonkeyPatch.context() as patch:
        change(world, chance)
        Disk(patch, lambda: next(moments), tear=True)
        world.save()
    length, world = next(moments), open_world(path)
    found = seen(world)
    while len(new_ones) < 40:
        old = found
        change(world, chance)
        new, moment = seen(world), chance.randrange(length + 4)  # settling the last one takes a while too
        status = outcome(start_saving(world, lambda moment=moment: kill_at(moment)))
        world.close()
        found = seen(world := open_world(path))
        assert (status, found) in [(KILLED, old), (KILLED, new), (SAVED, new)]
        new_ones += [found == new] * (status == KILLED)
    world.close()
    assert set(new_ones) == {False, True}


@pytest.mark.parametrize("path", ["disk store"], indirect=True)
def test_the_list_of_changed_regions_is_part_of_the_save(path):
    with open_world(path) as world:
        with world.edit("Flag"):
            world.flags[0, 3300, 3200] = 1
        for folder in states_during(world.save, path, tear=False):
            with open_world(folder) as found:
                assert saved_changes(folder).regions == (EAST,) * found.flags[0, 3300, 3200]


def test_a_disk_that_fills_at_any_moment_loses_nothing_and_allows_a_retry(path, change):
    chance, full = random.Random(1), OSError(errno.ENOSPC, "No space left on device")
    with open_world(path) as world:
        for moment in itertools.count(0, 1 if world.kind == "blocks" else 3 if world.project else 6):
            old = seen(world)
            change(world, chance)
            with pytest.MonkeyPatch.context() as patch:
                Disk(patch, failing(moment, 999, full), tear=False)
                try:
                    world.save()
                    break
                except TilewrightError as error:
                    assert "No space left" in str(error)
            assert world.modified and on_disk(path) in (old, seen(world))
            world.save()
            assert on_disk(path) == seen(world)
    assert moment > 5


def test_the_system_refusing_to_grow_a_file_loses_nothing(path, change):
    import resource

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

    with open_world(path) as world:
        old = seen(world)
        change(world, random.Random(1))
        assert (outcome(start_saving(world, limit)), on_disk(path)) == (REFUSED, old)


def test_read_only_files_and_folders_are_left_as_they_are(path, change):
    chance, folder = random.Random(1), path if path.is_dir() else path.parent

    def as_a_user():
        if os.getuid() == 0:
            os.setuid(NOBODY)

    with open_world(path) as world:
        change(world, chance)
        world.save()
    idle = {"xteas.json", *(f"main_file_cache.idx{index}" for index in (1, 2, 3, 7, 8, 9)), *"012789"}
    files = [file for file in folder.rglob("*") if not file.parent.name.isdigit() and file.name not in idle]
    statuses = []
    for locked in [folder, *sorted(files)]:
        for file in (folder, *folder.rglob("*")):
            file.chmod(0o777 if file != locked else 0o555)
        before = locked.is_file() and locked.read_bytes()
        with open_world(path) as world:
            old = seen(world)
            change(world, chance)
            statuses.append(outcome(start_saving(world, as_a_user)))
            assert (statuses[-1], on_disk(path)) in [(REFUSED, old), (SAVED, seen(world))], locked
        assert before == (locked.is_file() and locked.read_bytes()) or locked.name == "lock", locked
    assert statuses[0] == REFUSED and statuses.count(REFUSED) > 2


def test_of_two_editors_that_save_at_once_one_is_told(path, change):
    for seed in range(2):
        with open_world(path) as first, open_world(path) as second:
            change(first, random.Random(2 * seed)), change(second, random.Random(2 * seed + 1))
            statuses = list(map(outcome, [start_saving(world, lambda: None) for world in (first, second)]))
            assert sorted(statuses) == [SAVED, CHANGED]
            assert on_disk(path) == seen((first, second)[statuses.index(SAVED)])
