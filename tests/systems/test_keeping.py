"""Regions kept on disk give the picture of a cold build, whatever has changed since."""

import gzip
import math
import shutil

import numpy as np
import pytest

from support.cache_layouts import write_legacy
from support.rendering import aim, draw, picks, picture
from support.tiny_cache import TinyCache, box_model
from tilewright.editor import head_start
from tilewright.engine import open_world
from tilewright.engine.osrs.formats.models.encoder import encode_model
from tilewright.engine.osrs.scene import keeping
from tilewright.engine.tools import edit_object
from tilewright.engine.workers import Workers
from tilewright.engine.world.batch import Known
from tilewright.engine.world.box import Box
from tilewright.systems import keeping as keeping_system
from tilewright.systems import planning
from tilewright.systems.keeping import keep_all

HOME, EAST, HOME_KEY, KEY = 12850, 13106, (0, 50, 50), (1, 2, 3, 4)
BLUE = 43 << 10 | 7 << 7 | 64


class CountingWorkers(Workers):
    """Stands for one worker, without the cost of starting it."""

    def __init__(self):
        super().__init__(0)
        self.count, self.builds = 1, 0
        self._idle.put(0)

    busy, started = False, True

    def _run(self, job, number):
        self.builds += 1
        return job(self._workshop)


def village(*, colour=960, texture=0x00FF00, grass=0x408020, lift=-200, east=0, x=3258, hidden=False):
    tiny = TinyCache()
    tiny.region(HOME, key=KEY).overlays[0, 54:58, 26:30] = tiny.overlay(
        texture=tiny.texture(np.full((64, 64), texture))
    )
    tiny.region(EAST, east)
    tiny.underlays.clear()
    tiny.underlay(grass)
    tiny.place(tiny.box_object(box_model(colour=colour), offset=(0, 300 * hidden, 0)), x, 3232)
    moving = tiny.box_object(box_model(), sequence=tiny.sequence([(0, lift, 0), (0, 0, 0)], [9, 9]))
    tiny.place(moving, 3260, 3230)
    tiny.place(tiny.object(varp=5, states=(0, tiny.box_object(box_model(colour=BLUE)), -1)), 3256, 3234)
    tiny.place(tiny.object(), 3255, 3231)  # unseen, so it has a marker
    return tiny


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setenv("TILEWRIGHT_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(keeping_system, "CALM", math.inf)
    return tmp_path / "home" / "cache" / "regions"


@pytest.fixture
def visit(app, kept):
    """Opens and closes a cache. Gives its picture with its picks, and how many builds that took."""

    def visit_one(folder, prepare=lambda world: None, *, cold=False):
        prepare(world := open_world(folder))
        document = app.adopt(world, [HOME], 0)
        view = document.view
        if not cold:
            view.workers.close()
            view.workers = CountingWorkers()
        view.size, view.seconds = (160, 120), 0
        aim(document, (3259, 3222, 9), (3259, 3232, 0))
        seen = np.dstack([picture(document), picks(document)])
        builds = None if cold else view.workers.builds
        keep_all(view)
        app.close(document)
        return seen, builds

    return visit_one


def test_the_second_opening_builds_nothing_and_shows_the_same(visit, tmp_path):
    folder = village().write(tmp_path / "cache")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    (first, built), (second, rebuilt) = visit(folder), visit(folder)
    assert (built, rebuilt) == (1, 0)
    assert np.array_equal(first, second)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    "change",
    [
        {"colour": BLUE},
        {"texture": 0xFF00FF},
        {"grass": 0xA02020},
        {"lift": -40},
        {"east": 400},
        {"x": 3261},
        {"hidden": True},
    ],
    ids=str,
)
def test_a_cache_that_differs_in_one_thing_is_built_afresh(visit, tmp_path, change):
    old, _ = visit(village().write(tmp_path / "cache"))
    shutil.rmtree(tmp_path / "cache")
    folder = village(**change).write(tmp_path / "cache")
    cold, _ = visit(folder, cold=True)
    assert not np.array_equal(cold, old)
    assert np.array_equal(visit(folder)[0], cold)


def moved(world):
    with world.edit("Place"):
        world.place(0, 3261, 3233)


def raised_next_door(world):
    with world.edit("Raise"):
        world.heights[0, 3264:3266, 3228:3236] = 400


def redefined(world):
    with world.edit("Recolour"):
        edit_object(world, 0, recolour=((960, BLUE),))


def switched(world):
    world.definitions.varps[5] = 1


def locked(world):
    world.files.keys = {}


@pytest.mark.parametrize("prepare", [moved, raised_next_door, redefined, switched, locked])
def test_what_is_not_in_the_cache_counts_too(visit, tmp_path, prepare):
    folder = village().write(tmp_path / "cache")
    plain, _ = visit(folder)
    cold, _ = visit(folder, prepare, cold=True)
    assert not np.array_equal(cold, plain)
    for expected, preparation, builds in ((cold, prepare, 1), (cold, prepare, 0), (plain, lambda _: None, 0)):
        seen, built = visit(folder, preparation)
        assert np.array_equal(seen, expected)
        assert built == builds


def test_far_and_near_are_kept_apart(visit, tmp_path, monkeypatch):
    folder = village().write(tmp_path / "cache")
    near, _ = visit(folder)
    monkeypatch.setattr(planning, "NEAR", 0)
    far, _ = visit(folder, cold=True)
    assert not np.array_equal(far, near)
    for builds in (1, 0):
        seen, built = visit(folder)
        assert np.array_equal(seen, far)
        assert built == builds


def test_a_change_to_the_source_outdates_everything(visit, tmp_path, monkeypatch):
    folder, source = village().write(tmp_path / "cache"), tmp_path / "source" / "osrs" / "light.py"
    source.parent.mkdir(parents=True)
    assert (keeping.ENGINE / "arrays.py").is_file()
    monkeypatch.setattr(keeping, "ENGINE", tmp_path / "source")
    monkeypatch.setattr(keeping, "builder_version", keeping.builder_version.__wrapped__)
    for text, builds in (("SUN = 1", 1), ("SUN = 1", 0), ("SUN = 2", 1)):
        source.write_text(text)
        assert visit(folder)[1] == builds


def test_a_317_model_replaced_without_its_checksum_shows(visit, tmp_path):
    tiny = village()
    old, _ = visit(folder := write_legacy(tiny, tmp_path / "cache"))
    assert visit(folder)[1] == 0
    tiny.models[0] = encode_model(box_model(colour=BLUE))
    shutil.rmtree(folder)
    cold, _ = visit(write_legacy(tiny, folder), cold=True)
    assert not np.array_equal(cold, old)
    assert np.array_equal(visit(folder)[0], cold)


@pytest.mark.parametrize(("index", "group"), [(7, 0), (5, 2)], ids=["model", "neighbour"])
def test_what_was_built_from_a_damaged_cache_does_not_outlast_its_mending(visit, tmp_path, index, group):
    folder = village(east=400).write(tmp_path / "cache")
    sound, data = visit(folder, cold=True)[0], folder / "main_file_cache.dat2"
    sector = int.from_bytes((folder / f"main_file_cache.idx{index}").read_bytes()[6 * group + 3 : 6 * group + 6])
    whole, place = data.read_bytes(), 520 * sector + 24
    data.write_bytes(whole[:place] + b"damage" + whole[place + 6 :])
    assert not np.array_equal(visit(folder)[0], sound)
    data.write_bytes(whole)
    assert np.array_equal(visit(folder)[0], sound)


def test_damaged_files_are_built_and_written_again(visit, kept, tmp_path):
    expected, _ = visit(folder := village().write(tmp_path / "cache"))
    texture, region = sorted(kept.iterdir(), key=lambda path: path.stat().st_size)
    flipped = bytearray(region.read_bytes())
    flipped[len(flipped) // 2] ^= 1
    for path, data in ((region, flipped), (region, b""), (region, texture.read_bytes()), (texture, gzip.compress(b""))):
        path.write_bytes(data)
        for builds in (1, 0):
            seen, built = visit(folder)
            assert np.array_equal(seen, expected)
            assert built == builds


def test_the_folder_is_bounded_and_need_not_be_writable(visit, kept, tmp_path, monkeypatch):
    monkeypatch.setattr(keeping, "MOST_BYTES", 100_000)
    visit(folder := village().write(tmp_path / "cache"))
    assert sum(path.stat().st_size for path in kept.iterdir()) <= 100_000
    shutil.rmtree(kept)
    kept.write_text("in the way")
    assert [visit(folder)[1] for _ in range(2)] == [1, 1]


def test_nothing_is_kept_inside_the_cache(visit, tmp_path, monkeypatch):
    folder = village().write(tmp_path / "cache")
    monkeypatch.setenv("TILEWRIGHT_HOME", str(folder / "home"))
    visit(folder)
    assert not list(folder.rglob("*.built"))


def test_a_real_worker_writes_once_it_is_calm(app, kept, tmp_path, monkeypatch):
    app.workers = 1
    document = app.open(village().write(tmp_path / "cache"), at=[HOME], radius=0)
    draw(document)
    assert document.view.stream.keeping is None
    monkeypatch.setattr(keeping_system, "CALM", -1)
    document.frame(0)
    document.view.stream.keeping.result()
    scenery = document.world.scenery
    assert scenery.keeper.recall(scenery.job(HOME_KEY, Box.of_chunk(HOME_KEY, (4, 64, 64)), Known()))


def test_after_a_load_from_the_disk_the_workers_start_only_once_it_is_calm(app, visit, tmp_path, monkeypatch):
    visit(folder := village().write(tmp_path / "cache"))
    app.workers = 1
    document = app.open(folder, at=[HOME], radius=0)
    draw(document)
    workers = document.view.workers
    assert not workers.started
    monkeypatch.setattr(keeping_system, "CALM", -1)
    document.frame(0)
    assert workers.submit(len).result(60) == 1  # its workshop holds the open cache


def test_workers_get_a_head_start_only_for_a_cache_that_has_nothing_kept(visit, tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(head_start, "start_spares", started.append)
    folder, other = (village().write(tmp_path / name) for name in ("cache", "other"))
    head_start.head_start(folder)
    assert len(started) == 1
    visit(folder)
    for path in (folder, folder / "main_file_cache.dat2", tmp_path / "absent.json"):
        head_start.head_start(path)
    assert len(started) == 1
    head_start.head_start(other)
    assert len(started) == 2
